"""Counting the reviews in which a phrase stands near a positive or a negative anchor word."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.io.reading import open_reviews
from plaudit.models.corpus import Corpus
from plaudit.models.phrases import Runs, find_phrases
from plaudit.models.prediction import whole_texts
from plaudit.models.tokenising import tagged_words
from plaudit.models.unsupervised.matching import SPACED, Forms, PhraseList
from plaudit.text.buffer import TextBuffer
from plaudit.text.matching import keys_of
from plaudit.text.wordlists import language_file, word_lists
from plaudit.text.words import LANGUAGES, Part, Words

NEAR = 10
SIDES = ("positive", "negative")
# The hits of the anchors themselves are counted under this in place of a phrase.
ANCHORS = "*"
HITS = pl.Schema({"language": pl.String, "phrase": pl.String} | dict.fromkeys(SIDES, pl.Int64))


class Anchors(NamedTuple):
    """Where a side has no words, each language uses its own."""

    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()


def spell_out(words: Words, phrases: Runs) -> pl.Series:
    """Each phrase as it is listed: its words' forms, with spaces if the language uses them."""
    # Stems will not do here: "works" is praise, and "worked" is how a complaint begins.
    forms = words.vocabulary["form"] + " " * (words.language == SPACED)
    by_form = replace(words, vocabulary=forms.to_frame("stem"))
    return keys_of(by_form, *phrases).str.strip_chars()


_anchor_list = lru_cache(maxsize=8)(PhraseList)


def _near(words: Words, phrases: Runs, anchors: Runs) -> NDArray[np.bool_]:
    """Whether each phrase has an anchor within `NEAR` words, not counting punctuation."""
    steps = (words.parts != Part.PUNCTUATION).astype(np.int64)
    steps[words.offsets[:-1][words.offsets[:-1] < len(words)]] += NEAR  # Keeps texts apart.
    places = np.cumsum(steps)
    reaching = np.searchsorted(places[anchors.ends - 1], places[phrases.firsts] - NEAR)
    return reaching < np.searchsorted(
        places[anchors.firsts], places[phrases.ends - 1] + NEAR, "right"
    )


def find_mentions(texts: TextBuffer, anchors: Anchors) -> pl.DataFrame:
    """Each phrase and anchor: its `row`, and the columns of `HITS` as booleans."""
    found = []
    for rows, words in tagged_words(texts):
        usual = word_lists(words.language, "phrases")
        positive, negative = (own or tuple(usual[side]) for side, own in anchors._asdict().items())
        marks, entries, _ = _anchor_list(positive + negative, words.language).find(Forms.of(words))
        is_side = {"positive": entries < len(positive), "negative": entries >= len(positive)}
        phrases = find_phrases(words, "opinion")
        near = {
            side: _near(words, phrases, Runs(marks.firsts[mask], marks.ends[mask]))
            for side, mask in is_side.items()
        }
        language, forms = pl.lit(words.language), spell_out(words, phrases)
        for runs, phrase, sides in ((phrases, forms, near), (marks, pl.lit(ANCHORS), is_side)):
            table = pl.DataFrame({"row": rows[words.text_of(runs.firsts)]})
            found.append(table.with_columns(language=language, phrase=phrase, **sides))
    return pl.concat(found)


def count_hits(mentions: pl.DataFrame) -> pl.DataFrame:
    """A hit is a review, however often it has the phrase."""
    near = mentions.filter(pl.any_horizontal(SIDES))
    reviews = near.group_by("row", "language", "phrase").agg(pl.col(*SIDES).any())
    return add_hits([reviews.drop("row").cast(HITS)])


def add_hits(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    total = HITS.to_frame()
    for table in tables:
        total = pl.concat([total, table]).group_by("language", "phrase").sum()
    return total


def file_hits(path: Path, anchors: Anchors) -> pl.DataFrame:
    """The hits in a file or folder of reviews, which is read once for all folds."""
    source = open_reviews(path)
    return _file_hits(path, anchors, tuple(file.stat().st_mtime_ns for file in source.paths))


@lru_cache(maxsize=2)
def _file_hits(path: Path, anchors: Anchors, _changed: tuple[int, ...]) -> pl.DataFrame:
    texts = (Corpus(whole_texts(batch.reviews)) for batch in open_reviews(path).batches())
    return add_hits(count_hits(find_mentions(part.buffer, anchors)) for part in texts)


def hits_path(language: str) -> Path:
    return language_file(language, "hits.tsv")


@cache
def shipped_hits() -> pl.DataFrame:
    tables = (
        pl.read_csv(hits_path(language), separator="\t").with_columns(language=pl.lit(language))
        for language in LANGUAGES
    )
    return pl.concat(tables).select(HITS.names())
