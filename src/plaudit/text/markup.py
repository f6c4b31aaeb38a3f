"""Seeing through the HTML that scraped reviews carry: entities, and tags such as `<br>`."""

from html.entities import name2codepoint
from string import hexdigits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plaudit.text.compiling import kernel

AMPERSAND, LESS_THAN, GREATER_THAN, SEMICOLON, HASH, SLASH, BLANK = b"&<>;#/ "
# No markup is longer. The bound keeps a flood of `&` or `<` linear.
LONGEST_MARKUP = 12

# Only known tags without attributes count: "<terrible>" and "a <b and c> d" are text.
TAGS = dict.fromkeys(["br", "p", "div", "li", "ul", "ol"], ord("\n")) | dict.fromkeys(
    ["b", "i", "u", "em", "strong", "span"], ord(" ")
)
ENTITIES = {name: code for name, code in name2codepoint.items() if len(name) < 8} | {"apos": 39}

# A name with its opening `&` or `<` fits one integer, a byte for each character.
_MEANINGS = sorted(
    (int.from_bytes((opener + name).encode()), code)
    for opener, names in (("&", ENTITIES), ("<", TAGS))
    for name, code in names.items()
)
_NAMES = np.array([name for name, _ in _MEANINGS])
_CODES = np.array([code for _, code in _MEANINGS])
_DIGITS = np.array([int(c, 16) if c in hexdigits else 16 for c in map(chr, range(256))])


@kernel
def read_markup(data: NDArray[np.uint8], opener: int, at: int, end: int) -> tuple[int, int]:
    """The code point that markup stands for, and the position after it.

    `opener` is the `&` or `<` just before `at`, and is the answer where no markup follows.
    """
    closer = SEMICOLON if opener == AMPERSAND else GREATER_THAN
    close, limit = at, min(end, at + LONGEST_MARKUP)
    while close < limit and data[close] != closer:
        close += 1
    if close == limit:
        return opener, at

    if opener == AMPERSAND and data[at] == HASH:
        base = 16 if data[at + 1] | 32 == 120 else 10
        code = 0
        for position in range(at + (2 if base == 16 else 1), close):
            digit = _DIGITS[data[position]]
            if digit >= base:
                return opener, at
            code = code * base + digit
        return (code, close + 1) if 0 < code <= 0x10FFFF else (opener, at)

    name = opener
    for position in range(at, close):
        byte: Any = np.int64(data[position])
        if opener == LESS_THAN and (byte in (SLASH, BLANK)):
            continue
        if name >> 56:
            return opener, at
        name = name << 8 | (byte | 32 if opener == LESS_THAN else byte)
    low, high = 0, len(_NAMES) - 1
    while low < high:  # np.searchsorted would add a second to the first run's compiling.
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _NAMES[middle] < name else (low, middle)
    return (_CODES[low], close + 1) if _NAMES[low] == name else (opener, at)
