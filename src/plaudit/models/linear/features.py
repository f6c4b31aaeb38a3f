"""The features of the classic linear methods, each kept apart under a 64-bit key."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus
from plaudit.models.phrases import KEY, Runs, keyed_phrases, phrase_places
from plaudit.models.tokenising import (
    Ragged,
    Segmentation,
    hash_words,
    is_kept,
    token_hashes,
    tokens,
    without_words,
)
from plaudit.text.compiling import kernel
from plaudit.text.spans import HASH_BASE, KeyIndex, find_slot, index_keys
from plaudit.text.tokens import END, HASH, START
from plaudit.text.words import Words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PHRASE_MARK = uint64(0x5851F42D4C957F2D)


class FeatureSet(NamedTuple):
    segmentation: Segmentation
    ngrams: int
    phrases: bool
    stop_words: tuple[int, ...]


@dataclass(frozen=True)
class FeatureCounts:
    """How often each text has each feature. `keys` names the columns, and is sorted."""

    keys: NDArray[np.uint64]
    matrix: csr_array

    def __getitem__(self, rows: NDArray[np.int64]) -> Self:
        return type(self)(self.keys, self.matrix[rows])


@kernel
def _ngram_keys(
    hashes: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    longest: int,
    keys: NDArray[np.uint64],
    bounds: NDArray[np.int64],
) -> int:
    count = bounds[0] = 0
    for row in range(len(offsets) - 1):
        for last in range(offsets[row], offsets[row + 1]):
            key = uint64(1)
            for back in range(min(longest, last + 1 - offsets[row])):
                key = (key ^ key >> uint64(29)) + hashes[uint64(last - back)]
                keys[uint64(count)] = key = key * HASH_BASE
                count += 1
        bounds[row + 1] = count
    return count


def _ngrams(hashes: Ragged, longest: int) -> Ragged:
    """The keys of the n-grams that end at each token in turn, shortest first."""
    keys, bounds = np.empty(longest * len(hashes.values), uint64), np.empty_like(hashes.offsets)
    return Ragged(keys[: _ngram_keys(hashes.values, hashes.offsets, longest, keys, bounds)], bounds)


def _outer_words(words: Words, runs: Runs) -> NDArray[np.uint64]:
    """A key from a phrase's first and last words: what links an adjective to its noun is noise."""
    hashes = hash_words(words.vocabulary["form"]).astype(uint64)[words.types]
    return (hashes[runs.firsts] << uint64(32) | hashes[runs.ends - 1]) * PHRASE_MARK


def _phrases(corpus: Corpus) -> Ragged:
    return corpus.derive(keyed_phrases, "adjective_noun", _outer_words)


def feature_keys(corpus: Corpus, features: FeatureSet) -> Ragged:
    """Each text's features, with their repeats."""
    hashes = corpus.derive(token_hashes, features.segmentation)
    keys = _ngrams(without_words(hashes, np.array(features.stop_words, np.uint32)), features.ngrams)
    if not features.phrases:
        return keys
    phrases = _phrases(corpus)
    values = np.insert(keys.values, keys.offsets[phrases.rows + 1], phrases.values[:, KEY])
    return Ragged(values, keys.offsets + phrases.offsets)


@kernel
def _count(
    columns: NDArray[np.int32],
    offsets: NDArray[np.int64],
    places: NDArray[np.int64],
    counts: NDArray[np.float32],
    bounds: NDArray[np.int64],
) -> None:
    """Merge each row's repeats, in place. `places` is where each column was last written."""
    total = 0
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            column = uint64(columns[uint64(at)])
            if places[column] >= bounds[row]:
                counts[uint64(places[column])] += 1
            else:
                places[column], columns[uint64(total)], counts[uint64(total)] = total, column, 1
                total += 1
        bounds[row + 1] = total


