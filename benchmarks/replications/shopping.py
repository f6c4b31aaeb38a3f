"""Chinese product reviews, by words, with 30,000 for training: macro F1 on the test split."""

from collections.abc import Iterator

import polars as pl

import plaudit
from benchmarks.replications.figures import Figure
from benchmarks.replications.pool_vectors import on_pool_vectors
from plaudit.models import CNN
from training.corpora import corpus

TRAINING_ROWS = 30_000
PUBLISHED = {"random guesses": "58.45", "logistic regression": "80.36", "width-8 CNN": "85.37"}
TARGETS = {"width-8 CNN": 90}


def run() -> Iterator[Figure]:
    reviews = corpus("zh/shopping")
    training = reviews.filter(split="train").sample(TRAINING_ROWS, seed=0)
    methods = {
        "random guesses": "random",
        "logistic regression": "maxent:ngrams=1:segmentation=words:stop_words=true",
        "width-8 CNN": CNN(preset="wide", **on_pool_vectors("zh", "words")),
    }
    used = pl.concat([training, reviews.filter(split="test")])
    result = plaudit.compare(used, methods, split_column="split")
    for name in methods:
        yield Figure(name, 100 * result[name].macro_f1, PUBLISHED[name], TARGETS.get(name))
