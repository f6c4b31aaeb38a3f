"""What is said of each term, in a few words: "too small", "dies quickly", "not working"."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.clauses import Positions, enclosing
from plaudit.text.compiling import inlined, kernel
from plaudit.text.matching import joined
from plaudit.text.roles import Role
from plaudit.text.wordlists import replacements
from plaudit.text.words import Part, cuts_inflections, words_in
from plaudit.topics.mentions import Mentions
from plaudit.topics.parsing import Parsed

# Plain integers, which kernels read as constants.
NEGATOR, ENDING, LINK, DEGREE, QUALIFIER, ATTRIBUTIVE = (
    Role[name].value for name in ("NEGATOR", "ENDING", "LINK", "DEGREE", "QUALIFIER", "ATTRIBUTIVE")
)
VERB, ADJECTIVE, ADVERB = Part.VERB.value, Part.ADJECTIVE.value, Part.ADVERB.value
MOST_WORDS = 6
# How many words are searched for what is said of a term, and for what changes that.
FURTHEST, FURTHEST_ENDING, FURTHEST_NEGATOR = 7, 5, 4


class Phrases(NamedTuple):
    """Each mention's phrase, as a run of words. It is empty where nothing is said."""

    firsts: Positions
    ends: Positions


@inlined
def _with_endings(roles: NDArray[np.uint16], end: int, limit: int) -> int:
    """Take in what denies or changes a word from behind, as Japanese does."""
    for word in range(end, min(limit, end + FURTHEST_ENDING)):
        if roles[word] & ENDING:
            end = word + 1
        elif not roles[word] & LINK:
            break
    return end


@inlined
def _with_negator(roles: NDArray[np.uint16], first: int, limit: int) -> int:
    for word in range(first - 1, max(limit, first - FURTHEST_NEGATOR) - 1, -1):
        if roles[word] & (NEGATOR | QUALIFIER):
            first = word
        elif not roles[word] & DEGREE:
            break
    return first


@inlined
def _predicate(
    roles: NDArray[np.uint16],
    parts: NDArray[np.uint8],
    leanings: NDArray[np.int8],
    at: int,
    limit: int,
) -> tuple[int, int, bool]:
    """The first word and the end of what follows a term, and whether it has an adjective."""
    first, end, is_telling = -1, at, False
    for word in range(at, min(limit, at + FURTHEST)):
        role, part = roles[word], parts[word]
        if role & (NEGATOR | QUALIFIER) or (role == 0 and part in (VERB, ADJECTIVE, ADVERB)):
            first = word if first < 0 else first
            is_telling |= role & NEGATOR != 0 or (end > at and part == ADVERB)
            if not role & (NEGATOR | QUALIFIER) or role & ENDING:
                end = _with_endings(roles, word + 1, limit)
                is_telling |= abs(leanings[word]) > 1 or end > word + 1
                if part == ADJECTIVE:
                    return first, end, True
        elif not role & (LINK | DEGREE):
            break
    return (first, end, False) if is_telling and end > at else (at, at, False)


@kernel
def _find(
    roles: NDArray[np.uint16],
    parts: NDArray[np.uint8],
    leanings: NDArray[np.int8],
    mentions: tuple,
    firsts: Positions,
    ends: Positions,
) -> None:
    term_firsts, term_ends, is_statement, lowest, highest = mentions
    for mention in range(len(firsts)):
        term_first, term_end = term_firsts[mention], term_ends[mention]
        if is_statement[mention]:
            firsts[mention] = _with_negator(roles, term_first, lowest[mention])
            ends[mention] = _with_endings(roles, term_end, highest[mention])
            continue
        first, end, has_adjective = _predicate(roles, parts, leanings, term_end, highest[mention])
        # A telling word just before the term wins, unless a verb links it to an adjective after it.
        word, limit = term_first - 1, max(lowest[mention], ends[mention - 1] if mention else 0)
        word -= word > limit and roles[word] & ATTRIBUTIVE != 0
        if word >= limit and not (has_adjective and roles[term_end] & (LINK | DEGREE)):
            is_telling = abs(leanings[word]) > (parts[word] == VERB)
            describes = roles[word] & ~ATTRIBUTIVE == 0 and parts[word] in (ADJECTIVE, VERB)
            if describes and (is_telling or (parts[word] == ADJECTIVE and first == end)):
                first, end = _with_negator(roles, word, limit), word + 1
        firsts[mention], ends[mention] = first, end


def find_phrases(parsed: Parsed, mentions: Mentions) -> Phrases:
    """A phrase lies in its term's clause, and takes in no other term."""
    lowest, highest = enclosing(parsed.cuts.clauses, mentions.firsts, mentions.ends)
    lowest[1:] = np.maximum(lowest[1:], mentions.ends[:-1])
    highest[:-1] = np.minimum(
        highest[:-1], np.where(mentions.is_statement, highest, mentions.firsts)[1:]
    )
    phrases = Phrases(*np.empty((2, len(lowest)), np.int64))
    described = (*mentions[:3], lowest, highest)
    _find(parsed.roles, parsed.words.parts, parsed.leanings(), described, *phrases)
    return phrases


def _without_loose_ends(parsed: Parsed, phrases: Phrases) -> Phrases:
    """Where endings are words, a statement may hold some that change nothing: 壊れ|まし|た."""
    if not cuts_inflections(parsed.words.language):
        return phrases
    (firsts, ends), parts = phrases, np.append(parsed.words.parts, 0)
    is_loose = (parts == Part.AUXILIARY) | (parts == Part.PARTICLE) | (parts == Part.CONJUNCTION)
    is_loose[:-1] &= parsed.roles & ENDING == 0
    for _ in range(FURTHEST_ENDING):
        ends = ends - (is_loose[ends - 1] & (ends - firsts > 1))
    return Phrases(firsts + (is_loose[firsts] & (ends - firsts > 1)), ends)


def spell_phrases(parsed: Parsed, phrases: Phrases, is_wanted: NDArray[np.bool_]) -> pl.Series:
    """Folded, without the words of degree, and with the last word in its dictionary form."""
    words, phrases = parsed.words, _without_loose_ends(parsed, phrases)
    lengths = phrases.ends - phrases.firsts
    said = np.flatnonzero(is_wanted & (lengths > 0) & (lengths <= MOST_WORDS))
    inside, bounds = words_in(phrases.firsts[said], phrases.ends[said])
    is_last = np.zeros(len(inside), np.bool_)
    is_last[bounds[1:] - 1] = True

    vocabulary = words.vocabulary
    pieces = pl.concat([vocabulary["form"], vocabulary["base"], pl.Series([""])])
    pieces = (pieces + " ").zip_with(pieces.str.contains("[ -ɏ]$"), pieces)  # Latin takes a space.
    rows = words.types[inside] + len(vocabulary) * is_last
    rows[(parsed.roles[inside] & DEGREE != 0) & ~is_last] = len(pieces) - 1
    spelled = joined(pieces.gather(rows), bounds).str.strip_chars()
    rewordings = replacements(words.language, "rewordings")
    longest_first = {old: rewordings[old] for old in sorted(rewordings, key=len, reverse=True)}
    nothing = pl.repeat(None, len(lengths), dtype=pl.String, eager=True)
    return nothing.scatter(said, spelled.str.replace_many(longest_first, leftmost=True))
