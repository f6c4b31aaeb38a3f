"""What the model learns from, and how much each example counts."""

import polars as pl

from plaudit.models.prediction import whole_texts
from training.corpora import LANGUAGES, pool
from training.people import people_sentences
from training.sentences import labelled_sentences, taught_clauses, written_sentences

HELD_OUT_SENTENCES = "written/held-out"
SENTIMENT_TARGETS = {"positive": 1.0, "negative": 0.0, "neutral": 0.5, "mixed": 0.5}

# Weights for learning sentiment, where a usual review is 1.
THREE_STAR_WEIGHT = 0.4
SENTENCE_WEIGHT = 5.0
CLAUSE_WEIGHT = 2.0
PEOPLE_WEIGHT = 20.0
# A rare class is weighed up to balance its set, but no further than this.
MOST_CLASS_WEIGHT = 4
# A large set counts for less than its size, so that no one domain decides a word's weight.
USUAL_SET_SIZE, SET_SIZE_POWER = 20_000, 0.4
# Japanese has few reviews that are not of hotels.
SET_WEIGHTS = dict.fromkeys(["ja/amazon", "ja/music_apps", "ja/webis"], 3)
# A long review's first and last sentences mostly give its verdict, so they are examples too.
END_WEIGHT, LONG_BYTES, SENTENCE = 0.4, 200, r"[^.!?。！？\n]+[.!?。！？\n]*"

# Weights for learning whether there is an opinion, where a sentence with one is 1. Stars show that
# a review holds one somewhere, which teaches something only if the review is short.
NO_OPINION_WEIGHT = 3.0
CLAUSE_OPINION_WEIGHT = 0.2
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
        weight=weight * (USUAL_SET_SIZE / labelled) ** SET_SIZE_POWER * SET_WEIGHTS.get(name, 1),
        has_opinion=pl.lit(1.0),
        opinion_weight=pl.when(shows_opinion).then(SHORT_REVIEW_WEIGHT).otherwise(0.0),
    )


def _ends(reviews: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text")
    long = reviews.filter(pl.col("target") != 0.5, text.str.len_bytes() > LONG_BYTES)
    long = long.with_columns(text.str.extract_all(SENTENCE)).filter(text.list.len() > 2)
    long = long.with_columns(kind=pl.lit("end"), weight=END_WEIGHT * pl.col("weight"))
    return pl.concat(long.with_columns(text.list.get(place)) for place in (0, -1))


def _opinion_weight(has_opinion: pl.Expr) -> pl.Expr:
    return has_opinion + NO_OPINION_WEIGHT * (1 - has_opinion)


def _sentences(rows: pl.DataFrame) -> pl.DataFrame:
    has_opinion = (pl.col("sentiment") != "neutral").cast(pl.Float64)
    return rows.select(
        "text",
        "set",
        kind=pl.lit("sentence"),
        target=pl.col("sentiment").replace_strict(SENTIMENT_TARGETS),
        weight=pl.lit(SENTENCE_WEIGHT),
        has_opinion=has_opinion,
        opinion_weight=_opinion_weight(has_opinion),
    )


def _clauses(rows: pl.DataFrame) -> pl.DataFrame:
    has_opinion = 1 - pl.col("neutral")
    return rows.select(
        "text",
        "set",
        kind=pl.lit("clause"),
        target="positive",
        weight=pl.lit(CLAUSE_WEIGHT),
        has_opinion=has_opinion,
        opinion_weight=CLAUSE_OPINION_WEIGHT * _opinion_weight(has_opinion),
    )


def examples() -> pl.DataFrame:
    """Pool reviews with their stars' labels, parts of them, and model-written text."""
    held_out = written_sentences("held-out").with_columns(set=pl.lit(HELD_OUT_SENTENCES))
    parts = [_clauses(taught_clauses()), _sentences(held_out)]
    for language in LANGUAGES:
        reviews = pl.concat(_reviews(name, rows) for name, rows in pool(language).items())
        parts += [reviews, _ends(reviews), _sentences(labelled_sentences(language))]
        names = language, f"{language}-reviews", f"{language}-expressions"
        written, people = pl.concat(map(written_sentences, names)), people_sentences(language)
        source = pl.lit(f"written/{language}")
        parts.append(_sentences(written.with_columns(set=source)))
        # A name that counted against there being an opinion could make a review neutral.
        people = _sentences(people.with_columns(set=source))
        parts.append(people.with_columns(weight=PEOPLE_WEIGHT, opinion_weight=0.0))
    return pl.concat(parts, rechunk=True)
