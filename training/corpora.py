"""The review corpora that lie beside the repository."""

import os
from pathlib import Path

import numpy as np
import polars as pl

from plaudit.text.words import LANGUAGES as LANGUAGES

REPOSITORY = Path(__file__).resolve().parents[1]
PACKAGE = REPOSITORY / "src" / "plaudit"
CORPORA = Path(os.environ.get("PLAUDIT_CORPORA", REPOSITORY.parent / "shared" / "corpora"))


def corpus(name: str) -> pl.DataFrame:
    """Every row of a set such as `en/yelp`, with its position in the file as `row`."""
    path = CORPORA / f"{name}.parquet"
    if not path.is_file():
        raise SystemExit(f"{path} is missing. Set PLAUDIT_CORPORA to the folder of corpora.")
    return pl.read_parquet(path).with_row_index("row")


def pool(language: str) -> dict[str, pl.DataFrame]:
    """The rows that built-in models may learn from, by set."""
    names = sorted(f"{language}/{path.stem}" for path in (CORPORA / language).glob("*.parquet"))
    if not names:
        raise SystemExit(f"{CORPORA} has no corpora. Set PLAUDIT_CORPORA to their folder.")
    sets = {name: corpus(name).filter("pool") for name in names}
    return {name: rows for name, rows in sets.items() if len(rows)}


def drawn(rows: pl.DataFrame, weights: np.ndarray, seed: int) -> pl.DataFrame:
    """In the order of a weighted draw without replacement."""
    return rows[np.argsort(np.random.default_rng(seed).exponential(size=len(rows)) / weights)]
