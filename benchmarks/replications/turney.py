"""Turney's PMI-IR, with the English pool as its index: accuracy on balanced samples."""

from collections.abc import Iterator

import polars as pl

import plaudit
from benchmarks.replications.figures import Figure
from benchmarks.samples import sample
from plaudit.models import PMI
from plaudit.models.corpus import Corpus
from training.corpora import pool

TARGET = 74


def run() -> Iterator[Figure]:
    index = Corpus(pl.concat(rows["text"] for rows in pool("en").values()))
    models = {
        "excellent and poor": PMI(positive="excellent", negative="poor").fit(index),
        "default anchors": PMI(built_in=False).fit(index),
    }
    for name in ("en/yelp", "en/steam"):
        for anchors, model in models.items():
            accuracy = plaudit.evaluate(sample(name), model=model).accuracy
            yield Figure(f"{name}, {anchors}", 100 * accuracy, "74", TARGET)
