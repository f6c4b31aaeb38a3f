"""Word vectors for the neural studies, trained once in a run."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import plaudit
from training.corpora import pool

# Every row of this set is a test row in one of its study's folds.
LEFT_OUT = "ja/amazon"


@cache
def _folder() -> TemporaryDirectory:
    return TemporaryDirectory()


@cache
def on_pool_vectors(language: str, segmentation: str) -> dict:
    """A method's settings for vectors from the language's pool, which holds no test row."""
    texts = pl.concat(rows["text"] for name, rows in pool(language).items() if name != LEFT_OUT)
    path = Path(_folder().name, f"{language}-{segmentation}.bin")
    plaudit.word_vectors(texts, segmentation=segmentation).save(path)
    return {"segmentation": segmentation, "vector_file": path}
