"""Train the built-in `fast` model on the pool, and write it into the package."""

from argparse import ArgumentParser
from pathlib import Path

import polars as pl

from plaudit.models.fast import BUILT_IN_PATH
from training.corpora import corpus
from training.fast.building import HELD_OUT, held_out_model, whole_model

parser = ArgumentParser(prog="python -m training.fast", description=__doc__)
parser.add_argument("--held-out", type=Path, help="also save the model that is used for tuning")
arguments = parser.parse_args()

tuning_model = held_out_model()
for name in HELD_OUT:
    rows = corpus(name).filter("pool").drop_nulls("label")
    right = pl.Series(tuning_model.predict(rows["text"])) == rows["label"]
    recalls = [right.filter(rows["label"] == label).mean() for label in (0, 1)]
    print(f"{name}, held out: {recalls[0]:.1%} of negative and {recalls[1]:.1%} of positive right")
if arguments.held_out:
    tuning_model.save(arguments.held_out)

whole_model(tuning_model.calibration).save(BUILT_IN_PATH)
print(f"Wrote {BUILT_IN_PATH}")
