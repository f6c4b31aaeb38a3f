"""Which language a review is in: English, Chinese, Japanese, or one that plaudit does not know.

Scripts settle most of it. Words in Latin letters are weighed by a table of evidence for English,
which `training/languages.py` builds.
"""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import (
    CODE_MASK,
    HAN,
    KANA,
    LATIN,
    OTHER_LETTER,
    UNSPACED,
    character_table,
)
from plaudit.text.compiling import inlined, kernel
from plaudit.text.threads import map_shares
from plaudit.text.tokens import END, HASH, KIND, START, read_character, token_space, tokenise

NO_LETTERS, ENGLISH, CHINESE, JAPANESE, OTHER = range(5)
LANGUAGE_NAMES = pl.Series("language", [None, "en", "zh", "ja", "other"], pl.String)

EVIDENCE_PATH = Path(__file__).with_name("english_evidence.npy")
EVIDENCE_BITS = 18
#: The hash and the summed evidence of common words, which spares a loop over their letters.
COMMON_PATH = Path(__file__).with_name("english_words.npy")
COMMON_SLOTS = 1 << 13
STEPS_PER_NAT = 24
LETTERS_WEIGHED = 16
SLOTS_PER_WORD = 2 * LETTERS_WEIGHED + 3

# One odd word, a brand or a typo, must not be enough to leave a review unscored.
BENEFIT_OF_DOUBT = 1.5 * STEPS_PER_NAT
PLAINLY_ENGLISH_WORD = 2 * STEPS_PER_NAT
# A glance at the middle of a review settles it where it finds this much.
GLANCE_BYTES = 48
SURE_EVIDENCE, SURE_KANA, SURE_HAN = 14 * STEPS_PER_NAT, 4, 14


@cache
def _tables() -> tuple[NDArray[np.uint32], NDArray[np.int8], NDArray[np.int64]]:
    return character_table(), np.load(EVIDENCE_PATH), np.load(COMMON_PATH)


@inlined
def _slot(feature: int) -> int:
    return (feature * 0x9E3779B1 & 0xFFFFFFFF) >> (32 - EVIDENCE_BITS)


@inlined
def word_slots(
    data: NDArray[np.uint8],
    start: int,
    token: NDArray[np.uint32],
    table: NDArray[np.uint32],
    slots: NDArray[np.uint32],
) -> int:
    """Write the slots of a word, and of its letters in twos and threes, and count them."""
    slots[0] = _slot(token[HASH])
    count, recent = 1, 0
    at, end = start + token[START], start + token[END]
    while True:
        letter = 0  # Nothing marks each end of the word.
        last = at >= end or count > 2 * LETTERS_WEIGHED
        if not last:
            entry, at = read_character(data, at, end, table)
            letter = entry & CODE_MASK & 0x3FF
        recent = (recent << 10 | letter) & 0x3FFFFFFF
        slots[uint64(count)] = _slot(recent)
        slots[uint64(count + 1)] = _slot(recent & 0xFFFFF | 1 << 30)
        count += 2
        if last:
            return count


@inlined
def _weigh(
    data: NDArray[np.uint8],
    start: int,
    tokens: NDArray[np.uint32],
    table: NDArray[np.uint32],
    evidence_table: NDArray[np.int8],
    common: NDArray[np.int64],
    slots: NDArray[np.uint32],
) -> tuple[int, bool]:
    """The language of some tokens, and whether more of the text could not change it."""
    han = kana = latin = plainly_english = evidence = 0
    foreign = 0.0
    for token in tokens:
        kind = token[KIND]
        han += kind == HAN
        kana += kind == KANA
        if kind == LATIN:
            slot = uint64(token[HASH] % COMMON_SLOTS)
            word_evidence = common[slot, 1]
            if common[slot, 0] != token[HASH]:
                word_evidence = 0
                for index in range(word_slots(data, start, token, table, slots)):
                    word_evidence += evidence_table[slots[uint64(index)]]
            latin += 1
            plainly_english += word_evidence > PLAINLY_ENGLISH_WORD
            evidence += word_evidence
        elif kind == UNSPACED:
            foreign += 0.5
        elif kind == OTHER_LETTER and token[END] - token[START] > 2:  # A lone ω or Д is a face.
            foreign += 3

    # Every language borrows names in Latin letters, so those count for little.
    english = 0.0
    if evidence + BENEFIT_OF_DOUBT >= 0:
        english = latin / 4 + plainly_english
    else:
        foreign += latin / 3
    if foreign > english + han + kana:
        return OTHER, False
    if english > 2 * (han + kana):
        return ENGLISH, evidence > SURE_EVIDENCE
    if 10 * kana > han:
        return JAPANESE, kana >= SURE_KANA
    return (CHINESE if han else NO_LETTERS), han >= SURE_HAN


@inlined
def _character_start(data: NDArray[np.uint8], at: int) -> int:
    while data[at] & 0xC0 == 0x80:
        at -= 1
    return at


@kernel
def _detect(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    evidence_table: NDArray[np.int8],
    common: NDArray[np.int64],
    tokens: NDArray[np.uint32],
    slots: NDArray[np.uint32],
    languages: NDArray[np.uint8],
) -> None:
    for row in range(len(starts)):
        length = ends[row] - starts[row]
        window = GLANCE_BYTES + length // 32
        while True:
            start, end = starts[row], ends[row]
            margin = (length - window) // 2
            if margin > 0:
                start = _character_start(data, start + margin)
                end = _character_start(data, end - margin)
            found = tokens[: tokenise(data, start, end, table, tokens)]
            languages[row], sure = _weigh(data, start, found, table, evidence_table, common, slots)
            if sure or margin <= 0:
                break
            window *= 3


def language_codes(texts: TextBuffer) -> NDArray[np.uint8]:
    """Each text's language, as a position in `LANGUAGE_NAMES`."""
    languages = np.empty(len(texts), np.uint8)

    def detect(rows: slice) -> None:
        starts, ends = texts.starts[rows], texts.ends[rows]
        room = token_space(starts, ends), np.empty(SLOTS_PER_WORD, np.uint32)
        _detect(texts.data, starts, ends, *_tables(), *room, languages[rows])

    map_shares(detect, texts)
    return languages


def detect_languages(texts: pl.Series) -> pl.Series:
    """`en`, `zh`, `ja`, `other`, or null for a text with no letters."""
    return LANGUAGE_NAMES[language_codes(TextBuffer.from_series(texts))]
