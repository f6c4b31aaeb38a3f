"""From the weights of tokens to the words and phrases that a person would point at."""

import polars as pl

from plaudit.errors import PlauditError
from plaudit.models.contract import Model
from plaudit.models.corpus import Corpus
from plaudit.models.tokenising import tokens
from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import characters_before, span_strings
from plaudit.text.tokens import END, START

# A word is left out where it weighs less than this share of its review's heaviest.
LEAST_SHARE = 0.12
PHRASES_IN_A_LINE = 5


def weighed_words(texts: pl.Series, model: Model) -> pl.DataFrame:
    """`review`, `words`, `start`, `end` (in characters) and `weight`, strongest first."""
    if not hasattr(model, "token_weights"):
        raise PlauditError(
            "This model cannot say which words moved its score. "
            "Use fast, or a linear or word-list method."
        )
    buffer = TextBuffer.from_series(texts)
    weighed = model.token_weights(buffer)
    if "orientation" not in weighed:  # Those are whole phrases already.
        weighed = _join_neighbours(_by_word(weighed, buffer))
    weighed = weighed.filter(pl.col("weight") != 0).sort("row", "start")

    origins = buffer.starts[weighed["row"].to_numpy()]
    starts, ends = (origins + weighed[edge].to_numpy() for edge in ("start", "end"))
    first, start, end = (characters_before(buffer, at) for at in (origins, starts, ends))
    return weighed.select(
        pl.col("row").cast(pl.Int64).alias("review"),
        span_strings(buffer.spans(starts, ends)).alias("words"),
        pl.Series("start", start - first),
        pl.Series("end", end - first),
        pl.exclude("row", "start", "end"),
    ).sort("review", -pl.col("weight").abs(), "start")


def _by_word(weighed: pl.DataFrame, texts: TextBuffer) -> pl.DataFrame:
    """Add up the characters of each Chinese or Japanese word, so that no phrase cuts one."""
    found = tokens(Corpus(texts), "inflected words")
    spans = {"row": found.rows, "start": found.values[:, START], "end": found.values[:, END]}
    words = pl.DataFrame(spans).cast(pl.Int64)
    weights = weighed.filter(pl.col("end") > pl.col("start")).cast(
        {"row": pl.Int64, "start": pl.Int64}
    )
    return (
        weights.sort("row", "start")
        .select("row", "weight", at="start", at_least="end")
        .join_asof(words, left_on="at", right_on="start", by="row", check_sortedness=False)
        .group_by("row", "start")
        .agg(pl.max_horizontal("end", "at_least").max(), pl.col("weight").sum())
    )


def _join_neighbours(words: pl.DataFrame) -> pl.DataFrame:
    """Adjacent words that pull one way are one phrase, such as "not working"."""
    row, start, end, weight = map(pl.col, ("row", "start", "end", "weight"))
    heavy = words.filter(weight.abs() >= LEAST_SHARE * weight.abs().max().over("row"))
    apart = (row != row.shift()) | (start > end.shift() + 1) | (weight * weight.shift() < 0)
    return (
        heavy.sort("row", "start")
        .group_by(phrase=apart.fill_null(True).cum_sum())
        .agg(row.first(), start.min(), end.max(), weight.sum())
        .drop("phrase")
    )


def evidence_lines(texts: pl.Series, model: Model) -> pl.Series:
    """For each text, its strongest phrases: `fell apart (-3.1); lovely (+0.8)`."""
    weight = pl.col("weight").round(1)
    sign = pl.when(weight > 0).then(pl.lit("+")).otherwise(pl.lit(""))
    phrase = pl.format("{} ({}{})", pl.col("words").str.replace_all(r"\s+", " "), sign, weight)
    lines = (
        weighed_words(texts, model)
        .filter(weight != 0)
        .group_by("review")
        .agg(evidence=phrase.head(PHRASES_IN_A_LINE).str.join("; "))
    )
    blank = pl.repeat(None, len(texts), dtype=pl.String, eager=True).alias("evidence")
    return blank.scatter(lines["review"], lines["evidence"])