def feature_counts(corpus: Corpus, features: FeatureSet) -> FeatureCounts:
    """Call it through `derive`."""
    from scipy.sparse import csr_array  # Scoring does without SciPy, which is slow to import.

    keys = feature_keys(corpus, features)
    _, columns = index_keys(keys.values)
    firsts = np.flatnonzero(columns == np.arange(len(columns), dtype=np.int32))
    firsts = firsts[np.argsort(keys.values[firsts])]
    ranks = np.empty_like(columns)
    ranks[firsts] = np.arange(len(firsts))
    columns = ranks.take(columns)

    counts, bounds = np.empty(len(columns), np.float32), np.zeros(len(corpus) + 1, np.int64)
    _count(columns, keys.offsets, np.full(len(firsts), -1), counts, bounds)
    entries = counts[: bounds[-1]], columns[: bounds[-1]], bounds.astype(np.int32)
    return FeatureCounts(keys.values[firsts], csr_array(entries, (len(corpus), len(firsts))))


def feature_places(corpus: Corpus, features: FeatureSet) -> pl.DataFrame:
    """The `row`, `start`, `end` and `key` of every feature."""
    found = corpus.derive(tokens, features.segmentation)
    found = found.keep(is_kept(found.values[:, HASH], np.array(features.stop_words, np.uint32)))
    keys = _ngrams(Ragged(found.values[:, HASH].copy(), found.offsets), features.ngrams)
    rows = found.rows
    places = np.arange(len(rows)) - found.offsets[rows]
    lasts, backs = np.nonzero(places[:, None] >= np.arange(features.ngrams))
    starts, ends = found.values[lasts - backs, START], found.values[lasts, END]
    table = pl.DataFrame({"row": rows[lasts], "start": starts, "end": ends, "key": keys.values})
    if not features.phrases:
        return table
    phrases = _phrases(corpus)
    placed = phrase_places(phrases).with_columns(key=phrases.values[:, KEY])
    return pl.concat([table, placed], how="vertical_relaxed")


@kernel
def _add_weights(
    keys: NDArray[np.uint64],
    offsets: NDArray[np.int64],
    rows: NDArray[np.int32],
    weights: NDArray[np.float64],
    counts_repeats: bool,
    room: NDArray[np.int32],
    totals: NDArray[np.float64],
) -> None:
    for text in range(len(totals)):
        own, size = keys[offsets[text] : offsets[text + 1]], 1
        while size < 2 * len(own):
            size *= 2
        seen, total = room[:size], 0.0
        for at in range(size):
            seen[at] = -1
        for at, row in enumerate(rows[offsets[text] : offsets[text + 1]]):
            slot = find_slot(seen, own, own[at])
            if row >= 0 and (counts_repeats or seen[slot] < 0):
                total += weights[row]
                seen[slot] = at
        totals[text] = total


@dataclass(frozen=True)
class KeyedWeights:
    keys: NDArray[np.uint64]
    weights: NDArray[np.float64]

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def of(self, keys: NDArray[np.uint64]) -> NDArray[np.float64]:
        """Each key's weight, or 0."""
        rows = self.index.rows(keys)
        return np.where(rows >= 0, self.weights[rows], 0)

    def totals(self, keys: Ragged, counts_repeats: bool) -> NDArray[np.float64]:
        """The sum of each text's weights."""
        # Pages of this room that the longest text does not need are never given memory.
        room, totals = np.empty(4 * len(keys.values) + 1, np.int32), np.empty(len(keys.offsets) - 1)
        rows = self.index.rows(keys.values)
        _add_weights(keys.values, keys.offsets, rows, self.weights, counts_repeats, room, totals)
        return totals


def information_gain(having: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """In nats, where `having[c, f]` of the `sizes[c]` texts of class `c` have feature `f`."""
    from scipy.special import xlogy

    def spread(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        total = counts.sum(axis=0)
        return xlogy(total, total) - xlogy(counts, counts).sum(axis=0)

    lacking = sizes[:, None] - having
    return (spread(sizes.astype(float)) - spread(having) - spread(lacking)) / sizes.sum()
