"""The compiled tokeniser.

A token is a folded word in scripts that use spaces, or one character of Chinese or Japanese, one
emoji or one punctuation mark. No word is dropped: stop lists lose "not", "不" and "ない".
"""

from typing import Any

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from plaudit.text.characters import (
    CODE_MASK,
    DIGIT,
    HAN,
    IGNORED,
    KANA,
    KIND_SHIFT,
    LAST_HAN,
    LATIN,
    LINE_BREAK,
    PUNCTUATION,
    SPACE,
    TABLE_SIZE,
    VOICING,
)
from plaudit.text.compiling import inlined, kernel
from plaudit.text.markup import AMPERSAND, BLANK, LESS_THAN, read_markup
from plaudit.text.packing import LOOKAHEAD, STEM_LETTERS, pack_letter, plain_word, word_hash

# The columns of a token. Its span is in bytes from the start of its text.
HASH, STEM, KIND, START, END = range(5)


def token_space(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.uint32]:
    """Room for the tokens of any one of these texts, and for one more."""
    # Never one row: Numba takes that for another layout, and would compile everything again.
    return np.empty((int((ends - starts).max(initial=1)) + 1, 5), uint32)


@inlined
def read_character(
    data: NDArray[np.uint8], at: int, end: int, table: NDArray[np.uint32]
) -> tuple[Any, int]:
    """The table's entry for the character at `at`, and the position after it."""
    # Unsigned indexes spare Numba its check for negative ones.
    code: Any = np.int64(data[uint64(at)])
    if code < 0x80:
        at += 1
        if code == LESS_THAN:
            code, at = read_markup(data, code, at, end)
        while code == AMPERSAND:  # A loop, since scrapers escape twice: `&amp;quot;`.
            code, after = read_markup(data, code, at, end)
            if after == at:
                break
            at = after
    elif code < 0xE0:
        code = (code & 0x1F) << 6 | data[uint64(at + 1)] & 0x3F
        at += 2
    else:
        tail = (data[uint64(at + 1)] & 0x3F) << 6 | data[uint64(at + 2)] & 0x3F
        if code < 0xF0:
            code = (code & 0x0F) << 12 | tail
            at += 3
        else:
            code = (code & 0x07) << 18 | tail << 6 | data[uint64(at + 3)] & 0x3F
            at += 4
    if code < TABLE_SIZE:
        return np.int64(table[uint64(code)]), at
    return (HAN << KIND_SHIFT | code if code <= LAST_HAN else IGNORED << KIND_SHIFT), at


@inlined
def _put(
    tokens: NDArray[np.uint32], index: int, hashed: int, stem: int, kind: int, start: int, end: int
) -> None:
    row = uint64(index)
    tokens[row, HASH], tokens[row, STEM], tokens[row, KIND] = hashed, stem, kind
    tokens[row, START], tokens[row, END] = start, end


@inlined
def _put_plain_words(
    data: NDArray[np.uint8],
    start: int,
    at: int,
    end: int,
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    count: int,
) -> tuple[int, int]:
    """A short cut through ASCII words that end in a space or a mark. Gives the count and place."""
    while at < min(end, len(data) - LOOKAHEAD):
        length, hashed, stem = plain_word(data, at)
        after = data[uint64(at + length)]
        if (length == 0) | (at + length >= end):
            break
        # Branching on the space, rather than adding it, lets the next word start sooner.
        if after == BLANK:
            _put(tokens, count, hashed, stem, LATIN, at - start, at + length - start)
            count, at = count + 1, at + length + 1
            continue
        kind, mark = table[after] >> KIND_SHIFT, table[after] & CODE_MASK
        if (after >= 0x80) | (kind != PUNCTUATION):
            break
        _put(tokens, count, hashed, stem, LATIN, at - start, at + length - start)
        at += length + 1
        _put(tokens, count + 1, mark, mark, kind, at - 1 - start, at - start)
        count, at = count + 2, at + (data[uint64(at)] == BLANK)
    return count, at


@kernel
def tokenise(
    data: NDArray[np.uint8],
    start: int,
    end: int,
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
) -> int:
    """Write the tokens of `data[start:end]` to the first rows of `tokens`, and count them."""
    count, at = 0, start
    while at < end:
        if data[uint64(at)] < 0x80:
            count, at = _put_plain_words(data, start, at, end, table, tokens, count)
            if at >= end:
                break
        first = at
        entry, at = read_character(data, at, end, table)
        kind, code = entry >> KIND_SHIFT, entry & CODE_MASK

        if kind >= DIGIT:
            packed = stem = uint64(0)
            word_kind, word_first, word_end = kind, first, at
            before_last = last = length = 0
            while kind >= DIGIT or kind == IGNORED:
                if kind >= DIGIT:
                    word_kind, word_end = max(word_kind, kind), at
                    # A letter counts twice at most, so "gooood" is "good".
                    if (code ^ last) | (code ^ before_last) or kind == DIGIT:
                        packed = pack_letter(packed, length, code)
                        length += 1
                        stem = packed if length <= STEM_LETTERS else stem
                    before_last, last = last, code
                first, kind = at, SPACE
                if at < end:
                    entry, at = read_character(data, at, end, table)
                    kind, code = entry >> KIND_SHIFT, entry & CODE_MASK
            span = word_first - start, word_end - start
            _put(tokens, count, word_hash(packed), word_hash(stem), word_kind, span[0], span[1])
            count += 1

        if PUNCTUATION <= kind < DIGIT:
            _put(tokens, count, code, code, kind, first - start, at - start)
            count += 1
        elif kind >= VOICING and count:
            previous = uint64(count - 1)
            if kind == LINE_BREAK and tokens[previous, KIND] != PUNCTUATION:
                _put(tokens, count, code, code, PUNCTUATION, first - start, at - start)
                count += 1
            elif kind == VOICING and tokens[previous, KIND] == KANA:
                tokens[previous, HASH] |= code
                tokens[previous, STEM] |= code
                tokens[previous, END] = at - start
    return count
