"""Finding listed words and phrases in a text, however they are inflected."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.clauses import Positions
from plaudit.text.compiling import kernel
from plaudit.text.spans import HASH_BASE, Index, find_slot, span_hashes, span_strings
from plaudit.text.words import Words, split_words, words_in

LONGEST_PHRASE = 5


def joined(pieces: pl.Series, bounds: Positions) -> pl.Series:
    """The pieces between each two bounds, end to end."""
    buffer = TextBuffer.from_series(pieces)
    edges = np.append(0, buffer.ends)[bounds]
    return span_strings(buffer.spans(edges[:-1], edges[1:]))


def keys_of(words: Words, firsts: Positions, ends: Positions) -> pl.Series:
    """The stems of each run of words, joined."""
    positions, bounds = words_in(firsts, ends)
    return joined(words.vocabulary["stem"].gather(words.types[positions]), bounds)


def phrase_keys(phrases: Sequence[str] | pl.Series, language: str) -> pl.Series:
    """What each phrase shares with its other inflections and spellings."""
    words = split_words(pl.Series(phrases, dtype=pl.String), language)
    return keys_of(words, words.offsets[:-1], words.offsets[1:])


@kernel
def _match(
    types: NDArray[np.int32],
    offsets: NDArray[np.int64],
    stems: NDArray[np.uint64],
    shifts: NDArray[np.uint64],
    keys: NDArray[np.uint64],
    table: NDArray[np.int32],
    rows: NDArray[np.int32],
    lengths: NDArray[np.uint8],
) -> None:
    for text in range(len(offsets) - 1):
        for last in range(offsets[text], offsets[text + 1]):
            key, shift = uint64(0), uint64(1)
            found, longest = -1, 0
            for length in range(1, min(LONGEST_PHRASE, last + 1 - offsets[text]) + 1):
                word = uint64(types[uint64(last + 1 - length)])
                key += stems[word] * shift
                shift *= shifts[word]
                row = table[find_slot(table, keys, key)]
                if row >= 0:
                    found, longest = row, length
            rows[uint64(last)], lengths[uint64(last)] = found, longest


def match_phrases(words: Words, keys: pl.Series) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """For each word, the row of the longest key that ends with it (or -1), and its count of words.

    Stems are compared joined, so it does not matter where a segmenter cut the phrase.
    """
    stems = TextBuffer.from_series(words.vocabulary["stem"])
    shifts = HASH_BASE ** (stems.ends - stems.starts).astype(uint64)
    hashes, index = span_hashes(stems), Index(keys)
    rows, lengths = np.empty(len(words), np.int32), np.empty(len(words), np.uint8)
    _match(words.types, words.offsets, hashes, shifts, index.hashes, index.table, rows, lengths)
    return rows, lengths
