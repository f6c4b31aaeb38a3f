"""The customers' own words that a summary keeps.

Each table is the head of an order that depends only on the rows' content, mostly on their hash
(`key`). The head of several heads is then the head of the whole.
"""

from typing import NamedTuple

import polars as pl

from plaudit.reporting.folding import detached
from plaudit.reporting.masking import shortened
from plaudit.reporting.survey import Plan
from plaudit.text.words import cuts_inflections

MOST_LISTED = 5_000
MOST_LISTED_BYTES = 5_000_000
LONGEST_TEXT = 5_000
WORDINGS_PER_SIDE = 500
QUOTES_PER_SIDE = 30
DISAGREEMENTS_PER_SIDE = 4
# Below this confidence a quote is often no clear judgement of its term.
SURE_QUOTE = 0.45
# And below this a phrase often only describes it: "wet" food, a "large" box.
SURE_PHRASE = 0.6
# What each merit of a quote adds to its confidence, to make its quality.
MERIT = 0.15
# In UTF-8 bytes, which measure how much is said about equally in the three languages.
GOOD_QUOTE_BYTES = (24, 130)
GOOD_REVIEW_BYTES = (24, 500)

_SIDE = ["topic", "verdict"]


class Evidence(NamedTuple):
    #: Reviews for the searchable list. `marks` holds seven numbers for each opinion.
    listed: pl.DataFrame
    #: The term and the phrase of a sample of each topic's mentions.
    wordings: pl.DataFrame
    quotes: pl.DataFrame
    disagreements: pl.DataFrame


def gather(
    reviews: pl.DataFrame, opinions: pl.DataFrame, mentions: pl.DataFrame, plan: Plan
) -> Evidence:
    readable = reviews.filter(pl.col("text").is_not_null() | pl.col("title").is_not_null())
    listed = _marked(readable.bottom_k(MOST_LISTED, by="key"), opinions)
    disagreements = readable.filter("at_odds").select(
        *_shown_columns(),
        awkward=~pl.col("text").str.len_bytes().fill_null(0).is_between(*GOOD_REVIEW_BYTES),
        doubt=(0.5 - (pl.col("p_positive") - 0.5).abs()).round(3),
    )
    # A statement may stop within its inflection, and its phrase has the dictionary form.
    languages = [name for name in mentions["language"].unique() if cuts_inflections(name)]
    is_inflected = pl.col("language").is_in(languages) & (pl.col("kind") == "statement")
    mentions = mentions.with_columns(term=pl.when(is_inflected).then("phrase").otherwise("term"))
    plain_phrase = pl.when(pl.col("confidence") >= SURE_PHRASE).then("phrase")
    wordings = mentions.select(*_SIDE, "key", "term", plain_phrase)
    return merge([Evidence(listed, wordings, _rated_quotes(mentions, plan), disagreements)])


def merge(parts: list[Evidence]) -> Evidence:
    listed, wordings, quotes, disagreements = (pl.concat(t) for t in zip(*parts, strict=True))
    position = pl.int_range(pl.len())
    heads = [
        listed.lazy().sort("key").head(MOST_LISTED).filter(_starts_within_budget()),
        wordings.lazy().sort("key", "topic").filter(position.over(_SIDE) < WORDINGS_PER_SIDE),
        quotes.lazy()
        .sort(-pl.col("quality"), "key", "topic")
        .filter(pl.struct(*_SIDE, "quote").is_first_distinct())
        .filter(position.over(_SIDE) < QUOTES_PER_SIDE),
        disagreements.lazy()
        .sort("awkward", "doubt", "key")
        .filter(pl.col("text").is_first_distinct())
        .filter(position.over("sentiment") < DISAGREEMENTS_PER_SIDE),
    ]
    # The streaming engine is slower to start than these small queries are to run.
    return Evidence(*map(detached, pl.collect_all(heads, engine="in-memory")))


def _starts_within_budget() -> pl.Expr:
    # The row that crosses the line stays, or a later merge could slip smaller rows in after it.
    return pl.col("bytes").cum_sum() - pl.col("bytes") < MOST_LISTED_BYTES


def _shown_columns() -> list[pl.Expr]:
    # Some sites make a missing title out of the review's first words.
    echoes = pl.col("text").str.starts_with(pl.col("title").str.strip_chars_end(".…"))
    title = pl.when(~echoes.fill_null(False)).then("title")
    return [
        pl.col("key", "stars", "date", "product", "group", "language", "sentiment"),
        shortened(pl.col("text"), LONGEST_TEXT),
        shortened(title),
    ]


def _marked(reviews: pl.DataFrame, opinions: pl.DataFrame) -> pl.DataFrame:
    """The reviews, each with its opinions' spans and a bound on the bytes it adds to a page."""
    numbers = ["topic", "verdict", "side", "start", "end", "quote_start", "quote_end"]
    visible = (pl.col("end") <= LONGEST_TEXT) | pl.struct("review", "topic").is_first_distinct()
    marks = (
        opinions.lazy()
        .join(reviews.lazy(), on="review", how="semi", maintain_order="left")
        .filter(visible)
        .group_by("review")
        .agg(marks=pl.concat_arr(pl.col(numbers).cast(pl.Int32)))
    )
    words = pl.concat_str("text", "title", "product", "group", ignore_nulls=True)
    # In JSON an escape adds up to 5 bytes, a mark takes 32 and the rest of a row 130.
    escapes = words.str.count_matches(r'[<"\\\x00-\x1f]')
    size = words.str.len_bytes() + 5 * escapes + 32 * pl.col("marks").list.len().fill_null(0) + 130
    return (
        reviews.lazy()
        .join(marks, on="review", how="left")
        .select(*_shown_columns(), "marks")
        .with_columns(bytes=size)
        .collect(engine="in-memory")
    )


def _rated_quotes(mentions: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """A good quote has a phrase, names its topic, reads easily and fits its review's stars."""
    overall = pl.coalesce((pl.col("stars") - 3) / 2, 2 * pl.col("p_positive") - 1, 0)
    readable = pl.col("quote").str.len_bytes().is_between(*GOOD_QUOTE_BYTES)
    name = pl.lit(pl.Series(plan.topics, dtype=pl.String).str.to_lowercase()).gather("topic")
    named = pl.col("term").str.to_lowercase().str.starts_with(name.str.strip_suffix("s"))
    named = named.fill_null(False)
    foreign = pl.col("language").ne_missing(plan.language)
    quote = pl.col("quote")
    is_ragged = quote.str.count_matches(r"\p{Ps}") != quote.str.count_matches(r"\p{Pe}")
    is_ragged |= quote.str.contains(r"^\s|&#?\w+;|<\w|\n")
    merits = overall * pl.col("verdict") + readable + named + pl.col("phrase").is_not_null()
    quality = pl.col("confidence") + MERIT * (merits - foreign - 2 * is_ragged)
    return mentions.filter(pl.col("verdict") != 0, pl.col("confidence") >= SURE_QUOTE).select(
        *_SIDE,
        "key",
        "quote",
        "stars",
        "date",
        "group",
        pl.col("term").str.to_lowercase(),
        "confidence",
        quality=quality.round(2),
    )
