"""One row for each opinion in each review."""

from typing import Any

import polars as pl

from plaudit.io.options import ReadOptions
from plaudit.io.reading import open_reviews, texts_as_table
from plaudit.models.contract import Model
from plaudit.models.loading import load
from plaudit.text.buffer import TextBuffer
from plaudit.text.languages import detect_languages
from plaudit.topics.catalogue import TopicCatalogue, discover_topics, sample_reviews

CLAUSE = r"[^.,!?。，、！？\n]+[.,!?。，、！？\n]*|[.,!?。，、！？\n]+"


def find_opinions(reviews: pl.DataFrame, catalogue: TopicCatalogue, model: Model) -> pl.DataFrame:
    quote, term, p = pl.col("quote"), pl.col("term"), pl.col("p_positive")
    length = quote.str.len_chars().cast(pl.Int64)
    found = (
        reviews.with_row_index("review")
        .filter(pl.col("language").is_in(["en", "zh", "ja"]))
        .select(pl.col("review").cast(pl.Int64), quote=pl.col("text").str.extract_all(CLAUSE))
        .explode("quote")
        .with_columns(quote_end=length.cum_sum().over("review"))
        .with_columns(quote_start=pl.col("quote_end") - length)
        .with_columns(term=quote.str.extract(f"({'|'.join(catalogue.topics)})"))
        .drop_nulls("term")
    )
    verdicts = model.judge(TextBuffer.from_series(found["quote"]))
    before = quote.str.split(term).list.first().str.len_chars()
    return found.with_columns(p_positive=verdicts.p_positive, neutral=verdicts.neutral).select(
        "review",
        "term",
        (start := pl.col("quote_start") + before).alias("start"),
        (start + term.str.len_chars()).alias("end"),
        kind=pl.lit("thing"),
        topic=term.replace_strict(catalogue.topics, return_dtype=pl.String),
        sentiment=pl.when("neutral")
        .then(pl.lit("neutral"))
        .when(p > 0.5)
        .then(pl.lit("positive"))
        .otherwise(pl.lit("negative")),
        quote="quote",
        quote_start="quote_start",
        quote_end="quote_end",
        phrase=quote.str.split(term).list.last().str.extract(r"^ (?:is|was) (\w+ ?\w*)"),
        confidence=(2 * p - 1).abs(),
    )


def opinions(reviews: Any, *, model: Any = "fast", **read_options: Any) -> pl.DataFrame:
    source = open_reviews(texts_as_table(reviews), ReadOptions(**read_options))
    table = pl.concat(batch.reviews for batch in source.batches())
    table = table.with_columns(language=detect_languages(table["text"]))
    return find_opinions(table, discover_topics(sample_reviews([table])), load(model))
