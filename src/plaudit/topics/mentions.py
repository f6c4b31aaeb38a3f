"""From the tagger's spans to mentions of topics."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.clauses import Positions, unit_of
from plaudit.text.matching import match_phrases, words_in
from plaudit.text.words import Part
from plaudit.topics.tagging import STATEMENT, WHOLE, Parsed, Spans

# So many words may part a thing from a statement that only says what it is like.
WORDS_TO_PREDICATE = 5


class Rank(IntEnum):
    """Where a term holds several entries, the highest gives its topic, and of equals the last."""

    FILLER = 0
    RARE = 1
    LIGHT = 2
    COMMON = 3
    CHOSEN = 7  # By the user.


# A language's part of a catalogue. An entry with no `topic` is filler, a bare name or hidden.
ENTRY_SCHEMA = pl.Schema(
    {
        "key": pl.String,
        "topic": pl.String,
        "rank": pl.UInt8,
        "is_statement": pl.Boolean,
        "anywhere": pl.Boolean,  # A statement that counts even where it is said of some thing.
        "is_sure": pl.Boolean,  # It counts where the tagger passes over it.
    }
)


class Mentions(NamedTuple):
    firsts: Positions
    ends: Positions
    is_statement: NDArray[np.bool_]
    entries: NDArray[np.int32]  # The entry that gives the topic, or -1.

    def where(self, chosen: NDArray[np.bool_] | Positions) -> "Mentions":
        return Mentions(*(column[chosen] for column in self))


def kinds_by_word(spans: Spans, size: int) -> NDArray[np.uint8]:
    """The kind of the span that each word is in, or 0."""
    kinds = np.zeros(size, np.uint8)
    kinds[words_in(spans.firsts, spans.ends)[0]] = np.repeat(spans.kinds, spans.ends - spans.firsts)
    return kinds


def is_noun(parts: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (parts == Part.NOUN) | (parts == Part.NAME)


def find_mentions(parsed: Parsed, spans: Spans, entries: pl.DataFrame) -> Mentions:
    """Each span with its entry, and the sure entries that the tagger missed, in order."""
    rows, lengths = match_phrases(parsed.words, entries["key"])
    # A last row answers for -1.
    facts = entries.with_columns(pl.col("topic").rank("dense")).drop("key")
    facts = pl.concat([facts, facts.clear(1)]).fill_null(strategy="zero")
    topics, ranks, is_statement, anywhere, is_sure = (column.to_numpy() for column in facts)

    # The tagger may stop one word short of a known phrase, as in "can't log | in".
    beyond = np.minimum(spans.ends, len(rows) - 1)
    goes_on = is_sure[rows[beyond]] & (lengths[beyond] > 1)
    spans = spans._replace(
        ends=spans.ends + (goes_on & (spans.ends < np.append(spans.firsts[1:], len(rows))))
    )

    inside, bounds = words_in(spans.firsts, spans.ends)
    in_statement = np.repeat(spans.kinds == STATEMENT, np.diff(bounds))
    is_cue = (is_statement & is_sure)[rows[inside]]
    strength = ranks[rows[inside]] + Rank.COMMON * (in_statement & is_cue)
    strongest = np.maximum.reduceat(strength.astype(np.int64) << 32 | inside, bounds[:-1])
    tagged = Mentions(
        spans.firsts, spans.ends, spans.kinds == STATEMENT, rows[strongest & 0xFFFFFFFF]
    )
    # What the tagger took for the product itself is a part of it if the catalogue says so.
    tagged = tagged.where((spans.kinds != WHOLE) | (topics[tagged.entries] > 0))

    lasts = np.flatnonzero(is_sure[rows])
    missed = Mentions(lasts + 1 - lengths[lasts], lasts + 1, is_statement[rows[lasts]], rows[lasts])
    missed = missed.where(_are_free(parsed, missed, spans, ranks[missed.entries] == Rank.CHOSEN))

    found = Mentions(*map(np.concatenate, zip(tagged, missed, strict=True)))
    found = found.where(np.argsort(found.firsts, kind="stable"))
    is_echo = _describes_a_thing(parsed, found, topics[found.entries], anywhere[found.entries])
    return found.where(~is_echo)


def _are_free(
    parsed: Parsed, missed: Mentions, spans: Spans, is_chosen: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether each match overlaps no span or later match and, if it is a thing, ends a noun phrase."""
    next_span = np.searchsorted(spans.ends, missed.firsts, "right")
    is_clear = np.append(spans.firsts, len(parsed.words))[next_span] >= missed.ends
    later_first = np.minimum.accumulate(np.append(missed.firsts, len(parsed.words))[::-1])[::-1]
    nouns = np.append(is_noun(parsed.words.parts), False)
    ends_text = parsed.words.offsets[parsed.words.text_of(missed.firsts) + 1] == missed.ends
    is_head = nouns[missed.ends - 1] & (ends_text | ~nouns[missed.ends])
    return is_clear & (later_first[1:] >= missed.ends) & (missed.is_statement | is_head | is_chosen)


def _describes_a_thing(
    parsed: Parsed, found: Mentions, topics: NDArray[np.uint32], anywhere: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Statements that are only what is said of a thing beside them, as in "the wifi is slow"."""
    count = len(found.firsts)
    clauses, numbers = unit_of(parsed.cuts.clauses, found.firsts), np.arange(count)
    is_thing = ~found.is_statement & (topics > 0)
    before = np.maximum.accumulate(np.where(is_thing, numbers, 0))
    after = np.minimum(numbers + 1, count - 1)
    is_echo = np.zeros(count, np.bool_)
    for thing, is_near in (
        (before, found.firsts - found.ends[before] <= WORDS_TO_PREDICATE),
        (after, found.firsts[after] - found.ends <= 1),
    ):
        is_beside = is_thing[thing] & (clauses[thing] == clauses)
        is_echo |= is_beside & ((topics[thing] == topics) | (is_near & ~anywhere))
    return is_echo & found.is_statement
