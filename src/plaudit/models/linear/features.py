"""The features of the classic linear methods, each kept apart under a 64-bit key."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy

from plaudit.models.corpus import Corpus
from plaudit.models.phrases import find_phrases, run_table
from plaudit.models.tokenising import (
    Ragged,
    Segmentation,
    hash_words,
    is_among,
    tagged_words,
    token_hashes,
    tokens,
    without_words,
)
from plaudit.text.compiling import kernel
from plaudit.text.spans import HASH_BASE, index_keys
from plaudit.text.tokens import END, HASH, START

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
    hashes: NDArray[np.uint32], offsets: NDArray[np.int64], longest: int, keys: NDArray[np.uint64]
) -> None:
    count = 0
    for row in range(len(offsets) - 1):
        for last in range(offsets[row], offsets[row + 1]):
            key = uint64(1)
            for back in range(min(longest, last + 1 - offsets[row])):
                key = (key ^ key >> uint64(29)) + hashes[uint64(last - back)]
                keys[uint64(count)] = key = key * HASH_BASE
                count += 1


def _ngrams(hashes: Ragged, longest: int) -> Ragged:
    """The keys of the n-grams that end at each token in turn, shortest first."""
    lengths = sum((hashes.lengths - back).clip(0) for back in range(longest))
    ngrams = Ragged.from_lengths(np.empty(np.sum(lengths), uint64), np.asarray(lengths))
    _ngram_keys(hashes.values, hashes.offsets, longest, ngrams.values)
    return ngrams


def _phrases(corpus: Corpus) -> pl.DataFrame:
    """The `row`, `start`, `end` and `key` of each adjective with its noun."""
    found = []
    for rows, words in tagged_words(corpus.buffer):
        runs = find_phrases(words, "adjective_noun")
        hashes = hash_words(words.vocabulary["form"]).astype(uint64)
        keys = hashes[words.types[runs.firsts]] << uint64(32) | hashes[words.types[runs.ends - 1]]
        found.append(run_table(rows, words, runs).with_columns(key=keys * PHRASE_MARK))
    return pl.concat(found).sort("row", maintain_order=True)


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
    hashes = corpus.derive(token_hashes, features.segmentation)
    keys = _ngrams(without_words(hashes, np.array(features.stop_words)), features.ngrams)
    if features.phrases:
        phrases = corpus.derive(_phrases)
        rows = phrases["row"].to_numpy()
        values = np.insert(keys.values, keys.offsets[rows + 1], phrases["key"].to_numpy())
        keys = Ragged.from_lengths(values, keys.lengths + np.bincount(rows, minlength=len(corpus)))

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
    found = found.keep(~is_among(found.values[:, HASH], np.array(features.stop_words)))
    keys = _ngrams(Ragged(found.values[:, HASH].copy(), found.offsets), features.ngrams)
    rows = found.rows
    places = np.arange(len(rows)) - found.offsets[rows]
    lasts, backs = np.nonzero(places[:, None] >= np.arange(features.ngrams))
    starts, ends = found.values[lasts - backs, START], found.values[lasts, END]
    table = pl.DataFrame({"row": rows[lasts], "start": starts, "end": ends, "key": keys.values})
    return (
        pl.concat([table, _phrases(corpus)], how="vertical_relaxed") if features.phrases else table
    )


def information_gain(having: NDArray[np.float64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """In nats, where `having[c, f]` of the `sizes[c]` texts of class `c` have feature `f`."""

    def spread(counts: NDArray[np.float64]) -> NDArray[np.float64]:
        total = counts.sum(axis=0)
        return xlogy(total, total) - xlogy(counts, counts).sum(axis=0)

    lacking = sizes[:, None] - having
    return (spread(sizes.astype(float)) - spread(having) - spread(lacking)) / sizes.sum()
