"""Scoring with a table of weights for hashed n-grams, each counted once in a review."""

import math
import threading
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy import uint32, uint64
from numpy.typing import NDArray

from plaudit.models.base import Arrays
from plaudit.models.corpus import Corpus
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import Ragged
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import DIGIT, character_table
from plaudit.text.compiling import inlined, kernel
from plaudit.text.ngrams import FEATURES_PER_TOKEN, STEM_OR_FOURGRAM, feature_space, hash_features
from plaudit.text.threads import map_shares
from plaudit.text.tokens import END, KIND, START, token_space

# Repeats are found by this many bits of the hash: a bit for each value fits the processor's cache.
SEEN_BITS = 22
TABLE_BITS = range(20, 25)


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.seen = np.zeros(1 << SEEN_BITS - 3, np.uint8)  # Kernels leave it all zeros.


_scratch = _Scratch()


@inlined
def length_scale(feature_count: int) -> float:
    return 1 / math.sqrt(feature_count + 1)


@inlined
def slot_of(feature: np.uint32, table: NDArray[Any]) -> np.uint64:
    """The top bits of the hash, in a table whose length is a power of two."""
    return uint64(feature) * uint64(len(table)) >> uint64(32)


@kernel
def _hash_rows(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    seen: NDArray[np.uint8],
    distinct: NDArray[np.uint32],
    weights: NDArray[np.float32],
    results: NDArray[np.float64],
) -> int:
    """With `weights`, give each text's score. With none, keep its features and count them."""
    total = 0
    for row in range(len(starts)):
        first = total
        for index in range(hash_features(data, starts[row], ends[row], table, tokens, features)):
            for kind in range(FEATURES_PER_TOKEN):
                feature = features[uint64(index), kind]
                byte, bit = slot_of(feature, seen), 1 << (feature >> 32 - SEEN_BITS & 7)
                distinct[uint64(total)] = feature
                total += seen[byte] & bit == 0
                seen[byte] |= bit
        for feature in distinct[first:total]:
            seen[slot_of(feature, seen)] = 0
        results[row] = total - first
        if len(weights):
            score = 0.0
            for feature in distinct[:total]:
                score += weights[slot_of(feature, weights)]
            results[row], total = score * length_scale(total), 0
    return total


@kernel
def _hash_all(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    counts: NDArray[np.int64],
) -> None:
    at = 0
    for row in range(len(starts)):
        counts[row] = hash_features(data, starts[row], ends[row], table, tokens[at:], features[at:])
        at += counts[row]


def distinct_features(corpus: Corpus) -> Ragged:
    texts, lengths = corpus.buffer, np.empty(len(corpus))

    def work(rows: slice) -> NDArray[np.uint32]:
        starts, ends = texts.starts[rows], texts.ends[rows]
        tokens = token_space(starts, ends)
        # Pages of this room that no feature reaches are never given memory.
        found = np.empty(FEATURES_PER_TOKEN * (ends - starts + 1).sum(), uint32)
        room = tokens, feature_space(tokens), _scratch.seen, found, np.empty(0, np.float32)
        count = _hash_rows(texts.data, starts, ends, character_table(), *room, lengths[rows])
        return found[:count]

    return Ragged.from_lengths(np.concatenate(map_shares(work, texts)), lengths.astype(np.int64))


class HashedWeights(NamedTuple):
    slots: NDArray[np.float32]
    bias: float

    def log_odds(self, texts: TextBuffer) -> NDArray[np.float64]:
        scores = np.empty(len(texts))

        def work(rows: slice) -> None:
            starts, ends = texts.starts[rows], texts.ends[rows]
            features = feature_space(tokens := token_space(starts, ends))
            room = tokens, features, _scratch.seen, np.empty(features.size, uint32)
            _hash_rows(texts.data, starts, ends, character_table(), *room, self.slots, scores[rows])

        map_shares(work, texts)
        return scores + self.bias

    def feature_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of every feature."""
        tokens = np.empty(((texts.ends - texts.starts + 1).sum(), END + 1), uint32)
        features, counts = feature_space(tokens), np.empty(len(texts), np.int64)
        _hash_all(texts.data, texts.starts, texts.ends, character_table(), tokens, features, counts)
        found = Ragged.from_lengths(tokens[: counts.sum()], counts)
        lasts, kinds = np.divmod(np.arange(counts.sum() * FEATURES_PER_TOKEN), FEATURES_PER_TOKEN)
        rows, hashes = found.rows[lasts], features[lasts, kinds].astype(np.int64)
        is_stem = (kinds == STEM_OR_FOURGRAM) & (tokens[lasts, KIND] >= DIGIT)
        firsts = np.maximum(lasts - np.where(is_stem, 0, kinds), found.offsets[rows])
        spans = {"row": rows, "start": tokens[firsts, START], "end": tokens[lasts, END]}
        weights = self.slots[hashes * len(self.slots) >> 32]
        table = pl.DataFrame(spans | {"seen": hashes >> 32 - SEEN_BITS, "weight": weights})
        scale = 1 / (pl.col("seen").n_unique().over("row") + 1).sqrt()
        share = pl.col("weight").first() / pl.len()
        return table.select(*spans, weight=share.over("row", "seen") * scale)

    def rescaled(self, factor: float, shift: float) -> Self:
        return type(self)(self.slots * np.float32(factor), self.bias * factor + shift)

    def arrays(self) -> Arrays:
        used = self.slots != 0
        bias = np.array([self.bias])
        return {"used": np.packbits(used), "weights": self.slots[used], "bias": bias}

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        used = np.unpackbits(saved.array("used", np.uint8, None)).view(np.bool_)
        if len(used) not in [1 << bits for bits in TABLE_BITS]:
            raise ValueError("the table of weights has the wrong size")
        slots = np.zeros(len(used), np.float32)
        slots[used] = saved.array("weights", np.float32, int(np.count_nonzero(used)))
        return cls(slots, saved.array("bias", np.float64, 1).item())
