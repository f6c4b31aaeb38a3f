"""Scoring inside a Polars query."""

import polars as pl

from plaudit.io.meaning.text import own_words
from plaudit.models.loading import ModelSource, load
from plaudit.models.prediction import score_reviews

SCORES = pl.Struct({"language": pl.String, "sentiment": pl.String, "p_positive": pl.Float64})


def scores(
    text: str | pl.Expr = "text", title: str | pl.Expr | None = None, *, model: ModelSource = "fast"
) -> pl.Expr:
    """A Polars expression for a struct of `language`, `sentiment` and `p_positive`.

    `text` and `title` are columns or expressions. The answers are those of `predict`. Rows are
    scored as they stream by, and only if the query needs them.
    """
    scorer = load(model)

    def score(rows: pl.Series) -> pl.Series:
        reviews = pl.DataFrame([own_words(column) for column in rows.struct.unnest()])
        return score_reviews(reviews, scorer).to_struct()

    rows = pl.struct(text=text) if title is None else pl.struct(text=text, title=title)
    return rows.map_batches(score, SCORES, is_elementwise=True).alias("scores")
