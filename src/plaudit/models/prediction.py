"""Each review's language, sentiment and chance of being positive."""

from collections.abc import Iterable, Iterator
from math import isnan
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.io.columns import append_columns
from plaudit.io.escaping import without_surrogates
from plaudit.io.meaning.text import without_placeholders
from plaudit.io.reading import Batch, open_aloud, texts_as_table
from plaudit.models.contract import Model
from plaudit.models.corpus import Corpus, some_texts
from plaudit.models.explaining import evidence_lines, weighed_words
from plaudit.models.loading import ModelSource, load
from plaudit.text.buffer import TextBuffer
from plaudit.text.languages import LANGUAGE_NAMES, OTHER, language_codes

NEGATIVE, POSITIVE, NEUTRAL, UNSCORED = range(4)
SENTIMENT_NAMES = pl.Series("sentiment", ["negative", "positive", "neutral", None])
_LANGUAGES, _SENTIMENTS = LANGUAGE_NAMES.to_list(), SENTIMENT_NAMES.to_list()


def whole_texts(reviews: pl.DataFrame) -> pl.Series:
    """What a model reads: the title and the body on separate lines. Null where there is neither."""
    if "title" not in reviews or reviews["title"].null_count() == len(reviews):
        return reviews["text"]
    joined = pl.concat_str("title", "text", separator="\n")
    return reviews.select(text=pl.coalesce(joined, "text", "title")).to_series()


def _score(texts: TextBuffer, model: Model) -> tuple[NDArray[Any], ...]:
    """Each text's language and sentiment, as codes, and its `p_positive`, or NaN."""
    languages = language_codes(texts)
    scored = texts.ends > texts.starts
    if not model.scores_any_language:
        scored &= languages != OTHER
    verdicts = model.judge(some_texts(texts, scored))

    p_positive = np.full(len(texts), np.nan)
    p_positive[scored] = verdicts.p_positive
    sentiments = np.full(len(texts), UNSCORED, np.uint8)
    sentiments[scored] = np.where(verdicts.neutral, NEUTRAL, verdicts.p_positive > 0.5)
    return languages, sentiments, p_positive


def score_reviews(reviews: pl.DataFrame, model: Model) -> pl.DataFrame:
    """`language`, `sentiment` and `p_positive` for a table with `text` and perhaps `title`."""
    languages, sentiments, p_positive = _score(TextBuffer.from_series(whole_texts(reviews)), model)
    return pl.DataFrame(
        [
            LANGUAGE_NAMES[languages],
            SENTIMENT_NAMES[sentiments],
            pl.Series("p_positive", p_positive, nan_to_null=True),
        ]
    )


def score_strings(texts: Iterable[str | None], model: Model) -> list[dict[str, Any]]:
    """The answers of `predict`, without the millisecond that making its tables takes."""
    strings = without_placeholders([without_surrogates(text or "") for text in texts])
    columns = (column.tolist() for column in _score(Corpus(strings).buffer, model))
    return [
        {
            "language": _LANGUAGES[language],
            "sentiment": _SENTIMENTS[sentiment],
            "p_positive": None if isnan(p_positive) else p_positive,
        }
        for language, sentiment, p_positive in zip(*columns, strict=True)
    ]


def predict_batches(
    batches: Iterable[Batch], model: Model, *, explain: bool = False
) -> Iterator[pl.DataFrame]:
    for batch in batches:
        scores = score_reviews(batch.reviews, model)
        if explain:
            scores = scores.with_columns(evidence_lines(_scored_texts(batch, scores), model))
        yield append_columns(batch.original, scores)


def _scored_texts(batch: Batch, scores: pl.DataFrame) -> pl.Series:
    return whole_texts(batch.reviews).set(scores["sentiment"].is_null(), None)


def explain(reviews: Any, *, model: ModelSource = "fast", **read_options: Any) -> pl.DataFrame:
    """The words that moved each review's score, strongest first.

    The columns are `review` (its row), `words`, `start` and `end` (in the title, a line break and
    the body, or in the body where there is no title), and `weight` (in log-odds).
    """
    scorer, found, rows_before = load(model), [], 0
    for batch in open_aloud(texts_as_table(reviews), read_options, words_only=True).batches():
        texts = _scored_texts(batch, score_reviews(batch.reviews, scorer))
        found.append(weighed_words(texts, scorer).with_columns(pl.col("review") + rows_before))
        rows_before += len(texts)
    return pl.concat(found)
