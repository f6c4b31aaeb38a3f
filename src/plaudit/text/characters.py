"""What each character is, and what it folds to.

The table is shipped rather than taken from `unicodedata`, so that a saved model sees the same
tokens under every version of Python. `training/characters.py` builds it.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).with_name("characters.npy")
TABLE_SIZE = 0x20000
LAST_HAN = 0x3FFFF

# An entry is `kind << KIND_SHIFT | folded code point`.
KIND_SHIFT = 24
CODE_MASK = (1 << KIND_SHIFT) - 1
# A voiced kana is its plain form with one of these bits, however it was typed: ガ, ｶﾞ or カ + ゙.
VOICED, HALF_VOICED = 1 << 21, 1 << 22

# The order matters: the tokeniser compares kinds, and a word takes the highest of its characters.
SPACE = 0
IGNORED = 1  # Apostrophes, joiners, skin tones: dropped without ending a word.
VOICING = 2
LINE_BREAK = 3
# Each of these is a token by itself.
PUNCTUATION = 4
SYMBOL = 5
HAN = 6
KANA = 7
UNSPACED = 8  # Thai and the other scripts that put no space between words.
# Runs of these are words.
DIGIT = 9
LATIN = 10
OTHER_LETTER = 11


@cache
def character_table() -> NDArray[np.uint32]:
    return np.load(TABLE_PATH)
