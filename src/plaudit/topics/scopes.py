"""The stretches of text around each mention that tell how it is judged, and that can be quoted."""

from typing import NamedTuple

import numpy as np

from plaudit.text.clauses import Positions, enclosing, unit_of
from plaudit.text.words import Part
from plaudit.topics.mentions import Mentions
from plaudit.topics.phrases import Phrases
from plaudit.topics.tagging import Parsed

Runs = tuple[Positions, Positions]

# How many words a scope may reach on each side of a term and its phrase.
NEAR_WORDS, FAR_WORDS = 4, 24
SHORT_GAP = 3


class Scopes(NamedTuple):
    """From the narrowest to the widest."""

    core: Runs  # The term and its phrase.
    near: Runs
    clause: Runs
    passage: Runs  # With the clauses beside it that have no term of their own.
    side: Runs  # The sentence, up to any "but".
    sentence: Runs


def find_scopes(parsed: Parsed, mentions: Mentions, phrases: Phrases) -> Scopes:
    is_said = phrases.ends > phrases.firsts
    firsts, ends = (
        np.minimum(mentions.firsts, phrases.firsts),
        np.maximum(mentions.ends, phrases.ends),
    )

    def within(runs: Runs, words: int) -> Runs:
        return np.maximum(runs[0], firsts - words), np.minimum(runs[1], ends + words)

    # "Great screen awful battery" is two clauses, with or without a comma.
    are_apart = is_said[:-1] & is_said[1:] & (ends[:-1] <= firsts[1:])
    are_apart &= unit_of(parsed.cuts.clauses, firsts[:-1]) == unit_of(
        parsed.cuts.clauses, firsts[1:]
    )
    between = _partings(parsed, ends[:-1][are_apart], firsts[1:][are_apart])
    cuts = np.sort(np.concatenate([parsed.cuts.clauses, between]), kind="stable")
    clause, side = enclosing(cuts, firsts, ends), enclosing(parsed.cuts.sides, firsts, ends)

    previous_ends = np.append(-1, clause[1])[np.searchsorted(clause[1], clause[0], "right")]
    next_firsts = np.append(clause[0], len(parsed.words))[np.searchsorted(clause[0], clause[1])]
    passage = (
        np.where(previous_ends > side[0], clause[0], side[0]),
        np.minimum(side[1], next_firsts),
    )
    sentence = enclosing(parsed.cuts.sentences, firsts, ends)
    wide = (within(runs, FAR_WORDS) for runs in (clause, passage, side, sentence))
    return Scopes((firsts, ends), within(clause, NEAR_WORDS), *wide)


def _partings(parsed: Parsed, ends: Positions, firsts: Positions) -> Positions:
    """Where to cut between one opinion's end and the next one's first word."""
    conjunctions = np.append(-1, np.flatnonzero(parsed.words.parts == Part.CONJUNCTION))
    last_conjunction = conjunctions[np.searchsorted(conjunctions, firsts) - 1]
    return np.where(
        last_conjunction >= ends, last_conjunction, np.maximum(ends, firsts - SHORT_GAP)
    )
