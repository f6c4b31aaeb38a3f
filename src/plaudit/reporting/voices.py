"""Choosing the terms, phrases and quotes that speak for each topic."""

from collections import Counter, defaultdict
from itertools import pairwise

import polars as pl

from plaudit.reporting.evidence import Evidence
from plaudit.reporting.findings import Quote, Side

MOST_TERMS = 8
MOST_PHRASES = 5
MOST_QUOTES = 3
# Quotes that share more than this part of their letter pairs say the same thing.
MOST_OVERLAP = 0.55
# A worse quote is shown only where there is no better.
GOOD_QUALITY = 0.8
# Where one side is this many times the other, the other is mostly the model's mistakes.
LOPSIDED = 20


class Voices:
    def __init__(self, evidence: Evidence) -> None:
        self._terms = _commonest(evidence.wordings, "term", ["topic"], MOST_TERMS, fewest=1)
        self._phrases = _commonest(
            evidence.wordings, "phrase", ["topic", "verdict"], MOST_PHRASES, fewest=2
        )
        best = pl.col("quality").max().over("topic", "verdict")
        good = evidence.quotes.filter(pl.col("quality") >= best.clip(upper_bound=GOOD_QUALITY))
        self._quotes = defaultdict(list)
        for topic, verdict, *quote in good.select(
            "topic", "verdict", "quote", "stars", "date", "group"
        ).iter_rows():
            self._quotes[topic, verdict].append(Quote(*quote))

    def terms(self, topic: int) -> list[str]:
        return self._terms.get((topic,), [])

    def side(self, topic: int, verdict: int, counts: Counter[int]) -> Side:
        if counts[verdict] * LOPSIDED < counts[-verdict]:
            return Side([], [])
        return Side(self._phrases.get((topic, verdict), []), varied(self._quotes[topic, verdict]))


def _commonest(
    wordings: pl.DataFrame, column: str, within: list[str], most: int, fewest: int
) -> dict[tuple[int, ...], list[str]]:
    ranked = (
        wordings.lazy()
        .group_by(*within, pl.col(column).str.to_lowercase())
        .len()
        .filter(pl.col("len") >= fewest, pl.col(column).is_not_null())
        .sort("len", column, descending=[True, False])
        .group_by(within)
        .agg(pl.col(column).head(most))
        .collect()
    )
    return {row[:-1]: row[-1] for row in ranked.iter_rows()}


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
