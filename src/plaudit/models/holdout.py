"""Holding some reviews out of training, to see how a model does on reviews that it has not met."""

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import span_hashes

FOLDS = 5
#: Accuracy on this many reviews is good to about a point.
ENOUGH_HELD_OUT = 4000
#: Leaving out so few of the reviews makes no difference to a model.
NEGLIGIBLE_SHARE = 0.02


def text_draws(texts: TextBuffer, seed: int) -> NDArray[np.float64]:
    """A random number between 0 and 1 for each text, the same for its copies and in any batch."""
    draws = span_hashes(texts) + uint64(1)
    for multiplier in np.random.default_rng(seed).integers(2**64, size=2, dtype=uint64):
        draws ^= draws >> uint64(32)
        draws *= multiplier | uint64(1)
    return ((draws >> uint64(32)) + 0.5) / 2**32


def held_out_folds(
    texts: TextBuffer, positive: NDArray[np.bool_], seed: int = 0, folds: int = FOLDS
) -> list[NDArray[np.bool_]]:
    """Masks of rows to hold out in turn: every fold of a small corpus, or one of a large one.

    Classes are spread evenly and copies stay together. Each fold leaves both classes to train on.
    """
    draws, sides = text_draws(texts, seed), (positive, ~positive)
    distinct = [np.unique(draws[members]) for members in sides]
    sizes = [len(values) for values in distinct]
    share = ENOUGH_HELD_OUT / np.sqrt(2 * min(sizes) * sum(sizes))  # More where a class is rare.
    cuts = np.arange(1, min(folds, np.ceil(share * folds)) + 1) * min(1 / folds, share)
    fold_of = np.empty(len(texts), np.int8)
    for members, values in zip(sides, distinct, strict=True):
        limits = np.append(values, np.inf)[(cuts * len(values)).round().astype(np.intp)]
        fold_of[members] = np.searchsorted(limits, draws[members], "right")
    masks = (fold_of == fold for fold in range(len(cuts)))
    return [held for held in masks if held.any() and 0 < positive[~held].sum() < (~held).sum()]


def held_rows(folds: list[NDArray[np.bool_]]) -> NDArray[np.int64]:
    return np.flatnonzero(np.any(folds, axis=0))


def is_worth_refitting(folds: list[NDArray[np.bool_]]) -> bool:
    """Whether the last fold's model missed enough reviews to train once more on them all."""
    return not folds or folds[-1].mean() > NEGLIGIBLE_SHARE
