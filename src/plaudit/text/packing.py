"""A word's hash, a letter at a time or, for plain ASCII words, eight letters at a time.

Letters are packed into an integer, a byte each, and each full integer is stirred before the next
eight letters go in. That is also how they lie in memory, so most English words need no loop, whose
end the processor would fail to predict.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.compiling import inlined

# A stem is a word's first letters, which "disappointed" and "disappointing" share.
STEM_LETTERS = 5
STEM_MASK = uint64((1 << 8 * STEM_LETTERS) - 1)
STIR = uint64(0x9E3779B97F4A7C15)
#: `plain_word` reads this far ahead.
LOOKAHEAD = 17

ONE, EACH_BYTE = uint64(1), 0x0101010101010101
LOW_BITS, HIGH_BITS = uint64(EACH_BYTE), uint64(0x80 * EACH_BYTE)
LOWER_CASE = uint64(0x20 * EACH_BYTE)
# Added to a byte, these carry into its high bit from "a" on, and from just past "z" on.
FROM_A, PAST_Z = uint64((0x80 - ord("a")) * EACH_BYTE), uint64((0x7F - ord("z")) * EACH_BYTE)


@inlined
def pack_letter(packed: np.uint64, position: int, code: int) -> np.uint64:
    if position % 8 == 0:
        packed *= STIR
    letter = uint64(code) if code < 0x80 else uint64(code) * STIR
    return packed ^ letter << uint64(8 * (position % 8))


@inlined
def word_hash(packed: np.uint64) -> Any:
    return np.int64((packed ^ packed >> uint64(29)) * STIR >> uint64(32))


@inlined
def _leading_letters(data: NDArray[np.uint8], at: int) -> tuple[np.uint64, int]:
    """The ASCII letters that start the eight bytes at `at`, in lower case, and their number."""
    packed = uint64(0)
    for position in range(8):  # This compiles to one load.
        packed |= uint64(data[uint64(at) + uint64(position)]) << uint64(8 * position)
    packed |= LOWER_CASE
    others = (~(packed + FROM_A) | packed + PAST_Z | packed) & HIGH_BITS
    before_first_other = (others - ONE) & ~others
    letters = before_first_other & HIGH_BITS
    length = trailing_zeros(np.int64(others)) >> 3  # type: ignore[call-arg]
    return packed & (letters - (letters >> uint64(7))), length


@inlined
def _has_triple(letters: np.uint64) -> bool:
    differences = (letters ^ letters >> uint64(8)) | (letters ^ letters >> uint64(16))
    same = (differences - LOW_BITS) & ~differences & HIGH_BITS
    return bool(same & letters << ONE)


@inlined
def plain_word(data: NDArray[np.uint8], at: int) -> tuple[int, int, int]:
    """The length, hash and stem of the run of ASCII letters at `at`.

    The length is 0 where there is none, or where it is too long or has a letter three times over.
    """
    packed, length = _leading_letters(data, at)
    stem, tripled = packed & STEM_MASK, _has_triple(packed)
    if length == 8:
        rest, rest_length = _leading_letters(data, at + 8)
        seam = packed >> uint64(48) | rest << uint64(16)
        tripled |= _has_triple(rest) | _has_triple(seam) | (rest_length == 8)
        packed = packed * STIR ^ rest if rest_length else packed
        length += rest_length
    return (0 if tripled else length), word_hash(packed), word_hash(stem)
