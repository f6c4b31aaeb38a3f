"""What the encoder learns from. Each token costs time, so the examples are chosen with care."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import opencc
import polars as pl
from scipy.special import expit, logit
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from training.corpora import LANGUAGES, corpus, drawn
from training.people import people_sentences
from training.sentences import labelled_sentences, written_sentences

#: Neither these sets nor the sentences labelled in them are learned from.
HELD_OUT = ("en/android_apps", "zh/hotpot", "zh/nlpcc2014", "ja/amazon")

#: Reviews of each class in a round, and a guess at the share of labels that the text belies.
SOURCES = {
    "en/amazon24": (90, 0.03),
    "en/blitzer": (30, 0.03),
    "en/cebab": (55, 0.02),
    "en/devices": (8, 0.05),
    "en/hotels": (22, 0.03),
    "en/imdb": (30, 0.03),
    "en/imdb_cad": (8, 0.03),
    "en/pet_insurance": (16, 0.03),
    "en/pros_cons": (35, 0.05),
    "en/social_apps": (35, 0.08),
    "zh/chnsenticorp": (20, 0.04),
    "zh/dianping": (40, 0.12),
    "zh/douban_books": (25, 0.10),
    "zh/jd_binary": (12, 0.12),
    "zh/jd_food": (28, 0.06),
    "zh/jd_stars": (12, 0.12),
    "zh/shopping": (90, 0.04),
    "ja/chabsa": (3, 0.05),
    "ja/hotels": (32, 0.04),
    "ja/music_apps": (50, 0.05),
    "ja/webis": (45, 0.04),
}
THREE_STARS_PER_CLASS_ROW = 0.25
#: Of each language in a round.
SENTENCES, EXPRESSIONS, PEOPLE = 560, 200, 15
CANDIDATES_PER_ROW_OF_ROUND = 200
PREFERRED_BYTES = 500
SHARE_WITH_TITLE = 0.25
SHARE_IN_TRADITIONAL = 0.2

#: The two targets, each a probability, and the weight of each in the loss.
TARGETS = ("positive", "neutral")
WEIGHTS = ("positive_weight", "neutral_weight")
SENTENCE_TARGETS = pl.DataFrame(
    [
        ("positive", 0.99, 0.0, 1.0, 0.7),
        ("negative", 0.01, 0.0, 1.0, 0.7),
        ("neutral", 0.5, 1.0, 0.4, 0.7),
        ("mixed", 0.5, 0.9, 0.7, 0.7),
    ],
    schema=("sentiment", *TARGETS, *WEIGHTS),
    orient="row",
)

to_traditional = opencc.OpenCC("s2hk").convert


def _candidates(name: str) -> pl.DataFrame:
    """A set's pool reviews, short ones first: they teach about as much, for less."""
    rows = corpus(name).filter("pool")
    if "title" in rows:
        titled = pl.Series(np.random.default_rng(0).random(len(rows)) < SHARE_WITH_TITLE)
        both = pl.concat_str("title", "text", separator="\n", ignore_nulls=True)
        rows = rows.with_columns(text=pl.when(titled).then(both).otherwise("text"))
    rating = pl.col("rating") if "rating" in rows and name != "en/imdb" else pl.lit(None)
    rows = rows.select(
        "text", pl.col("label").cast(int), rating=rating.cast(float), set=pl.lit(name)
    )
    rows = rows.filter(pl.col("label").is_not_null() | (pl.col("rating") == 3))
    length = rows["text"].str.len_bytes().to_numpy()
    rows = drawn(rows, 1 / (1 + (length / PREFERRED_BYTES) ** 2), seed=1)
    place = pl.int_range(pl.len()).over("label")
    return rows.filter(place < CANDIDATES_PER_ROW_OF_ROUND * SOURCES[name][0])


