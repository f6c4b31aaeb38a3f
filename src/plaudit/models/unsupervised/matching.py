"""Finding listed words and phrases by their dictionary forms, in any case, width or script."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus, some_texts
from plaudit.models.phrases import Runs
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import (
    CODE_MASK,
    IGNORED,
    KIND_SHIFT,
    LINE_BREAK,
    PUNCTUATION,
    character_table,
)
from plaudit.text.compiling import inlined, kernel
from plaudit.text.en.segmenter import word_spans
from plaudit.text.spans import HASH_BASE, KeyIndex, find_slot, span_strings
from plaudit.text.tokens import read_character
from plaudit.text.words import Words, split_words

#: The language whose words are parted by spaces, and are their own dictionary forms.
SPACED = "en"
#: In a review, a segmenter may cut a phrase into more words than it does in the list.
SPARE_CUTS = 1


class Forms(NamedTuple):
    """As much of `Words` as matching needs."""

    offsets: NDArray[np.int64]
    spans: TextBuffer
    #: Where each text begins in `spans.data`.
    origins: NDArray[np.int64]
    bases: TextBuffer
    parts: NDArray[np.uint8]

    @classmethod
    def of(cls, words: Words) -> "Forms":
        bases = some_texts(TextBuffer.from_series(words.vocabulary["base"]), words.types)
        return cls(words.offsets, words.spans, words.texts.starts, bases, words.parts)

    @classmethod
    def split(cls, texts: TextBuffer, language: str) -> "Forms":
        """English is spared the tagger, so all its words are `Part.OTHER`."""
        if language != SPACED:
            return cls.of(split_words(span_strings(texts), language))
        spans, offsets = word_spans(texts)
        return cls(offsets, spans, texts.starts, spans, np.zeros(len(spans), np.uint8))


class Matches(NamedTuple):
    """Those of text `i` are numbers `bounds[i]` up to `bounds[i + 1]`."""

    runs: Runs
    #: Where each first stands in the list.
    entries: NDArray[np.int64]
    bounds: NDArray[np.int64]


@inlined
def _extended(
    key: np.uint64,
    data: NDArray[np.uint8],
    at: int,
    end: int,
    table: NDArray[np.uint32],
    is_spaced: bool,
) -> np.uint64:
    """A phrase's key, with one more word. Without spaces, it is the same however it was cut."""
    start = at
    while at < end:
        first = at
        entry, at = read_character(data, at, end, table)
        kind, code = entry >> KIND_SHIFT, entry & CODE_MASK
        if kind != IGNORED:
            # The table folds dashes and spaces to nothing, so they go by their last byte.
            key = (key + uint64(code if code else data[uint64(at - 1)])) * HASH_BASE
        if first == start and LINE_BREAK <= kind <= PUNCTUATION:
            break  # A run of marks, such as "!!" or "。)", does what its first one does.
    return (key + uint64(1)) * HASH_BASE if is_spaced else key


@kernel
def _keys(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    offsets: NDArray[np.int64],
    table: NDArray[np.uint32],
    is_spaced: bool,
    keys: NDArray[np.uint64],
) -> None:
    for text in range(len(keys)):
        for word in range(offsets[text], offsets[text + 1]):
            keys[text] = _extended(keys[text], data, starts[word], ends[word], table, is_spaced)


@kernel
def _match(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    offsets: NDArray[np.int64],
    table: NDArray[np.uint32],
    is_spaced: bool,
    slots: NDArray[np.int32],
    keys: NDArray[np.uint64],
    longest: int,
    found: NDArray[np.int64],
    bounds: NDArray[np.int64],
) -> int:
    """Fill a column of `found` with each match's first word, end and entry, and count them."""
    count = 0
    for text in range(len(offsets) - 1):
        first = offsets[text]
        while first < offsets[text + 1]:
            key, entry, after = uint64(0), -1, first + 1
            for word in range(first, min(first + longest, offsets[text + 1])):
                before, key = key, _extended(key, data, starts[word], ends[word], table, is_spaced)
                listed = slots[find_slot(slots, keys, key)]
                if listed >= 0 and key != before:
                    entry, after = listed, word + 1
            found[0, count], found[1, count], found[2, count] = first, after, entry
            count, first = count + (entry >= 0), after
        bounds[text + 1] = count
    return count


class PhraseList:
    def __init__(self, phrases: Sequence[str], language: str) -> None:
        self._is_spaced = language == SPACED
        forms = Forms.split(Corpus(phrases).buffer, language)
        _keys(*self._words(forms), keys := np.zeros(len(phrases), uint64))
        self.index = KeyIndex(keys)
        self._longest = int(np.diff(forms.offsets).max(initial=0)) + SPARE_CUTS

    def find(self, forms: Forms) -> Matches:
        """The longest matches, from the left, that do not overlap."""
        found, bounds = (
            np.empty((3, len(forms.bases)), np.int64),
            np.zeros(len(forms.offsets), np.int64),
        )
        listed = self.index.table, self.index.hashes, self._longest
        count = _match(*self._words(forms), *listed, found, bounds)
        return Matches(Runs(found[0, :count], found[1, :count]), found[2, :count], bounds)

    def _words(self, forms: Forms) -> tuple[Any, Any, Any, Any, Any, bool]:
        """The first arguments of both kernels."""
        bases, table = forms.bases, character_table()
        return bases.data, bases.starts, bases.ends, forms.offsets, table, self._is_spaced
