"""The lexicon with negation, degree words and contrast."""

from enum import IntEnum
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from plaudit.models.phrases import Runs
from plaudit.models.unsupervised.lexicon import Lexicon
from plaudit.models.unsupervised.lists import OpinionWords
from plaudit.models.unsupervised.matching import find_listed
from plaudit.text.clauses import Cuts, unit_of
from plaudit.text.roles import Role, word_roles
from plaudit.text.wordlists import word_lists
from plaudit.text.words import Words

NEGATION_REACH, DEGREE_REACH = 4, 2
# "Not good" is as bad as "bad", but "not bad" is less than "good".
DENIED_PRAISE, DENIED_COMPLAINT = -1.0, -0.6
# "Doesn't fit": a denial with no opinion word to deny is most often a complaint.
BARE_DENIAL = -0.6
STRONGER, WEAKER = 1.5, 0.6
BEFORE_CONTRAST, AFTER_CONTRAST = 0.5, 1.5


class Kind(IntEnum):
    """What a listed word or phrase does. Those after the first two are lists in `rules.txt`."""

    POSITIVE = 0
    NEGATIVE = 1
    DENIES_NEXT = 2
    DENIES_PREVIOUS = 3
    STRONGER = 4
    WEAKER = 5
    CONCEDES = 6
    INERT = 7


@lru_cache(maxsize=16)
def _entries(language: str, listed: OpinionWords) -> tuple[tuple[str, ...], NDArray[np.int64]]:
    """Every word and phrase to look for, and its kind. The first kind found for one holds."""
    grammar = dict(word_lists(language, "rules"))
    prefixes = grammar.pop("denying_prefix", [])
    groups = [
        *((Kind[name.upper()], words) for name, words in grammar.items()),
        (Kind.DENIES_NEXT, word_lists(language, "roles").get("negator", [])),
        (Kind.POSITIVE, listed.positive),
        (Kind.NEGATIVE, listed.negative),
        (Kind.NEGATIVE, [prefix + word for prefix in prefixes for word in listed.positive]),
        (Kind.POSITIVE, [prefix + word for prefix in prefixes for word in listed.negative]),
    ]
    entries, kinds = zip(*((word, kind) for kind, words in groups for word in words), strict=True)
    return entries, np.array(kinds)


def find_kinds(words: Words, listed: OpinionWords) -> tuple[Runs, NDArray[np.int64]]:
    entries, kinds = _entries(words.language, listed)
    runs, found = find_listed(words, entries)
    return runs, kinds[found]


def _reached(
    runs: Runs,
    clauses: NDArray[np.int64],
    modifiers: NDArray[np.bool_],
    opinions: NDArray[np.int64],
    reach: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The modifiers that reach an opinion in their clause, and those opinions.

    A negative `reach` looks back.
    """
    sources = np.flatnonzero(modifiers) if len(opinions) else opinions
    targets = opinions.take(np.searchsorted(opinions, sources) - (reach < 0), mode="clip")
    left, right = (sources, targets) if reach > 0 else (targets, sources)
    gaps = runs.firsts[right] - runs.ends[left]
    reaches = (gaps >= 0) & (gaps < abs(reach)) & (clauses[sources] == clauses[targets])
    return sources[reaches], targets[reaches]


def _emphasis(
    runs: Runs, kinds: NDArray[np.int64], roles: NDArray[np.uint16], cuts: Cuts
) -> NDArray[np.float64]:
    """What follows a sentence's last "but" counts for more, and what is conceded for less."""
    conceding = kinds == Kind.CONCEDES
    contrasts = roles & Role.CONTRAST.value != 0
    contrasts[runs.ends[conceding] - 1] = False
    contrasts = np.flatnonzero(contrasts)
    last_contrast = np.full(len(cuts.sentences), -1)
    np.maximum.at(last_contrast, unit_of(cuts.sentences, contrasts), contrasts)
    turn = last_contrast[unit_of(cuts.sentences, runs.firsts)]
    emphasis = np.select([turn < 0, runs.firsts < turn], [1, BEFORE_CONTRAST], AFTER_CONTRAST)

    sentences = unit_of(cuts.sentences, runs.ends[conceding] - 1)
    followers = runs.ends[conceding][runs.ends[conceding] < cuts.sentences[sentences + 1]]
    conceded = np.isin(unit_of(cuts.clauses, runs.firsts), unit_of(cuts.clauses, followers))
    return np.where(conceded, BEFORE_CONTRAST, emphasis)


def apply_rules(words: Words, listed: OpinionWords) -> tuple[Runs, NDArray[np.float64]]:
    runs, kinds = find_kinds(words, listed)
    roles = word_roles(words)
    cuts = Cuts.find(words, roles)
    clauses, opinions = unit_of(cuts.clauses, runs.firsts), np.flatnonzero(kinds <= Kind.NEGATIVE)
    weights = np.select([kinds == Kind.POSITIVE, kinds == Kind.NEGATIVE], [1.0, -1.0])
    firsts, ends = runs.firsts.copy(), runs.ends.copy()

    denials = np.zeros(len(kinds), np.int64)
    for kind, direction in ((Kind.DENIES_NEXT, 1), (Kind.DENIES_PREVIOUS, -1)):
        denying = kinds == kind
        sources, targets = _reached(runs, clauses, denying, opinions, direction * NEGATION_REACH)
        weights[denying] = BARE_DENIAL
        weights[sources] = 0
        np.add.at(denials, targets, 1)
        np.minimum.at(firsts, targets, runs.firsts[sources])
        np.maximum.at(ends, targets, runs.ends[sources])
    denied = denials % 2 == 1
    weights[denied] *= np.where(weights[denied] > 0, DENIED_PRAISE, DENIED_COMPLAINT)

    for kind, factor in ((Kind.STRONGER, STRONGER), (Kind.WEAKER, WEAKER)):
        sources, targets = _reached(runs, clauses, kinds == kind, opinions, DEGREE_REACH)
        # "Not very good" is milder than "not good", and "很不好" is harsher.
        under_denial = firsts[targets] < runs.firsts[sources]
        weights[targets] *= np.where(under_denial, WEAKER, factor)
        np.minimum.at(firsts, targets, runs.firsts[sources])

    weights *= _emphasis(runs, kinds, roles, cuts)
    counted = weights != 0
    return Runs(firsts[counted], ends[counted]), weights[counted]


class Rules(Lexicon):
    """Adds up opinion words, after negation, degree words and contrast have changed them."""

    name: ClassVar[str] = "rules"
    _weigh: ClassVar = staticmethod(apply_rules)
