"""The labelled reviews that methods are measured on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.io.columns import as_text
from plaudit.io.reading import Batch, ReviewSource
from plaudit.models.corpus import Corpus
from plaudit.models.labels import LabelCounts, labelled_batches
from plaudit.models.tokenising import token_hashes
from plaudit.text.spans import span_hashes


@dataclass(frozen=True)
class Labelled:
    #: `row` (in the source, from 0), `text` (with the title), `label`, `product` and `part`.
    table: pl.DataFrame
    counts: LabelCounts
    corpus: Corpus
    positive: NDArray[np.bool_]
    #: Numbers the distinct texts from 0, so that copies share a number.
    text_ids: NDArray[np.int64]

    @property
    def copies(self) -> int:
        """How many rows repeat an earlier one."""
        return len(self.text_ids) - int(self.text_ids.max()) - 1


def read_labelled(source: ReviewSource, split_column: str | None = None) -> Labelled:
    """`part` holds the values of `split_column`."""
    counts = LabelCounts()
    table = pl.concat(labelled_batches(_narrowed(source, split_column), source, counts))
    corpus = Corpus(table["text"])
    # A review that is posted twice may get another title.
    bodies = table.select(pl.coalesce("body", "text")).to_series()
    text_ids = number_texts(corpus if bodies.equals(table["text"]) else Corpus(bodies))
    return Labelled(table.drop("body"), counts, corpus, table["label"].to_numpy() == 1, text_ids)


def number_texts(corpus: Corpus) -> NDArray[np.int64]:
    """Texts with the same tokens are copies: case, width, spacing and markup do not count."""
    hashes = span_hashes(corpus.derive(token_hashes, "characters").as_bytes())
    return np.unique(hashes, return_inverse=True)[1]


def _narrowed(source: ReviewSource, split_column: str | None) -> Iterator[Batch]:
    first_row = 0
    for batch in source.batches():
        reviews = batch.reviews.select("text", "title", "stars", "label", "product").with_columns(
            row=pl.int_range(first_row, first_row + pl.len()),
            body=pl.col("text"),
            part=_column(batch, split_column) if split_column else None,
        )
        first_row += len(reviews)
        yield batch._replace(reviews=reviews)


def _column(batch: Batch, name: str) -> pl.Series:
    columns = [*batch.original, *batch.reviews]
    for spelled in (str, lambda header: header.strip().casefold()):
        for column in columns:
            if spelled(column.name) == spelled(name):
                return as_text(column)
    found = ", ".join(map(repr, batch.original.columns))
    raise PlauditError(f"No column {name!r} to split by. Give --split-column one of {found}.")
