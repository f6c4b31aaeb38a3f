"""Sentences, and the clauses within them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from plaudit.text.roles import Role
from plaudit.text.words import Words

Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Cuts:
    """The numbers of the words that begin each unit, and last the number of words."""

    sentences: Positions
    sides: Positions  # What lies on either side of a "but".
    clauses: Positions

    @classmethod
    def find(cls, words: Words, roles: NDArray[np.uint16]) -> Self:
        begins = np.zeros(len(words) + 1, np.bool_)
        begins[words.offsets] = True
        begins[1:] |= roles & Role.STOP.value != 0
        sentences = np.flatnonzero(begins)
        # The word of contrast leads the second side in one language and ends the first in another,
        # so it is left to neither.
        contrasts = np.flatnonzero(roles & Role.CONTRAST.value)
        begins[contrasts] = begins[contrasts + 1] = True
        sides = np.flatnonzero(begins)
        begins[1:] |= roles & Role.PAUSE.value != 0
        return cls(sentences, sides, np.flatnonzero(begins))


def unit_of(cuts: Positions, words: Positions) -> Positions:
    """The number of the unit that each word is in."""
    return np.searchsorted(cuts, words, "right") - 1


def enclosing(cuts: Positions, firsts: Positions, ends: Positions) -> tuple[Positions, Positions]:
    """The least run of whole units that holds each run of words."""
    return cuts[unit_of(cuts, firsts)], cuts[np.searchsorted(cuts, ends)]
