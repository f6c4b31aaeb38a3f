"""What each opinion word weighs, once negation, degree words and contrast have changed it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.models.unsupervised.matching import Forms, Matches, PhraseList
from plaudit.text.compiling import inlined, kernel
from plaudit.text.words import Part

NEGATION_REACH, DEGREE_REACH = 4, 2
# "Not good" is as bad as "bad", but "not bad" is less than "good".
DENIED_PRAISE, DENIED_COMPLAINT = -1.0, -0.6
# "Doesn't fit": a denial with no opinion word to deny is most often a complaint.
BARE_DENIAL = -0.6
STRONGER, WEAKER = 1.5, 0.6
BEFORE_CONTRAST, AFTER_CONTRAST = 0.5, 1.5


class Kind(IntEnum):
    """Bits for what a listed word or phrase does."""

    POSITIVE = 1 << 0
    NEGATIVE = 1 << 1
    # These are lists in `rules.txt`.
    DENIES_NEXT = 1 << 2
    DENIES_PREVIOUS = 1 << 3
    STRONGER = 1 << 4
    WEAKER = 1 << 5
    CONCEDES = 1 << 6
    INERT = 1 << 7
    # These are lists in `roles.txt`. A word may be in them and be one of the above too.
    STOP = 1 << 8
    PAUSE = 1 << 9
    CONTRAST = 1 << 10
    CONTRAST_AS_CONJUNCTION = 1 << 11


OPINION = Kind.POSITIVE | Kind.NEGATIVE
DENIAL = Kind.DENIES_NEXT | Kind.DENIES_PREVIOUS
DEGREE = Kind.STRONGER | Kind.WEAKER
CLAUSE_END = Kind.STOP | Kind.PAUSE | Kind.CONTRAST
BREAKS = CLAUSE_END | Kind.CONTRAST_AS_CONJUNCTION

Groups = Sequence[tuple[Kind, Sequence[str]]]
Numbers = NDArray[np.int64]


@inlined
def _weigh_opinion(
    at: int, kinds: Numbers, firsts: Numbers, ends: Numbers, weights: NDArray[np.float64]
) -> None:
    """Apply the words around an opinion, within its clause. Its run grows to include them."""
    first, end, denials, degree = firsts[at], ends[at], 0, 1.0
    for other in range(at - 1, -1, -1):
        gap = first - ends[other]
        if kinds[other] & (OPINION | CLAUSE_END) or gap >= NEGATION_REACH:
            break
        if kinds[other] & Kind.DENIES_NEXT:
            denials, weights[other], firsts[at] = denials + 1, 0, firsts[other]
            # "Not very good" is milder than "not good", and "很不好" is harsher.
            degree = 1.0 if degree == 1 else WEAKER
        elif kinds[other] & DEGREE and gap < DEGREE_REACH:
            degree, firsts[at] = STRONGER if kinds[other] & Kind.STRONGER else WEAKER, firsts[other]
    for other in range(at + 1, len(kinds)):
        if kinds[other] & (OPINION | CLAUSE_END) or firsts[other] - end >= NEGATION_REACH:
            break
        if kinds[other] & Kind.DENIES_PREVIOUS:
            denials, weights[other], ends[at] = denials + 1, 0, ends[other]
    if kinds[at] & Kind.POSITIVE:
        weights[at] = degree * (DENIED_PRAISE if denials % 2 else 1)
    else:
        weights[at] = -degree * (DENIED_COMPLAINT if denials % 2 else 1)


@inlined
def _weigh_sentence(kinds: Numbers, weights: NDArray[np.float64]) -> float:
    """What follows the last "but" counts for more, and a conceded clause for less."""
    turn, is_conceded, total = -1, False, 0.0
    for at, kind in enumerate(kinds):
        if kind & Kind.CONTRAST and not kind & Kind.CONCEDES:
            turn = at
    for at, kind in enumerate(kinds):
        is_conceded = is_conceded and not kind & CLAUSE_END
        if is_conceded or at < turn:
            weights[at] *= BEFORE_CONTRAST
        elif turn >= 0:
            weights[at] *= AFTER_CONTRAST
        is_conceded = is_conceded or kind & Kind.CONCEDES != 0
        total += weights[at]
    return total


@kernel
def _weigh(
    kinds: Numbers,
    firsts: Numbers,
    ends: Numbers,
    bounds: Numbers,
    parts: NDArray[np.uint8],
    weights: NDArray[np.float64],
    totals: NDArray[np.float64],
) -> None:
    for at, kind in enumerate(kinds):
        if kind & Kind.CONTRAST_AS_CONJUNCTION and parts[firsts[at]] == Part.CONJUNCTION:
            kinds[at] = kind | Kind.CONTRAST
        weights[at] = BARE_DENIAL if kind & DENIAL else 0
    for text in range(len(totals)):
        own = slice(bounds[text], bounds[text + 1])
        for at, kind in enumerate(kinds[own]):
            if kind & OPINION:
                _weigh_opinion(at, kinds[own], firsts[own], ends[own], weights[own])
        begin, totals[text] = own.start, 0
        for at in range(own.start, own.stop):
            if kinds[at] & Kind.STOP or at == own.stop - 1:
                totals[text] += _weigh_sentence(kinds[begin : at + 1], weights[begin : at + 1])
                begin = at + 1


class Weighed(NamedTuple):
    matches: Matches
    weights: NDArray[np.float64]
    #: The sum for each text.
    totals: NDArray[np.float64]


class Glossary:
    """Words and phrases of one language, and their kinds. A word has the first that lists it."""

    def __init__(self, groups: Groups, language: str) -> None:
        self._phrases = PhraseList([word for _, words in groups for word in words], language)
        self._kinds = np.array([kind for kind, words in groups for _ in words], np.int64)
        index = self._phrases.index
        np.bitwise_or.at(self._kinds, index.rows(index.hashes), self._kinds & BREAKS)

    def find(self, forms: Forms) -> tuple[Matches, Numbers]:
        """The matches, and the kinds of each."""
        matches = self._phrases.find(forms)
        return matches, self._kinds[matches.entries]

    def weigh(self, forms: Forms) -> Weighed:
        matches, kinds = self.find(forms)
        weights, totals = np.empty(len(kinds)), np.empty(len(forms.origins))
        _weigh(kinds, *matches.runs, matches.bounds, forms.parts, weights, totals)
        return Weighed(matches, weights, totals)
