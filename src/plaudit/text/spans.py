"""Spans of text in bulk: their hashes, their distinct spellings, their strings and positions."""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.compiling import inlined, kernel

HASH_BASE = uint64(0x9E3779B97F4A7C15)
SMALLEST_TABLE = 1 << 10


@kernel
def _hash(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    hashes: NDArray[np.uint64],
) -> None:
    for span in range(len(starts)):
        hashed = uint64(0)
        for at in range(starts[span], ends[span]):
            hashed = (hashed + data[uint64(at)] + uint64(1)) * HASH_BASE
        hashes[span] = hashed


def span_hashes(spans: TextBuffer) -> NDArray[np.uint64]:
    """Polynomial hashes, so that of `a + b` is `hash(a) * HASH_BASE ** len(b) + hash(b)`."""
    hashes = np.empty(len(spans), uint64)
    _hash(spans.data, spans.starts, spans.ends, hashes)
    return hashes


def string_hashes(strings: pl.Series) -> NDArray[np.uint64]:
    return span_hashes(TextBuffer.from_series(strings))


@inlined
def find_slot(table: NDArray[np.int32], keys: NDArray[np.uint64], key: np.uint64) -> np.uint64:
    """The slot of `table` that holds the position of `key` in `keys`, or else a free one (-1)."""
    mask = uint64(len(table) - 1)
    slot = key >> uint64(32) & mask
    while table[slot] >= 0 and keys[uint64(table[slot])] != key:
        slot = (slot + uint64(1)) & mask
    return slot


@kernel
def _index(keys: NDArray[np.uint64], table: NDArray[np.int32], firsts: NDArray[np.int32]) -> bool:
    """False where the table turns out too small."""
    room = len(table) // 4
    for position in range(len(keys)):
        slot = find_slot(table, keys, keys[position])
        if table[slot] < 0:
            table[slot] = position
            room -= 1
            if room < 0:
                return False
        firsts[position] = table[slot]
    return True


def index_keys(keys: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A table for `find_slot`, and where each key first occurs."""
    firsts, size = np.empty(len(keys), np.int32), SMALLEST_TABLE
    while not _index(keys, table := np.full(size, -1, np.int32), firsts):
        size *= 4
    return table, firsts


def distinct_spans(spans: TextBuffer) -> tuple[pl.Series, NDArray[np.int32]]:
    """Each spelling once, in order of appearance, and the position of each span among them."""
    _, firsts = index_keys(span_hashes(spans))
    new = np.flatnonzero(firsts == np.arange(len(firsts), dtype=np.int32))
    positions = np.empty(len(firsts), np.int32)
    positions[new] = np.arange(len(new))
    return span_strings(spans.spans(spans.starts[new], spans.ends[new])), positions[firsts]


@kernel
def _gather(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    offsets: NDArray[np.int64],
    gathered: NDArray[np.uint8],
) -> None:
    for span in range(len(starts)):
        shift = starts[span] - offsets[span]
        for at in range(offsets[span], offsets[span + 1]):
            gathered[uint64(at)] = data[uint64(at + shift)]


def gather_bytes(spans: TextBuffer) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The spans' bytes end to end, and where each begins and the last ends."""
    offsets = np.concatenate([[0], np.cumsum(spans.ends - spans.starts)])
    gathered = np.empty(offsets[-1], np.uint8)
    _gather(spans.data, spans.starts, offsets, gathered)
    return gathered, offsets


def span_strings(spans: TextBuffer) -> pl.Series:
    gathered, offsets = gather_bytes(spans)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(gathered)]
    return pl.Series(pa.Array.from_buffers(pa.large_string(), len(spans), buffers))


def characters_before(texts: TextBuffer, positions: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many characters of the buffer precede each of these bytes."""
    # A bit for each byte that begins a character, so that they are counted eight at a time.
    bits = np.append(np.packbits(texts.data & 0xC0 != 0x80, bitorder="little"), np.uint8(0))
    totals, blocks = np.cumsum(np.bitwise_count(bits), dtype=np.int64), positions >> 3
    return totals[blocks] - np.bitwise_count(bits[blocks] >> (positions & 7))


@kernel
def _look_up(
    table: NDArray[np.int32],
    hashes: NDArray[np.uint64],
    sought: NDArray[np.uint64],
    rows: NDArray[np.int32],
) -> None:
    for position in range(len(sought)):
        rows[position] = table[find_slot(table, hashes, sought[position])]


class KeyIndex:
    """A hash table of keys whose top bits are well mixed."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        self.hashes, (self.table, _) = hashes, index_keys(hashes)

    def rows(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Where each key first lies among the indexed ones, or -1."""
        rows = np.empty(len(hashes), np.int32)
        _look_up(self.table, self.hashes, hashes, rows)
        return rows


class Index(KeyIndex):
    """A hash table of some words, to be kept: a join would build its own again at every call."""

    def __init__(self, words: pl.Series) -> None:
        super().__init__(string_hashes(words))

    def rows_of(self, words: pl.Series) -> NDArray[np.int32]:
        return self.rows(string_hashes(words))
