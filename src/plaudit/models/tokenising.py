"""A corpus as tokens: the start of every method that keeps a vocabulary."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus, some_texts
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import HAN, KANA, character_table
from plaudit.text.compiling import kernel
from plaudit.text.languages import LANGUAGE_NAMES, language_codes
from plaudit.text.spans import HASH_BASE, KeyIndex, gather_bytes, span_strings
from plaudit.text.threads import map_shares
from plaudit.text.tokens import END, HASH, KIND, START, token_space, tokenise
from plaudit.text.wordlists import word_lists
from plaudit.text.words import LANGUAGES, Words, split_words, words_in

#: What a token of Chinese or Japanese is. Scripts that use spaces are always split into words.
Segmentation = Literal["characters", "words", "juman"]
#: For showing to a reader, a word may also keep its endings.
Splitting = Segmentation | Literal["inflected words"]
WORD_HASH_BASE = 0x2C1B3C6D
CHUNK_BYTES = 4_000_000
# For each language code, its segmenter's place in `LANGUAGES`. English's splits any spaced script.
_SEGMENTERS = np.array(
    [LANGUAGES.index(name if name in LANGUAGES else "en") for name in LANGUAGE_NAMES], np.uint8
)


@dataclass(frozen=True)
class Ragged:
    """Runs of different lengths. That of text `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: NDArray[Any]
    offsets: NDArray[np.int64]

    @classmethod
    def from_lengths(cls, values: NDArray[Any], lengths: NDArray[np.int64]) -> Self:
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.add.accumulate(lengths, out=offsets[1:])
        return cls(values, offsets)

    @classmethod
    def from_rows(cls, values: NDArray[Any], rows: NDArray[np.int64], count: int) -> Self:
        """From values in any order, and which of `count` texts each belongs to."""
        in_order = values[np.argsort(rows, kind="stable")]
        return cls.from_lengths(in_order, np.bincount(rows, minlength=count))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def rows(self) -> NDArray[np.int64]:
        """The text that each value belongs to."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.lengths)

    def as_bytes(self) -> TextBuffer:
        """Each run as a span of bytes."""
        bounds = self.offsets * (self.values.itemsize * math.prod(self.values.shape[1:]))
        # Read-only like any text, or Numba would compile its kernels a second time.
        data = np.frombuffer(self.values.ravel().data.toreadonly(), np.uint8)
        return TextBuffer(data, bounds[:-1], bounds[1:])

    def __getitem__(self, rows: NDArray[np.int64]) -> Self:
        gathered, _ = gather_bytes(some_texts(self.as_bytes(), rows))
        values = gathered.view(self.values.dtype).reshape(-1, *self.values.shape[1:])
        return self.from_lengths(values, self.lengths[rows])

    def keep(self, mask: NDArray[np.bool_]) -> Self:
        kept = np.flatnonzero(mask)
        return type(self)(self.values.take(kept, axis=0), np.searchsorted(kept, self.offsets))


@kernel
def _tokenise_all(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    out: NDArray[np.uint32],
    lengths: NDArray[np.int64],
) -> int:
    total = 0
    for row in range(len(starts)):
        lengths[row] = tokenise(data, starts[row], ends[row], table, tokens)
        for column in range(out.shape[1]):
            for index in range(lengths[row]):
                out[uint64(total + index), column] = tokens[uint64(index), column]
        total += lengths[row]
    return total


def _tokenise(texts: TextBuffer, last_column: int) -> Ragged:
    lengths = np.empty(len(texts), np.int64)

    def work(rows: slice) -> NDArray[np.uint32]:
        starts, ends = texts.starts[rows], texts.ends[rows]
        # Pages of this room that no token reaches are never given memory.
        out = np.empty((np.add.reduce(ends - starts), last_column + 1), np.uint32)
        room = token_space(starts, ends), out, lengths[rows]
        return out[: _tokenise_all(texts.data, starts, ends, character_table(), *room)]

    return Ragged.from_lengths(np.concatenate(map_shares(work, texts)), lengths)


def _join(found: Ragged, continues: NDArray[np.bool_]) -> Ragged:
    """Make each token that `continues` a part of the one before it."""
    firsts = np.flatnonzero(~continues)
    words = found.keep(~continues)
    lengths = np.diff(firsts, append=len(continues))
    words.values[:, END] = found.values[firsts + lengths - 1, END]
    # A polynomial hash, with the first token's unchanged.
    places = np.arange(len(continues)) - np.repeat(firsts, lengths)
    powers = np.uint32(WORD_HASH_BASE) ** np.arange(lengths.max(initial=0), dtype=np.uint32)
    words.values[:, HASH] = np.add.reduceat(found.values[:, HASH] * powers[places], firsts)
    return words


def chunks(texts: TextBuffer, rows: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """`rows`, cut into runs that are small enough to work on at once."""
    if len(texts.data) <= CHUNK_BYTES:
        return [rows]
    sizes = np.cumsum(texts.ends[rows] - texts.starts[rows])
    cuts = np.searchsorted(sizes, np.arange(CHUNK_BYTES, sizes[-1], CHUNK_BYTES))
    return [part for part in np.split(rows, cuts) if len(part)]


def by_language(texts: TextBuffer) -> Iterator[tuple[NDArray[np.int64], TextBuffer, str]]:
    """Rows that share a segmenter, a few megabytes at a time, with their texts and its language."""
    segmenters = _SEGMENTERS.take(language_codes(texts))
    # With no texts there is one empty part, which spares callers a special case.
    for number in sorted(set(segmenters.tobytes())) or [0]:
        rows = (segmenters == number).nonzero()[0]
        for part in chunks(texts, rows) if len(rows) else [rows]:
            yield part, some_texts(texts, part), LANGUAGES[number]


def tagged_words(texts: TextBuffer) -> Iterator[tuple[NDArray[np.int64], Words]]:
    """The rows of `by_language`, and their words."""
    for rows, part, language in by_language(texts):
        yield rows, split_words(span_strings(part), language)


def _word_starts(texts: TextBuffer, segmentation: Splitting) -> NDArray[np.bool_]:
    """For each byte of Chinese and Japanese texts, whether a word begins there."""
    begins = np.ones(len(texts.data), np.bool_)
    for _, part, language in by_language(texts):
        if language == "en":
            continue
        begins[words_in(part.starts, part.ends)[0]] = False
        if (language, segmentation) == ("ja", "juman"):
            from plaudit.text.ja.juman import word_starts

            begins[word_starts(part)] = True
        else:
            words = split_words(span_strings(part), language)
            shifts = np.repeat(part.starts - words.texts.starts, np.diff(words.offsets))
            is_start = ~words.endings() if segmentation == "inflected words" else True
            begins[words.spans.starts + shifts] = is_start
    return begins


def tokens(corpus: Corpus, segmentation: Splitting) -> Ragged:
    """Each text's tokens, as rows with the columns of `text.tokens`. Call it through `derive`."""
    found = _tokenise(corpus.buffer, END)
    if segmentation == "characters":
        return found
    unspaced = np.isin(found.values[:, KIND], (HAN, KANA))
    texts = TextBuffer.from_series(span_strings(corpus.buffer))  # Now end to end.
    places = np.repeat(texts.starts, found.lengths) + found.values[:, START]
    continues = unspaced & np.roll(unspaced, 1) & ~_word_starts(texts, segmentation)[places]
    continues[found.offsets[:-1][found.lengths > 0]] = False
    return _join(found, continues)


def token_hashes(corpus: Corpus, segmentation: Segmentation) -> Ragged:
    """Each text's tokens as 32-bit hashes of their folded forms. Call it through `derive`."""
    if segmentation == "characters":
        found = _tokenise(corpus.buffer, HASH)
    else:
        found = corpus.derive(tokens, segmentation)
    return Ragged(np.ascontiguousarray(found.values[:, HASH]), found.offsets)


def hash_words(words: Sequence[str] | pl.Series) -> NDArray[np.uint32]:
    """The hash that each word has as a token, or 0 for one that holds no token."""
    found = _tokenise(Corpus(words).buffer, END)
    present = found.lengths > 0
    continues = np.ones(len(found.values), np.bool_)
    continues[found.offsets[:-1][present]] = False
    hashes = np.zeros(len(present), np.uint32)
    hashes[present] = _join(found, continues).values[:, HASH]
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
    starts, ends = origins + found.values[first, START], origins + found.values[first, END]
    words = span_strings(corpus.buffer.spans(starts, ends)).str.to_lowercase()
    return distinct.select("hash", "count", word=words.str.replace_all(r"\s+", "."))


@cache
def stop_word_hashes(wanted: bool) -> NDArray[np.uint32]:
    if not wanted:
        return np.empty(0, np.uint32)
    lists = (words for name in LANGUAGES for words in word_lists(name, "stop_words").values())
    return np.unique(hash_words([word for words in lists for word in words]))


def token_keys(hashes: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """Hashes as a `KeyIndex` needs them: a character's own has no top bits."""
    return hashes * HASH_BASE


def is_kept(hashes: NDArray[np.uint32], dropped: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """`~np.isin`, several times as fast."""
    return KeyIndex(token_keys(dropped)).rows(token_keys(hashes)) < 0


def without_words(hashes: Ragged, dropped: NDArray[np.uint32]) -> Ragged:
    return hashes.keep(is_kept(hashes.values, dropped)) if len(dropped) else hashes
