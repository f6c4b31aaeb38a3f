"""What the small words of a sentence do, from each language's `roles.txt`."""

import unicodedata
from enum import IntEnum
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.wordlists import word_lists
from plaudit.text.words import Part, Words


class Role(IntEnum):
    """Bits: a word may have several."""

    STOP = 1 << 0  # Ends a sentence.
    PAUSE = 1 << 1  # Ends a clause.
    CONTRAST = 1 << 2  # Stands between clauses that are likely to disagree.
    CONTRAST_AS_CONJUNCTION = 1 << 3  # The same, but only where it is tagged as a conjunction.
    NEGATOR = 1 << 4  # Comes before what it denies.
    ENDING = 1 << 5  # Comes after a word, and denies or changes it.
    LINK = 1 << 6  # Stands between a thing and what is said of it, and adds nothing.
    DEGREE = 1 << 7  # Says how much, which does not change what is said.
    QUALIFIER = 1 << 8  # Says how much, and does change it: "too small".
    ATTRIBUTIVE = 1 << 9  # Stands between what is said and the thing that follows.
    DEMONSTRATIVE = 1 << 10  # Points at the product itself: "this kettle".
    WISH = 1 << 11  # Marks a clause as hoped for, supposed or hearsay.
    PLAIN = 1 << 12  # An adjective or verb that judges nothing: "the latest update".
    SUBJECT = 1 << 13  # A particle that marks what is spoken of, so a comma after it ends nothing.
    PREPOSITION = 1 << 14  # Makes the noun after it a place or a time.
    POSTPOSITION = 1 << 15  # Does so to the noun before it.


@cache
def _listed_roles(language: str) -> dict[str, int]:
    roles = {"\n": Role.STOP.value, "\r\n": Role.STOP.value, " ": Role.PAUSE.value}
    for name, listed in word_lists(language, "roles").items():
        for word in listed:
            form = unicodedata.normalize("NFKC", word)
            roles[form] = roles.get(form, 0) | Role[name.upper()]
    return roles


def word_roles(words: Words) -> NDArray[np.uint16]:
    listed, form = _listed_roles(words.language), pl.col("form")
    # A run of marks, such as "!!" or "。)", does what its first one does.
    mark = pl.when(form.str.contains(r"^[^\p{L}\p{N}]+$")).then(form.str.head(1)).otherwise(form)
    by_type = words.vocabulary.select(
        mark.replace_strict(listed, default=0, return_dtype=pl.UInt16)
    )
    roles = by_type.to_series().to_numpy()[words.types]

    doubtful = np.flatnonzero(roles & Role.CONTRAST_AS_CONJUNCTION.value)
    roles[doubtful[words.parts[doubtful] == Part.CONJUNCTION]] |= Role.CONTRAST.value

    commas = np.flatnonzero((roles[:-1] & Role.SUBJECT.value != 0) & (roles[1:] == Role.PAUSE)) + 1
    commas = commas[(words.parts[commas - 1] == Part.PARTICLE) & ~np.isin(commas, words.offsets)]
    roles[commas] = Role.LINK | Role.DEGREE
    return roles
