"""What the model learns from, and how much each example counts."""

import polars as pl

from plaudit.models.prediction import whole_texts
from training.corpora import LANGUAGES, pool
from training.sentences import labelled_sentences, written_sentences

SENTIMENT_TARGETS = {"positive": 1.0, "negative": 0.0, "neutral": 0.5, "mixed": 0.5}

# Weights for learning sentiment, where a usual review is 1.
THREE_STAR_WEIGHT = 0.4
SENTENCE_WEIGHT = 6.0
# A rare class is weighed up to balance its set, but no further than this.
MOST_CLASS_WEIGHT = 4
# A large set counts for less than its size, so that no one domain decides a word's weight.
USUAL_SET_SIZE, SET_SIZE_POWER = 20_000, 0.4

# Weights for learning whether there is an opinion, where a sentence with one is 1. Stars show that
# a review holds one somewhere, which teaches something only if the review is short.
NO_OPINION_WEIGHT = 3.0
SHORT_REVIEW_WEIGHT, SHORT_REVIEW_BYTES = 0.15, 150


def _reviews(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    if "title" in rows:  # Users' files come with titles and without.
        rows = rows.with_columns(title=pl.when(pl.col("row") % 2 == 0).then("title"))
    text, label = pl.lit(whole_texts(rows)), pl.col("label")
    if name == "en/amazon24":  # It is tokenised ("do n't"). Some is left so, for users' like it.
        joined = text.str.replace_all(r" (n't|'[a-z]+)\b", "$1")
        text = pl.when(pl.col("row") % 6 == 0).then(text).otherwise(joined)
    labelled = rows["label"].count()
    balance = (labelled / 2 / pl.len().over(label)).clip(upper_bound=MOST_CLASS_WEIGHT)
    weight = pl.when(label.is_null()).then(THREE_STAR_WEIGHT).otherwise(balance)
    shows_opinion = label.is_not_null() & (text.str.len_bytes() < SHORT_REVIEW_BYTES)
    return rows.select(
        text=text,
        set=pl.lit(name),
        kind=pl.lit("review"),
        target=label.cast(pl.Float64).fill_null(0.5),
        weight=weight * (USUAL_SET_SIZE / labelled) ** SET_SIZE_POWER,
        has_opinion=pl.lit(True),
        opinion_weight=pl.when(shows_opinion).then(SHORT_REVIEW_WEIGHT).otherwise(0.0),
    )


def _sentences(rows: pl.DataFrame) -> pl.DataFrame:
    has_opinion = pl.col("sentiment") != "neutral"
    return rows.select(
        "text",
        "set",
        kind=pl.lit("sentence"),
        target=pl.col("sentiment").replace_strict(SENTIMENT_TARGETS),
        weight=pl.lit(SENTENCE_WEIGHT),
        has_opinion=has_opinion,
        opinion_weight=pl.when(has_opinion).then(1.0).otherwise(NO_OPINION_WEIGHT),
    )


def examples() -> pl.DataFrame:
    """Pool reviews with their stars' labels, and model-labelled and model-written sentences."""
    parts = []
    for language in LANGUAGES:
        parts += [_reviews(name, rows) for name, rows in pool(language).items()]
        parts.append(_sentences(labelled_sentences(language)))
        for name in (language, f"{language}-expressions"):
            written = written_sentences(name).with_columns(set=pl.lit(f"written/{name}"))
            parts.append(_sentences(written))
    return pl.concat(parts, rechunk=True)
