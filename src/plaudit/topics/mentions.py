"""From the tagger's spans to mentions of topics."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.clauses import Positions, unit_of
from plaudit.text.matching import match_phrases
from plaudit.text.words import words_in
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import STATEMENT, WHOLE, Spans

Flags = NDArray[np.bool_]

# So many words may part a thing from a statement that only says what it is like.
WORDS_TO_PREDICATE = 5


class Rank(IntEnum):
    """Where a term holds several entries, the highest gives its topic, and of equals the last."""

    FILLER = 0
    PRODUCT = 1  # But as the last word it takes the term: a "music app" is not about music.
    RARE = 2
    LIGHT = 3
    COMMON = 4
    CHOSEN = 9  # By the user.


# A language's part of a catalogue. An entry with no `topic` is filler, a bare name or hidden.
ENTRY_SCHEMA = pl.Schema(
    {
        "key": pl.String,
        "topic": pl.String,
        "rank": pl.UInt8,
        "is_statement": pl.Boolean,
        "anywhere": pl.Boolean,  # It counts as any part of speech, and beside any thing.
        "is_sure": pl.Boolean,  # It counts where the tagger passes over it.
    }
)


class Mentions(NamedTuple):
    firsts: Positions
    ends: Positions
    is_statement: Flags
    entries: NDArray[np.int32]  # The entry that gives the topic, or -1.

    def where(self, chosen: Flags | Positions) -> "Mentions":
        return Mentions._make(column[chosen] for column in self)


class _Facts(NamedTuple):
    """The entries' columns as arrays, each with a last row that answers for -1."""

    topic: NDArray[np.uint64]  # A number for each topic, and 0 for none.
    rank: NDArray[np.uint8]
    is_statement: Flags
    anywhere: Flags
    is_sure: Flags


def find_mentions(parsed: Parsed, spans: Spans, entries: pl.DataFrame) -> Mentions:
    """Each span with its entry, and the sure entries that the tagger missed, in order."""
    rows, lengths = match_phrases(parsed.words, entries["key"])
    columns = entries.with_columns(pl.col("topic").hash() * pl.col("topic").is_not_null())
    facts = _Facts._make(np.pad(columns[name].to_numpy(), (0, 1)) for name in _Facts._fields)

    # The tagger may stop one word short of a known phrase, as in "can't log | in".
    beyond = np.minimum(spans.ends, len(rows) - 1)
    has_room = spans.ends < np.append(spans.firsts[1:], len(rows))
    ends = spans.ends + (facts.is_sure[rows[beyond]] & (lengths[beyond] > 1) & has_room)
    tagged = _with_entries(spans._replace(ends=ends), rows, facts)

    lasts = np.flatnonzero(facts.is_sure[rows])
    found_rows, is_head = rows[lasts], (parsed.nouns() & parsed.phrase_ends())[lasts]
    is_statement = facts.is_statement[found_rows] | facts.anywhere[found_rows] & ~is_head
    sure = Mentions(lasts + 1 - lengths[lasts], lasts + 1, is_statement, found_rows)
    sure = sure.where(is_statement | is_head)
    missed = sure.where(_overlap_nothing(sure, tagged, len(rows)))

    # What the tagger took for the product itself is a part of it if the catalogue says so.
    tagged = tagged.where((spans.kinds != WHOLE) | (facts.topic[tagged.entries] > 0))
    found = Mentions._make(np.append(tagged[at], missed[at]) for at in range(len(tagged)))
    found = found.where(np.argsort(found.firsts, kind="stable"))

    # A word that an idiom runs on from, as in "look forward", does not have its own sense.
    beyond = np.minimum(found.ends, len(rows) - 1)
    is_filler = (rows[beyond] >= 0) & (facts.rank[rows[beyond]] == Rank.FILLER)
    is_idiom = is_filler & (found.ends < len(rows)) & (lengths[beyond] > found.ends - found.firsts)
    found = found.where(~is_idiom | (facts.rank[found.entries] == Rank.CHOSEN))
    return found.where(~_describe_a_thing(parsed, found, facts))


def _with_entries(spans: Spans, rows: NDArray[np.int32], facts: _Facts) -> Mentions:
    """Each span with its highest entry. In a statement, a listed statement outranks nouns."""
    inside, bounds = words_in(spans.firsts, spans.ends)
    is_statement = spans.kinds == STATEMENT
    is_cue = (facts.is_statement & facts.is_sure)[rows[inside]] & np.repeat(
        is_statement, np.diff(bounds)
    )
    strengths = facts.rank[rows[inside]].astype(np.int64) + Rank.COMMON * is_cue
    heads = bounds[1:] - 1
    strengths[heads[(strengths[heads] == Rank.PRODUCT) & ~is_statement]] = Rank.COMMON
    strongest = np.maximum.reduceat(strengths * len(rows) + inside, bounds[:-1]) % max(len(rows), 1)
    return Mentions(spans.firsts, spans.ends, is_statement, rows[strongest])


def _overlap_nothing(matches: Mentions, tagged: Mentions, word_count: int) -> Flags:
    """Whether each match is clear of what was tagged, and of every later match."""
    next_tagged = np.searchsorted(tagged.ends, matches.firsts, "right")
    tagged_firsts = np.append(tagged.firsts, word_count)[next_tagged]
    later_firsts = np.minimum.accumulate(np.append(matches.firsts, word_count)[::-1])[::-1][1:]
    return matches.ends <= np.minimum(tagged_firsts, later_firsts)


def _describe_a_thing(parsed: Parsed, found: Mentions, facts: _Facts) -> Flags:
    """Statements that are only what is said of a thing beside them, as in "the wifi is slow"."""
    topics, anywhere = facts.topic[found.entries], facts.anywhere[found.entries]
    clauses, numbers = unit_of(parsed.cuts.clauses, found.firsts), np.arange(len(topics))
    is_thing = ~found.is_statement & (topics > 0)
    before = np.maximum.accumulate(np.where(is_thing, numbers, 0))
    after = np.minimum(numbers + 1, len(numbers) - 1)
    describes = np.zeros(len(numbers), np.bool_)
    for thing, is_near in (
        (before, found.firsts - found.ends[before] <= WORDS_TO_PREDICATE),
        (after, found.firsts[after] - found.ends <= 1),
    ):
        is_beside = is_thing[thing] & (clauses[thing] == clauses)
        describes |= is_beside & ((topics[thing] == topics) | (is_near & ~anywhere))
    return describes & found.is_statement
