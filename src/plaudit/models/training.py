"""Training a method on a file of reviews, however large."""

import logging
import tempfile
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.io.options import ReadOptions
from plaudit.io.reading import Batch, ReviewSource, open_aloud
from plaudit.models.base import Method
from plaudit.models.corpus import Corpus
from plaudit.models.estimators import as_estimator
from plaudit.models.labels import LabelCounts, labelled_batches
from plaudit.models.methods import make_method
from plaudit.models.prediction import whole_texts
from plaudit.text.buffer import TextBuffer

FEWEST_REVIEWS, FEWEST_OF_A_CLASS = 10, 2


class Examples(NamedTuple):
    corpus: Corpus
    positive: NDArray[np.bool_]
    counts: LabelCounts


def spool(batches: Iterable[pl.Series]) -> Corpus:
    """Texts in a nameless scratch file, which the system pages in as they are read."""
    lengths = [np.zeros(1, np.uint32)]
    with tempfile.TemporaryFile() as file:
        for batch in batches:
            texts = TextBuffer.from_series(batch)
            if len(texts):
                file.write(texts.data[texts.starts[0] : texts.ends[-1]].data)
                lengths.append((texts.ends - texts.starts).astype(np.uint32))
        file.write(b"\0")  # An empty file cannot be mapped.
        file.flush()
        data = np.asarray(np.memmap(file, np.uint8, "r"))
    offsets = np.cumsum(np.concatenate(lengths), dtype=np.int64)
    return Corpus(TextBuffer(data, offsets[:-1], offsets[1:]))


def read_texts(batches: Iterable[Batch]) -> Corpus:
    return spool(whole_texts(batch.reviews) for batch in batches)


def read_examples(batches: Iterable[Batch], source: ReviewSource) -> Examples:
    counts, labels = LabelCounts(), []

    def texts() -> Iterable[pl.Series]:
        for reviews in labelled_batches(batches, source, counts):
            labels.append(reviews["label"].to_numpy() == 1)
            yield reviews["text"]

    corpus = spool(texts())
    if not counts.positive or not counts.negative:
        raise PlauditError(
            f"{counts} That is one class only, and training needs both. Add "
            f"{'negative' if counts.positive else 'positive'} reviews, or check --label-column."
        )
    if len(corpus) < FEWEST_REVIEWS or min(counts.positive, counts.negative) < FEWEST_OF_A_CLASS:
        raise PlauditError(
            f"{counts} That is too few: training needs at least {FEWEST_REVIEWS} reviews, with "
            f"{FEWEST_OF_A_CLASS} of each class. Add more; a hundred is a good start."
        )
    return Examples(corpus, np.concatenate(labels), counts)


def fit(method: Method, corpus: Corpus, positive: NDArray[np.bool_]) -> Method:
    """A fitted copy, whose classes are 0 and 1."""
    return make_method(method).fit(corpus, positive.astype(int))


def train(reviews: Any, method: str | Method = "adapted", **options: Any) -> Method:
    """Fit a method on a file, a folder or a table of reviews that have labels or stars.

    `method` is a name, a spec such as `maxent:ngrams=1`, or an estimator. `options` are its
    settings, and the fields of `ReadOptions` such as `label_column`. The result can be saved,
    and given as `model` to `predict` and `report`.
    """
    names = [field.name for field in fields(ReadOptions) if field.name in options]
    reading = {name: options.pop(name) for name in names}
    chosen = make_method(method, **options)
    source = open_aloud(reviews, reading)
    if not chosen.needs_labels:
        return as_estimator(chosen.fit(read_texts(source.batches())))
    corpus, positive, counts = read_examples(source.batches(), source)
    logging.getLogger("plaudit").info(counts)
    return as_estimator(fit(chosen, corpus, positive))
