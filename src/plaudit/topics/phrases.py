"""What is said of each term, in a few words: "too small", "dies quickly", "not working"."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.clauses import Positions, enclosing
from plaudit.text.matching import joined
from plaudit.text.roles import Role
from plaudit.text.wordlists import replacements
from plaudit.text.words import Part, cuts_inflections, words_in
from plaudit.topics.mentions import Flags, Mentions
from plaudit.topics.parsing import Parsed

MODIFIES, SAYS_NOTHING = Role.NEGATOR | Role.QUALIFIER, Role.LINK | Role.DEGREE
_IS_PREDICATE = np.isin(np.arange(len(Part)), (Part.VERB, Part.ADJECTIVE, Part.ADVERB))
MOST_WORDS = 6
# How many words are searched for what is said of a term, and for what changes that.
FURTHEST, FURTHEST_ENDING, FURTHEST_NEGATOR = 7, 5, 4


class Phrases(NamedTuple):
    """Each mention's phrase, as a run of words. It is empty where nothing is said."""

    firsts: Positions
    ends: Positions


def find_phrases(parsed: Parsed, mentions: Mentions) -> Phrases:
    """A phrase lies in its term's clause, and takes in no other term."""
    roles, is_statement = parsed.roles, mentions.is_statement
    lowest, highest = enclosing(parsed.cuts.clauses, mentions.firsts, mentions.ends)
    lowest[1:] = np.maximum(lowest[1:], mentions.ends[:-1])
    highest[:-1] = np.minimum(highest[:-1], np.where(is_statement, highest, mentions.firsts)[1:])

    (firsts, ends), has_adjective = _predicates(parsed, mentions.ends, highest)
    firsts = np.where(is_statement, _with_negators(roles, mentions.firsts, lowest), firsts)
    ends = np.where(is_statement, _with_endings(roles, mentions.ends, highest), ends)

    # A telling word just before a thing wins, unless a verb links it to an adjective after it.
    before = mentions.firsts - 1
    before -= (before > lowest) & _has(roles[before], Role.ATTRIBUTIVE)
    is_linked = has_adjective & _has(roles.take(mentions.ends, mode="clip"), SAYS_NOTHING)
    may_lead = _are_telling(parsed, before, firsts == ends) & (before >= lowest)
    may_lead &= ~is_linked & ~is_statement
    # In "great screen awful battery", "awful" is free only because "great" leads the first.
    is_free = np.append(0, ends)[:-1] <= before
    leads = _latest(is_free) > _latest(~may_lead)
    ends = np.where(leads, before + 1, ends)
    lowest = np.maximum(lowest, np.append(0, ends)[:-1])
    return Phrases(np.where(leads, _with_negators(roles, before, lowest), firsts), ends)


def _predicates(parsed: Parsed, starts: Positions, limits: Positions) -> tuple[Phrases, Flags]:
    """What is said from each start on, and whether that reaches an adjective, which ends it."""
    firsts, ends, leanings = limits.copy(), starts.copy(), parsed.leanings()
    is_telling, has_adjective = np.zeros((2, len(starts)), np.bool_)
    reading = np.arange(len(starts))
    for step in range(FURTHEST):
        reading = reading[starts[reading] + step < limits[reading]]
        words = starts[reading] + step
        roles, parts = parsed.roles[words], parsed.words.parts[words]
        modifies = _has(roles, MODIFIES)
        says = modifies | (roles == 0) & _IS_PREDICATE[parts]
        firsts[reading[says]] = np.minimum(firsts[reading], words)[says]
        follows_verb = (parts == Part.ADVERB) & (ends[reading] > starts[reading])
        is_telling[reading] |= says & (_has(roles, Role.NEGATOR) | follows_verb)

        may_end = says & (~modifies | _has(roles, Role.ENDING))
        ending, lasts = reading[may_end], words[may_end]
        ends[ending] = _with_endings(parsed.roles, lasts + 1, limits[ending])
        is_telling[ending] |= (np.abs(leanings[lasts]) > 1) | (ends[ending] > lasts + 1)
        has_adjective[ending] = parts[may_end] == Part.ADJECTIVE
        reading = reading[(says | _has(roles, SAYS_NOTHING)) & ~has_adjective[reading]]
        if not len(reading):
            break
    is_said = has_adjective | is_telling & (ends > starts)
    return Phrases(*np.where(is_said, (firsts, ends), starts)), has_adjective


def _are_telling(parsed: Parsed, words: Positions, is_all_there_is: Flags) -> Flags:
    """Whether each word is a verb or an adjective that tells of the noun after it."""
    parts, leanings = parsed.words.parts[words], np.abs(parsed.leanings()[words])
    is_telling = (parts == Part.ADJECTIVE) & ((leanings > 0) | is_all_there_is)
    is_telling |= (parts == Part.VERB) & (leanings > 1)
    return is_telling & (parsed.roles[words] | Role.ATTRIBUTIVE.value == Role.ATTRIBUTIVE)


def _with_endings(roles: NDArray[np.uint16], ends: Positions, limits: Positions) -> Positions:
    """Take in what denies or changes a word from behind, as Japanese does."""
    most = np.minimum(limits - ends, FURTHEST_ENDING)
    return ends + _reach(roles, ends, 1, most, Role.ENDING, Role.LINK)


def _with_negators(roles: NDArray[np.uint16], firsts: Positions, limits: Positions) -> Positions:
    most = np.minimum(firsts - limits, FURTHEST_NEGATOR)
    return firsts - _reach(roles, firsts - 1, -1, most, MODIFIES, Role.DEGREE)


def _reach(
    roles: NDArray[np.uint16], starts: Positions, way: int, most: Positions, sought: int, past: int
) -> Positions:
    """The words from each start to the furthest `sought` one, with only `past` ones between."""
    counts, reading, step = np.zeros_like(starts), np.flatnonzero(most > 0), 0
    while len(reading):
        found = roles[starts[reading] + way * step]
        step += 1
        counts[reading[_has(found, sought)]] = step
        reading = reading[_has(found, sought | past) & (step < most[reading])]
    return counts


def _has(roles: NDArray[np.uint16], any_of: int) -> Flags:
    return roles & int(any_of) != 0


def _latest(flags: Flags) -> Positions:
    """For each place, the last one up to it that is flagged, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def _without_loose_ends(parsed: Parsed, phrases: Phrases) -> Phrases:
    """Where endings are words, a statement may hold some that change nothing: 壊れ|まし|た."""
    if not cuts_inflections(parsed.words.language):
        return phrases
    (firsts, ends), parts = phrases, np.append(parsed.words.parts, 0)
    is_loose = (parts == Part.AUXILIARY) | (parts == Part.PARTICLE) | (parts == Part.CONJUNCTION)
    is_loose[:-1] &= ~_has(parsed.roles, Role.ENDING)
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
    rows[_has(parsed.roles[inside], Role.DEGREE) & ~is_last] = len(pieces) - 1
    spelled = joined(pieces.gather(rows), bounds).str.strip_chars()
    rewordings = replacements(words.language, "rewordings")
    longest_first = {old: rewordings[old] for old in sorted(rewordings, key=len, reverse=True)}
    nothing = pl.repeat(None, len(lengths), dtype=pl.String, eager=True)
    return nothing.scatter(said, spelled.str.replace_many(longest_first, leftmost=True))
