"""The sample of a file's reviews on which its topics are found."""

from collections.abc import Iterable

import polars as pl

from plaudit.text.languages import detect_languages
from plaudit.text.spans import string_hashes

SAMPLE_SIZE = 6000
SAMPLE_BYTES = 1_000_000
LONGEST_SAMPLED_TEXT = 2000  # Characters, so that a few essays cannot fill the sample.


def sample_reviews(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The distinct texts with the lowest hashes, with their `product` and `language`.

    The result does not depend on the order or batching of the rows, and a sample of samples is the
    sample of all their reviews.
    """
    schema = pl.Schema({"text": pl.String, "product": pl.String, "hash": pl.UInt64})
    sample, size = pl.DataFrame(schema=schema), pl.col("text").str.len_bytes()
    for batch in batches:
        rows = batch.select(pl.col("text").str.head(LONGEST_SAMPLED_TEXT), "product")
        rows = rows.with_columns(hash=string_hashes(rows["text"])).filter(size > 0)
        sample = (
            pl.concat([sample, rows.cast(schema)])
            .filter(pl.col("hash") <= pl.col("hash").unique().bottom_k(SAMPLE_SIZE).max())
            .sort("hash", "product", nulls_last=True)
            .filter(pl.col("hash").is_first_distinct())
            .filter(size.cum_sum() - size < SAMPLE_BYTES)
        )
    return sample.select("text", "product", language=detect_languages(sample["text"]))


def is_full(sample: pl.DataFrame) -> bool:
    """Whether it reached a limit. Otherwise it holds every distinct text."""
    return len(sample) >= SAMPLE_SIZE or sample["text"].str.len_bytes().sum() >= SAMPLE_BYTES