def _ngram_log_odds(rows: pl.DataFrame, language: str) -> np.ndarray:
    """What a bag of n-grams makes of each review when it has not learned from it."""
    analyzer = "word" if language == "en" else "char"
    hasher = HashingVectorizer(analyzer=analyzer, ngram_range=(1, 2), norm=None, binary=True)
    features = TfidfTransformer().fit_transform(hasher.transform(rows["text"]))
    model = LinearSVC(C=0.3, class_weight="balanced", tol=0.1, dual=True, random_state=0)
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    margins = cross_val_predict(
        model, features, rows["label"], cv=folds, method="decision_function"
    )
    return 3.5 * margins  # About the slope that turns these margins into log odds.


def _reviews(language: str) -> Iterator[pl.DataFrame]:
    rows = pl.concat(_candidates(name) for name in SOURCES if name.startswith(language))
    yield rows.filter(pl.col("label").is_null()).with_columns(
        positive=0.45, neutral=0.5, positive_weight=0.3, neutral_weight=0.4
    )
    rows = rows.drop_nulls("label")
    log_odds = _ngram_log_odds(rows, language)
    sign = 2 * rows["label"].to_numpy() - 1
    noise = np.array([SOURCES[name][1] for name in rows["set"]])
    # The label and the n-grams are two witnesses. Where the label loses, it is probably wrong.
    positive = expit(sign * logit(1 - noise) + log_odds)
    rows = rows.with_columns(
        positive=positive,
        neutral=pl.col("rating").replace_strict(
            {1.0: 0.0, 5.0: 0.0, 2.0: 0.12, 4.0: 0.12}, default=0.04
        ),
        positive_weight=1.0,
        neutral_weight=0.4,
    )
    unsure = 0.2 + np.exp(-((log_odds / 2.5) ** 2))
    short = 1 / (1 + rows["text"].str.len_bytes().to_numpy() / PREFERRED_BYTES)
    yield drawn(rows, unsure * short, seed=2).filter(
        (pl.col("positive") - pl.col("label")).abs() < 0.3
    )


def reviews(cache: Path) -> pl.DataFrame:
    """Pool reviews with their targets, in the order in which they are to be learned."""
    if not cache.exists():
        pl.concat(part for language in LANGUAGES for part in _reviews(language)).write_parquet(
            cache
        )
    return pl.read_parquet(cache)


def _sentences(language: str, *parts: pl.DataFrame) -> pl.DataFrame:
    rows = pl.concat(part["text", "sentiment"] for part in parts)
    rows = rows.join(SENTENCE_TARGETS, on="sentiment", maintain_order="left")
    return rows.with_columns(set=pl.lit(f"{language}/sentences")).sample(
        fraction=1, shuffle=True, seed=3
    )


class Rounds:
    """About 3,800 examples at a time, in fixed shares of language, source and class."""

    def __init__(self, cache: Path) -> None:
        self.queues = []
        for language in LANGUAGES:
            labelled = labelled_sentences(language).filter(~pl.col("set").is_in(HELD_OUT))
            written = written_sentences(language), written_sentences(f"{language}-reviews")
            expressions = written_sentences(f"{language}-expressions")
            self.queues += [
                (_sentences(language, labelled, *written), SENTENCES),
                (_sentences(language, expressions), EXPRESSIONS),
                (_sentences(language, people_sentences(language)), PEOPLE),
            ]
        for (name, label), rows in reviews(cache).group_by("set", "label", maintain_order=True):
            share = THREE_STARS_PER_CLASS_ROW if label is None else 1
            self.queues.append((rows, round(SOURCES[name][0] * share)))

    def __getitem__(self, number: int) -> pl.DataFrame:
        rows = pl.concat(
            rows[np.arange(number * count, (number + 1) * count) % len(rows)].select(
                "set", "text", *TARGETS, *WEIGHTS
            )
            for rows, count in self.queues
        )
        chosen = np.random.default_rng(number).random(len(rows)) < SHARE_IN_TRADITIONAL
        texts = [
            to_traditional(text) if convert and name.startswith("zh") else text
            for name, text, convert in zip(rows["set"], rows["text"], chosen, strict=True)
        ]
        return rows.with_columns(text=pl.Series(texts))
