"""Choosing the terms, phrases and quotes that speak for each topic."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from math import inf

import polars as pl

from plaudit.reporting.evidence import Evidence
from plaudit.reporting.findings import Quote, Side

MOST_TERMS = 8
MOST_PHRASES = 5
MOST_QUOTES = 3
# Wordings that share more than this part of their letter pairs say the same thing.
MOST_OVERLAP = 0.55
# A quote with fewer distinct letter triples than this share of them all says one thing many times.
LEAST_VARIETY = 0.6
# A phrase that the other side uses more is shown only where it takes so many times the share.
MOSTLY_HERE = 2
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
        phrases = _own_phrases(_tally(evidence.wordings, "phrase", _SIDE))
        self._terms = _heads(terms, "term", ["topic"], MOST_TERMS)
        self._phrases = _heads(phrases, "phrase", _SIDE, 3 * MOST_PHRASES)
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
        sound = {quote.text: quote for quote in self._quotes[topic, verdict]}
        fresh = (text for text in sound if text not in self._quoted and not _is_repetitive(text))
        texts = list(islice(varied(fresh), MOST_QUOTES)) or list(sound)[:1]
        self._quoted.update(texts)
        phrases = islice(varied(self._phrases.get((topic, verdict), [])), MOST_PHRASES)
        return Side(list(phrases), [sound[text] for text in texts])


def _tally(wordings: pl.DataFrame, column: str, within: list[str]) -> pl.DataFrame:
    return wordings.drop_nulls(column).group_by(*within, pl.col(column).str.to_lowercase()).len()


def _own_phrases(tally: pl.DataFrame) -> pl.DataFrame:
    """Those said twice or more, but for the other side's that have strayed: "cheap" as a fault."""
    uses, share = pl.col("len"), pl.col("share")
    tally = tally.filter(pl.col("verdict") != 0).with_columns(share=uses / uses.sum().over(_SIDE))
    other_uses, other_share = (own.sum().over("topic", "phrase") - own for own in (uses, share))
    return tally.filter(uses > 1, (uses > other_uses) | (share >= MOSTLY_HERE * other_share))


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


def _is_repetitive(text: str) -> bool:
    triples = set(zip(text, text[1:], text[2:], strict=False))
    return len(triples) < LEAST_VARIETY * (len(text) - 2)


def varied(texts: Iterable[str]) -> Iterator[str]:
    """Each text that does not repeat an earlier one in nearly its words."""
    seen: list[set[tuple[str, str]]] = []
    for text in texts:
        pairs = set(pairwise(text.casefold()))
        if all(len(pairs & old) <= MOST_OVERLAP * min(len(pairs), len(old)) for old in seen):
            seen.append(pairs)
            yield text
