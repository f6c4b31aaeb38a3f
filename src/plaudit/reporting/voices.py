"""Choosing the terms, phrases and quotes that speak for each topic."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import inf

import polars as pl

from plaudit.reporting.evidence import Evidence
from plaudit.reporting.findings import Quote, Side

MOST_TERMS = 8
MOST_PHRASES = 5
MOST_QUOTES = 3
# Quotes that share more than this part of their letter pairs say the same thing.
MOST_OVERLAP = 0.55
# A worse quote is shown only where there is no better.
GOOD_QUALITY = 1.15
# Among this many mentions, a term that few use is a slip or another sense, and a side with no clear
# quote has none to give.
MANY_MENTIONS, FEWEST_USES, CLEAR_CONFIDENCE = 30, 3, 0.65
# What a quote loses for such a term.
UNUSUAL_TERM = 0.25
# Where one side is this many times the other, the other needs the plainest of quotes.
OUTNUMBERED, PLAIN_CONFIDENCE = 3, 0.75
# Where one side is this many times the other, the other is mostly the model's mistakes.
LOPSIDED = 20

_SIDE = ["topic", "verdict"]

Verdicts = dict[int, Counter[int]]


class Voices:
    def __init__(self, evidence: Evidence, verdicts: Verdicts) -> None:
        uses = pl.col("len")
        terms = _tally(evidence.wordings, "term", ["topic"]).filter(
            (uses >= FEWEST_USES) | (uses.sum().over("topic") < MANY_MENTIONS)
        )
        phrases = _tally(evidence.wordings, "phrase", _SIDE).filter(uses > 1)
        self._terms = _heads(terms, "term", ["topic"], MOST_TERMS)
        self._phrases = _heads(phrases, "phrase", _SIDE, MOST_PHRASES)
        self._quotes = defaultdict(list)
        for topic, verdict, *quote in _sound_quotes(evidence.quotes, terms, verdicts).iter_rows():
            self._quotes[topic, verdict].append(Quote(*quote))
        self._quoted: set[str] = set()

    def terms(self, topic: int) -> list[str]:
        return self._terms.get((topic,), [])

    def side(self, topic: int, verdict: int, counts: Counter[int]) -> Side:
        """Words that a side has already quoted are used again only for want of others."""
        if counts[verdict] * LOPSIDED < counts[-verdict]:
            return Side([], [])
        sound = self._quotes[topic, verdict]
        quotes = varied([quote for quote in sound if quote.text not in self._quoted] or sound[:1])
        self._quoted.update(quote.text for quote in quotes)
        return Side(self._phrases.get((topic, verdict), []), quotes)


def _tally(wordings: pl.DataFrame, column: str, within: list[str]) -> pl.DataFrame:
    return wordings.drop_nulls(column).group_by(*within, pl.col(column).str.to_lowercase()).len()


def _heads(
    tally: pl.DataFrame, column: str, within: list[str], most: int
) -> dict[tuple[int, ...], list[str]]:
    ranked = tally.sort("len", column, descending=[True, False])
    heads = ranked.group_by(within).agg(pl.col(column).head(most))
    return {row[:-1]: row[-1] for row in heads.iter_rows()}


def _sound_quotes(quotes: pl.DataFrame, terms: pl.DataFrame, verdicts: Verdicts) -> pl.DataFrame:
    """The quotes that may be shown, best first."""
    bars = pl.DataFrame(
        [
            (topic, verdict, *_bars(counts, verdict))
            for topic, counts in verdicts.items()
            for verdict in (-1, 1)
        ],
        {
            **quotes.select(_SIDE).schema,
            "least_confidence": pl.Float64,
            "least_quality": pl.Float64,
        },
        orient="row",
    )
    is_unusual = pl.col("len").is_null()
    quality = pl.col("quality")
    return (
        quotes.join(bars, _SIDE, maintain_order="left")
        .join(terms, ["topic", "term"], "left", maintain_order="left")
        .with_columns(quality - UNUSUAL_TERM * is_unusual)
        .filter(pl.col("confidence") >= pl.col("least_confidence"))
        .filter(quality >= pl.col("least_quality"))
        .filter(quality >= quality.max().over(_SIDE).clip(upper_bound=GOOD_QUALITY))
        .sort("quality", descending=True, maintain_order=True)
        .select(*_SIDE, "quote", "stars", "date", "group")
    )


def _bars(counts: Counter[int], verdict: int) -> tuple[float, float]:
    """The least confidence and the least quality that a side's quotes may have."""
    if counts.total() < MANY_MENTIONS:
        return 0, -inf
    if counts[verdict] * OUTNUMBERED < counts[-verdict]:
        return PLAIN_CONFIDENCE, GOOD_QUALITY
    return CLEAR_CONFIDENCE, -inf


def varied(quotes: list[Quote]) -> list[Quote]:
    """The first few quotes, passing over any that repeats an earlier one in nearly its words."""
    chosen: list[tuple[Quote, set[tuple[str, str]]]] = []
    for quote in quotes:
        letters = quote.text.casefold()
        pairs = set(pairwise(letters))
        if all(
            len(pairs & seen) <= MOST_OVERLAP * min(len(pairs), len(seen)) for _, seen in chosen
        ):
            chosen.append((quote, pairs))
            if len(chosen) == MOST_QUOTES:
                break
    return [quote for quote, _ in chosen]
