"""Learning weights for hashed n-grams, in memory that does not grow with the texts.

As in Wang and Manning's NBSVM, a feature learns at a rate set by its naive Bayes log-count ratio,
and the result is blended with naive Bayes itself. While a review is learned from, its own counts
are left out of that blend, so the learner sees the mistakes that naive Bayes makes on new reviews.
The loss is logistic, the classes weigh the same, and the steps are AdaGrad's.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus, some_texts
from plaudit.models.holdout import is_worth_refitting
from plaudit.models.linear.hashed import (
    TABLE_BITS,
    HashedWeights,
    distinct_features,
    length_scale,
    slot_of,
)
from plaudit.models.tokenising import chunks
from plaudit.text.compiling import kernel
from plaudit.text.threads import map_ahead

# Features take about 5 bytes for each byte of text. A larger corpus is hashed anew on each pass.
MOST_BYTES_KEPT = 40_000_000
#: From this many reviews on, a second epoch adds no accuracy.
ENOUGH_FOR_ONE_EPOCH = 150_000
#: Added to the count of each feature in each class.
SMOOTHING = 5.0
BIAS_RATE = 0.1
#: A review with less error than this teaches nothing, and is skipped.
NEGLIGIBLE_ERROR = 0.003
# A slot's state is its weight as a negative and as a positive review sees it, then these two.
RATE, SQUARES = 2, 3

Rows = NDArray[np.int64]
Scores = NDArray[np.float64]


class Recipe(NamedTuple):
    epochs: int | None
    learning_rate: float
    naive_bayes: float
    random_state: int


class _Chunk(NamedTuple):
    features: NDArray[np.uint32]
    offsets: NDArray[np.int64]
    runs: Rows  # Which of the runs between offsets to read, in order.
    rows: Rows  # Their rows in the corpus.


def _table_size(text_bytes: int) -> int:
    """About four slots for each distinct feature, whose number grows more slowly than the text."""
    bits = round(0.75 * math.log2(text_bytes + 1) + 5.5)
    return 1 << min(max(bits, TABLE_BITS[0]), TABLE_BITS[-1])


class Learner:
    """Learns from any rows of one corpus."""

    def __init__(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self._texts, self._classes = corpus.buffer, positive.view(np.uint8)
        is_small = corpus.whole_bytes <= MOST_BYTES_KEPT
        self._kept = corpus.derive(distinct_features) if is_small else None

    def learn(self, rows: Rows, recipe: Recipe, head_start: Scores | None = None) -> HashedWeights:
        """Weights for what is still to be explained once `head_start` is added to each score."""
        size = _table_size(self._texts.ends[rows].sum() - self._texts.starts[rows].sum())
        state = np.zeros((size, 4), float32)
        counts = state.view(np.uint32)
        totals = np.ones(2)
        for chunk in self._chunks(rows):
            _count(*chunk, self._classes, counts, totals)
        sizes = np.bincount(self._classes[rows])
        logs = np.log(np.arange(sizes.max() + 1) / (totals / totals.sum())[:, None] + SMOOTHING)
        weights = np.empty(size, float32)
        _prepare(
            counts, logs, float(recipe.naive_bayes), float(recipe.learning_rate), state, weights
        )

        head_start = np.zeros(len(self._texts)) if head_start is None else head_start
        costs, bias = len(rows) / (2 * sizes), np.array([0.0, 1.0])
        shuffle = np.random.default_rng(recipe.random_state).permutation
        usual_epochs = 1 if len(rows) >= ENOUGH_FOR_ONE_EPOCH else 2
        for _ in range(usual_epochs if recipe.epochs is None else recipe.epochs):
            for chunk in self._chunks(shuffle(rows)):
                _descend(*chunk, self._classes, head_start, costs, state, bias)
        weights += state[:, 0]
        return HashedWeights(weights, bias[0])

    def learn_and_check(
        self, folds: list[NDArray[np.bool_]], recipe: Recipe, head_start: Scores | None = None
    ) -> tuple[HashedWeights, Scores]:
        """Weights, and each held-out row's score from weights that had not learned from it."""
        texts, scores = self._texts, np.zeros(len(self._texts))
        for fold in folds:
            weights = self.learn(np.flatnonzero(~fold), recipe, head_start)
            scores[fold] = weights.log_odds(some_texts(texts, fold))
        if is_worth_refitting(folds):
            weights = self.learn(np.arange(len(texts)), recipe, head_start)
        return weights, scores

    def _chunks(self, rows: Rows) -> Iterator[_Chunk]:
        if self._kept:
            yield _Chunk(self._kept.values, self._kept.offsets, rows, rows)
        else:
            yield from map_ahead(self._hashed, chunks(self._texts, rows))

    def _hashed(self, rows: Rows) -> _Chunk:
        found = distinct_features(Corpus(some_texts(self._texts, rows)))
        return _Chunk(found.values, found.offsets, np.arange(len(rows)), rows)


@kernel
def _count(
    features: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    runs: Rows,
    rows: Rows,
    classes: NDArray[np.uint8],
    counts: NDArray[np.uint32],
    totals: NDArray[np.float64],
) -> None:
    for index, run in enumerate(runs):
        label = classes[rows[index]]
        totals[label] += offsets[run + 1] - offsets[run]
        for feature in features[offsets[run] : offsets[run + 1]]:
            counts[slot_of(feature, counts), label] += 1


@kernel
def _prepare(
    counts: NDArray[np.uint32],
    logs: NDArray[np.float64],
    blend: float,
    rate: float,
    state: NDArray[np.float32],
    weights: NDArray[np.float32],
) -> None:
    """Turn `counts` into `state`, which is the same memory."""
    for slot in range(len(state)):
        negatives, positives = counts[slot, 0], counts[slot, 1]
        against, against_but_one = logs[0, negatives], logs[0, max(negatives - 1, 0)]
        toward, toward_but_one = logs[1, positives], logs[1, max(positives - 1, 0)]
        state[slot, 0] = blend * (toward - against_but_one)
        state[slot, 1] = blend * (toward_but_one - against)
        state[slot, RATE] = rate * math.sqrt(float32(abs(toward - against)))
        state[slot, SQUARES] = 1e-7
        # Adding the negative reviews' view to this gives the weight that new reviews see.
        weights[slot] = blend * (against_but_one - against)


@kernel
def _descend(
    features: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    runs: Rows,
    rows: Rows,
    classes: NDArray[np.uint8],
    head_start: Scores,
    costs: NDArray[np.float64],
    state: NDArray[np.float32],
    bias: NDArray[np.float64],
) -> None:
    """`bias` holds the bias and its squared gradients."""
    for index, run in enumerate(runs):
        own, label = features[offsets[run] : offsets[run + 1]], classes[rows[index]]
        total, scale = float32(0), length_scale(len(own))
        for feature in own:
            total += state[slot_of(feature, state), label]
        score = total * scale + bias[0] + head_start[rows[index]]
        error = (label - 1 / (1 + math.exp(-score))) * costs[label]
        if abs(error) < NEGLIGIBLE_ERROR:
            continue
        bias[1] += error * error
        bias[0] += BIAS_RATE * error / math.sqrt(bias[1])
        gradient = float32(error * scale)
        for feature in own:
            slot = slot_of(feature, state)
            state[slot, SQUARES] += gradient * gradient
            step = state[slot, RATE] * gradient / math.sqrt(state[slot, SQUARES])
            state[slot, 0] += step
            state[slot, 1] += step
