"""The stretches of text around each mention that tell how it is judged, and that can be quoted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.text.clauses import Positions, enclosing, unit_of
from plaudit.text.words import Part
from plaudit.topics.mentions import Mentions
from plaudit.topics.parsing import Parsed
from plaudit.topics.phrases import Phrases

# For each mention, a first word and the word after the last.
Runs = tuple[Positions, Positions]

# How many words a scope may reach on each side of a term and its phrase.
NEAR_WORDS, FAR_WORDS = 4, 24
# With no conjunction between two opinions, so many words before the second belong to it.
LEADING_WORDS = 3


class Scopes(NamedTuple):
    """From the narrowest to the widest."""

    core: Runs  # The term and its phrase.
    near: Runs
    piece: Runs  # The clause, short of any other term that has a phrase of its own.
    clause: Runs
    passage: Runs  # With the clauses beside it that have no term.
    side: Runs  # The sentence, up to any "but".
    sentence: Runs


def find_scopes(parsed: Parsed, mentions: Mentions, phrases: Phrases) -> Scopes:
    firsts = np.minimum(mentions.firsts, phrases.firsts)
    ends = np.maximum(mentions.ends, phrases.ends)
    units = parsed.cuts.clauses, parsed.cuts.sides, parsed.cuts.sentences
    clause, side, sentence = (enclosing(cuts, firsts, ends) for cuts in units)

    # "Great screen awful battery" holds two opinions, with or without a comma.
    has_phrase = phrases.ends > phrases.firsts
    are_apart = has_phrase[:-1] & has_phrase[1:] & (ends[:-1] <= firsts[1:])
    are_apart &= clause[0][:-1] == clause[0][1:]
    partings = _partings(parsed, ends[:-1][are_apart], firsts[1:][are_apart])
    piece = enclosing(
        np.sort(np.append(parsed.cuts.clauses, partings), kind="stable"), firsts, ends
    )

    previous_ends = np.append(-1, clause[1])[unit_of(clause[1], clause[0]) + 1]
    next_firsts = np.append(clause[0], len(parsed.words))[np.searchsorted(clause[0], clause[1])]
    passage = (
        np.where(previous_ends > side[0], clause[0], side[0]),
        np.minimum(side[1], next_firsts),
    )

    def within(runs: Runs, words: int) -> Runs:
        return np.maximum(runs[0], firsts - words), np.minimum(runs[1], ends + words)

    wide = (within(runs, FAR_WORDS) for runs in (piece, clause, passage, side, sentence))
    return Scopes((firsts, ends), within(piece, NEAR_WORDS), *wide)


def _partings(parsed: Parsed, ends: Positions, firsts: Positions) -> Positions:
    """Where to cut between one opinion's end and the next one's first word."""
    conjunctions = np.append(-1, np.flatnonzero(parsed.words.parts == Part.CONJUNCTION))
    last = conjunctions[np.searchsorted(conjunctions, firsts) - 1]
    return np.where(last >= ends, last, np.maximum(ends, firsts - LEADING_WORDS))


def holds_any(runs: Runs, words: Positions) -> NDArray[np.bool_]:
    """Whether each run holds one of these words, which are in order."""
    return np.append(words, np.iinfo(np.int64).max)[np.searchsorted(words, runs[0])] < runs[1]
