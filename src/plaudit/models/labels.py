"""The labelled reviews of a source, for training and for measuring."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.reading import Batch, ReviewSource
from plaudit.models.prediction import whole_texts

# On the scale of 1 to 5. What lies between is neither.
MOST_NEGATIVE_STARS, FEWEST_POSITIVE_STARS = 2, 4


@dataclass
class LabelCounts:
    """Where the labels came from, and what was left out. Printing it says so."""

    origin: str = ""
    positive: int = 0
    negative: int = 0
    unlabelled: int = 0
    empty: int = 0

    def __str__(self) -> str:
        said = f"Labels from {self.origin}: {self.positive:,} positive, {self.negative:,} negative"
        left_out = {"neutral or unlabelled": self.unlabelled, "with no text": self.empty}
        reasons = [f"{count:,} {reason}" for reason, count in left_out.items() if count]
        return f"{said}; left out {' and '.join(reasons)}." if reasons else f"{said}."


def labelled_batches(
    batches: Iterable[Batch], source: ReviewSource, counts: LabelCounts
) -> Iterator[pl.DataFrame]:
    """The reviews that have a text and a label, which comes from stars where none is given.

    `text` holds the title too, and `label` is 1 or 0. `counts` is kept up to date.
    """
    label = None
    for batch in batches:
        if label is None:
            label, counts.origin = _choose_label(batch.reviews, source)
        reviews = batch.reviews.with_columns(text=whole_texts(batch.reviews), label=label)
        written = reviews.drop("title").filter(pl.col("text").str.contains(r"\S"))
        labelled = written.drop_nulls("label")
        counts.empty += len(reviews) - len(written)
        counts.unlabelled += len(written) - len(labelled)
        counts.positive += (positive := int(labelled["label"].sum()))
        counts.negative += len(labelled) - positive
        yield labelled
    if not counts.positive + counts.negative:
        raise PlauditError(
            f"No review has both a text and a positive or negative label. {counts} "
            "Name the column to use with --label-column or --stars-column."
        )


def _choose_label(reviews: pl.DataFrame, source: ReviewSource) -> tuple[pl.Expr, str]:
    # A table from `plaudit.read` has both columns, though one may be empty.
    has_stars = "stars" in source.columns
    if "label" in source.columns and (reviews["label"].count() or not has_stars):
        return pl.col("label"), f"column {source.columns['label']!r}"
    if not has_stars:
        raise PlauditError(
            "The reviews have neither labels nor stars. "
            "Name the column to use with --label-column or --stars-column."
        )
    stars = pl.col("stars")
    label = pl.when(stars >= FEWEST_POSITIVE_STARS).then(1).when(stars <= MOST_NEGATIVE_STARS)
    origin = f"the stars in {source.columns['stars']!r} (1-2 negative, 4-5 positive)"
    return label.then(0).cast(pl.Int8), origin
