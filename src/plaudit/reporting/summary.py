"""The second pass: a summary of each batch, and their merger.

A summary holds only sums of integers and the first few rows of some fixed order, so its size is
bounded and merging gives the same result however the rows were batched.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.contract import Model
from plaudit.models.prediction import score_reviews
from plaudit.reporting import evidence
from plaudit.reporting.folding import fold
from plaudit.reporting.impact import HUNDREDTHS, cross_products
from plaudit.reporting.masking import mask_contacts, shown_names
from plaudit.reporting.survey import Plan, text_hash
from plaudit.topics.mining import find_opinions

_REVIEW_CELL = [
    "period",
    "compared",
    "language",
    "sentiment",
    "rating",
    "copy",
    "agrees",
    "at_odds",
]
_MENTION_CELL = ["topic", "period", "compared", "verdict"]
# How sure the model must be before a review's words are said to disagree with its stars.
SURE = 0.95


@dataclass(frozen=True)
class Summary:
    #: Rows (`n`) and their total stars (`hundredths`) in each `_REVIEW_CELL`.
    reviews: pl.DataFrame
    #: Reviews (`n`) in each `_MENTION_CELL`. A topic is its position in `Plan.topics`.
    mentions: pl.DataFrame
    cross_products: NDArray[np.int64]
    evidence: evidence.Evidence


def summarise(rows: pl.DataFrame, plan: Plan, model: Model) -> Summary:
    """Summarise one batch, as `Scope.rows` gives it."""
    reviews = _describe(rows.filter("inside"), plan, model)
    originals = reviews.filter(~pl.col("copy")).with_row_index("review")
    opinions = _opinions(originals, plan, model)
    mentions = _mentions(opinions, originals)
    return Summary(
        reviews=reviews.group_by(_REVIEW_CELL).agg(pl.sum("hundredths"), n=_count()),
        mentions=mentions.group_by(_MENTION_CELL).agg(n=_count()),
        cross_products=_cross_products(originals, mentions, plan),
        evidence=evidence.gather(originals, opinions, mentions, plan),
    )


def merge(summaries: Iterable[Summary]) -> Summary:
    return fold(summaries, _merge)


def _merge(parts: list[Summary]) -> Summary:
    if len(parts) == 1:
        return parts[0]
    return Summary(
        reviews=pl.concat(part.reviews for part in parts).group_by(_REVIEW_CELL).sum(),
        mentions=pl.concat(part.mentions for part in parts).group_by(_MENTION_CELL).sum(),
        cross_products=np.sum([part.cross_products for part in parts], axis=0),
        evidence=evidence.merge([part.evidence for part in parts]),
    )


def _count() -> pl.Expr:
    return pl.len().cast(pl.Int64)


def _describe(rows: pl.DataFrame, plan: Plan, model: Model) -> pl.DataFrame:
    """Score each review, place it in its cells, and then mask all that a report can show."""
    stars, p_positive = pl.col("stars"), pl.col("p_positive")
    liked = pl.when(stars >= 4).then(True).when(stars <= 2).then(False)
    return (
        rows.with_columns(*score_reviews(rows, model), text_hash())
        .join(plan.repeated, on="hash", how="left", maintain_order="left")
        .with_columns(
            *map(mask_contacts, rows.select("text", "title")),
            *map(shown_names, rows.select("product", "group")),
            key=pl.struct("text", "title", "stars", "date", "product", "group").hash(),
            period=plan.periods.start_of(pl.col("date")),
            compared=pl.col("group").cast(pl.Enum(plan.groups), strict=False).to_physical(),
            rating=(stars + 0.5).floor().cast(pl.Int8),
            hundredths=(stars * HUNDREDTHS).round().cast(pl.Int64),
            copy=(pl.col("row") > pl.col("first_row")).fill_null(False),
            agrees=liked == (p_positive > 0.5),
            at_odds=(pl.col("sentiment") != "neutral")
            & ((liked & (p_positive < 1 - SURE)) | (~liked & (p_positive > SURE))),
        )
    )


def _opinions(reviews: pl.DataFrame, plan: Plan, model: Model) -> pl.DataFrame:
    sentiment = pl.col("sentiment")
    return (
        find_opinions(reviews.select("text", "language"), plan.catalogue, model)
        .with_columns(
            pl.col("review").cast(pl.get_index_type()),
            pl.col("topic").cast(pl.Enum(plan.topics), strict=False).to_physical(),
            side=(sentiment == "positive").cast(pl.Int8) - (sentiment == "negative").cast(pl.Int8),
        )
        .drop_nulls(["topic", "side"])
        .with_columns(
            # The small constant lets an opinion of no confidence outvote none at all.
            verdict=(pl.col("side") * (pl.col("confidence") * 100 + 1).cast(pl.Int32))
            .sum()
            .over("review", "topic")
            .sign()
            .cast(pl.Int8)
        )
    )


def _mentions(opinions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """One row for each topic of each review: the clearest opinion that matches its verdict."""
    clarity = (pl.col("side") == pl.col("verdict")) * 2 + pl.col("confidence")
    chosen = (
        opinions.filter(clarity == clarity.max().over("review", "topic"))
        .unique(["review", "topic"], keep="first", maintain_order=True)
        .select("review", "topic", "verdict", "kind", "term", "phrase", "quote", "confidence")
    )
    about = reviews.select(
        "key", "period", "compared", "stars", "date", "group", "language", "p_positive"
    )
    return chosen.hstack(about[chosen["review"]])


def _cross_products(reviews: pl.DataFrame, mentions: pl.DataFrame, plan: Plan) -> NDArray[np.int64]:
    verdicts = np.zeros((len(reviews), len(plan.topics)), np.int8)
    verdicts[mentions["review"].to_numpy(), mentions["topic"].to_numpy()] = mentions["verdict"]
    predicted = ((1 + 4 * reviews["p_positive"]) * HUNDREDTHS).round().cast(pl.Int64)
    outcome = reviews["hundredths"] if plan.uses_stars else predicted
    # A bare rating says nothing of what was wrong, so it cannot teach the fit.
    usable = outcome.is_not_null() & reviews["sentiment"].is_not_null()
    keys = reviews["key"].filter(usable).to_numpy()
    return cross_products(verdicts[usable.to_numpy()], outcome.filter(usable).to_numpy(), keys)
