"""A corpus as tokens: the start of every method that keeps a vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus
from plaudit.text.characters import character_table
from plaudit.text.compiling import kernel
from plaudit.text.threads import map_shares
from plaudit.text.tokens import END, HASH, START, tokenise

#: What a token of Chinese or Japanese is. Scripts that use spaces are always split into words.
Segmentation = Literal["characters", "words", "juman"]


@dataclass(frozen=True)
class Ragged:
    """Runs of different lengths. That of text `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: NDArray[Any]
    offsets: NDArray[np.int64]

    @classmethod
    def from_lengths(cls, values: NDArray[Any], lengths: NDArray[np.int64]) -> Self:
        return cls(values, np.concatenate([[0], np.cumsum(lengths)]))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def __getitem__(self, rows: NDArray[np.int64]) -> Self:
        lengths = self.lengths[rows]
        shifts = self.offsets[rows] - (np.cumsum(lengths) - lengths)
        positions = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        return self.from_lengths(self.values.take(positions, axis=0), lengths)


@kernel
def _tokenise_all(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    lengths: NDArray[np.int64],
) -> int:
    total = 0
    for row in range(len(starts)):
        lengths[row] = tokenise(data, starts[row], ends[row], table, tokens[total:])
        total += lengths[row]
    return total


def tokens(corpus: Corpus, segmentation: Segmentation) -> Ragged:
    """Each text's tokens, as rows with the columns of `text.tokens`. Call it through `derive`."""
    texts = corpus.buffer
    lengths = np.empty(len(texts), np.int64)

    def work(rows: slice) -> NDArray[np.uint32]:
        starts, ends = texts.starts[rows], texts.ends[rows]
        room = np.empty(((ends - starts).sum(), 5), np.uint32)
        return room[
            : _tokenise_all(texts.data, starts, ends, character_table(), room, lengths[rows])
        ]

    return Ragged.from_lengths(np.concatenate(map_shares(work, texts)), lengths)


def token_hashes(corpus: Corpus, segmentation: Segmentation) -> Ragged:
    """Each text's tokens as 32-bit hashes of their folded forms. Call it through `derive`."""
    found = corpus.derive(tokens, segmentation)
    return Ragged(np.ascontiguousarray(found.values[:, HASH]), found.offsets)


def hash_words(words: Sequence[str] | pl.Series) -> NDArray[np.uint32]:
    """The hash that each word has as a token."""
    found = token_hashes(Corpus(words), "characters")
    hashes = np.zeros(len(found.lengths), np.uint32)
    for place in range(found.lengths.max(initial=0)):
        longer = found.lengths > place
        hashes[longer] = (
            hashes[longer] * np.uint32(0x2C1B3C6D)
            + found.values[found.offsets[:-1][longer] + place]
        )
    return hashes


def vocabulary(corpus: Corpus, segmentation: Segmentation) -> pl.DataFrame:
    """Each distinct token's `hash`, `count` and `word` as first spelled, commonest first."""
    found = corpus.derive(tokens, segmentation)
    distinct = (
        pl.DataFrame({"hash": found.values[:, HASH]})
        .with_row_index()
        .group_by("hash")
        .agg(count=pl.len(), first=pl.col("index").min())
        .sort("count", "first", descending=[True, False])
    )
    first = distinct["first"].to_numpy()
    origins = corpus.buffer.starts[np.searchsorted(found.offsets, first, "right") - 1]
    spans = corpus.buffer.spans(
        origins + found.values[first, START], origins + found.values[first, END]
    )
    words = pl.Series(Corpus(spans).texts(), dtype=pl.String).str.to_lowercase()
    return distinct.select("hash", "count", word=words.str.replace_all(r"\s+", "."))
