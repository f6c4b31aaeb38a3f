"""A ready-made model's accuracy, calibration and behaviour.

python -m benchmarks.quality [MODEL]
"""

import sys
from pathlib import Path

import polars as pl

import plaudit
from benchmarks.measuring import show
from benchmarks.samples import SAMPLE_SETS, sample
from training.corpora import CORPORA, corpus

#: Model-written, and never learned from or tuned on.
SENTENCES = Path(__file__).with_name("sentences.tsv")
CHECKLIST_ROWS = 200


def scored(rows: pl.DataFrame, model: object) -> pl.DataFrame:
    """No answer counts as wrong."""
    found = plaudit.predict(rows["text"], model=model)["sentiment", "p_positive"]
    right = ((pl.col("p_positive") > 0.5) == (pl.col("label") == 1)).fill_null(False)
    return rows.hstack(found).with_columns(right=right)


def calibration_error(rows: pl.DataFrame) -> float:
    """Expected calibration error, over ten equal bins of `p_positive`."""
    chance = pl.col("p_positive").fill_null(0.5)
    gaps = rows.group_by((10 * chance).floor().clip(0, 9)).agg(gap=(chance - pl.col("label")).sum())
    return gaps["gap"].abs().sum() / len(rows)


def accuracy(model: object) -> None:
    samples = {name: scored(sample(name), model) for name in SAMPLE_SETS}
    figures = [
        {
            "set": name,
            "right, %": 100 * rows["right"].mean(),
            "calibration error, %": 100 * calibration_error(rows),
            "over 0.5, %": 100 * (rows["p_positive"] > 0.5).mean(),
            "neutral, %": 100 * (rows["sentiment"] == "neutral").mean(),
        }
        for name, rows in samples.items()
    ]
    show(figures, mean=True)
    extremes = pl.concat(
        rows.filter(pl.col("rating").is_in([1.0, 5.0]))["sentiment"] for rows in samples.values()
    )
    print(f"One- and five-star reviews called neutral: {(extremes == 'neutral').mean():.1%}\n")


def behaviour(model: object) -> None:
    cases = pl.read_csv(CORPORA.parent / "cases.tsv", separator="\t", quote_char=None)
    right = plaudit.predict(cases["text"], model=model)["sentiment"] == cases["expected"]
    print(f"Behaviour cases: {right.sum()} of {len(cases)}\n")
    cases = pl.read_csv(SENTENCES, separator="\t", quote_char=None)
    right = plaudit.predict(cases["text"], model=model)["sentiment"] == cases["sentiment"]
    kinds = cases.with_columns(right=100.0 * right.fill_null(False).cast(float)).group_by("kind")
    show(kinds.agg(pl.len(), pl.mean("right")).sort("kind").to_dicts())
    print(f"Model-written sentences: {right.sum()} of {len(cases)}\n")
    tests = corpus("en/checklist").drop_nulls("label").partition_by("test")
    drawn = (scored(rows.sample(min(len(rows), CHECKLIST_ROWS), seed=0), model) for rows in tests)
    show([{"test": rows["test"][0], "right, %": 100 * rows["right"].mean()} for rows in drawn])


if __name__ == "__main__":
    for part in (accuracy, behaviour):
        part(plaudit.load(*sys.argv[1:]))
