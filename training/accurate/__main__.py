"""Rebuild `accurate`: on two cores, `adapter` takes 80 minutes, `teach` 15 and `cascade` 3."""

import json
from dataclasses import asdict
from pathlib import Path
from tempfile import gettempdir

import polars as pl
from cyclopts import App
from transformers import AutoModel

from plaudit.models.encoder.accurate import ADAPTER_PATH, CASCADE_PATH, built_in_encoder
from plaudit.models.encoder.download import encoder_folder
from plaudit.models.encoder.pretrained import open_pretrained
from plaudit.models.fast import FastModel, built_in_fast
from plaudit.models.storage import read_model
from training.accurate.adapter import Run
from training.accurate.cascade import fit_cascade
from training.accurate.teaching import chosen, taught
from training.corpora import LANGUAGES
from training.fast.building import held_out_model
from training.sentences import CLAUSES_PATH, taught_clauses

WORK = Path(gettempdir()) / "plaudit-accurate"

app = App(name="python -m training.accurate", help=__doc__)


@app.command
def adapter(*, steady_rounds: int = 59, decay_rounds: int = 24, work: Path = WORK) -> None:
    """Tune the encoder, carrying on from the checkpoint in the work folder if there is one."""
    run = Run(*open_pretrained(encoder_folder(), AutoModel), work)
    while run.done["rounds"] < steady_rounds + decay_rounds:
        loss = sum(run.next_round(steady_rounds, decay_rounds))
        print(run.done, f"loss {loss:.4f}", flush=True)
    run.export(ADAPTER_PATH)


@app.command
def teach() -> None:
    """Judge more clauses of pool reviews, for `python -m training.fast` to learn from."""
    student, teacher = built_in_fast(), built_in_encoder(encoder_folder())
    known = taught_clauses()["text"]
    parts = (taught(chosen(language, student, known), teacher) for language in LANGUAGES)
    clauses = pl.concat([pl.read_parquet(CLAUSES_PATH), *parts], how="vertical_relaxed")
    clauses.sort("set", "row", "start", "end").write_parquet(CLAUSES_PATH, compression_level=19)


@app.command
def cascade(*, fast: Path | None = None, work: Path = WORK) -> None:
    """Fit the combination with `fast`, its calibration and `neutral`. Rerun if either changes.

    Parameters
    ----------
    fast
        The output of `python -m training.fast --held-out PATH`, to save training it again.
    """
    work.mkdir(parents=True, exist_ok=True)
    first = FastModel.from_saved(read_model(fast)) if fast else held_out_model()
    fitted = fit_cascade(first, built_in_encoder(encoder_folder()), work)
    CASCADE_PATH.write_text(json.dumps(asdict(fitted), indent=2) + "\n", encoding="utf-8")


app()
