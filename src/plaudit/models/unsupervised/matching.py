"""Finding listed words and phrases by their dictionary forms."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.phrases import Runs
from plaudit.text.matching import keys_of, match_phrases
from plaudit.text.words import Words, split_words


def _keyed_by(words: Words, column: str) -> Words:
    """Stems will not do here: "works" is praise, and "worked" is how a complaint begins."""
    space = pl.col("stem").str.extract("( ?)$")
    return replace(words, vocabulary=words.vocabulary.with_columns(stem=pl.col(column) + space))


def forms_of(words: Words, runs: Runs) -> pl.Series:
    return keys_of(_keyed_by(words, "form"), *runs)


@lru_cache(maxsize=32)
def _keys(listed: tuple[str, ...], language: str) -> pl.Series:
    words = split_words(pl.Series(listed, dtype=pl.String), language)
    return keys_of(_keyed_by(words, "base"), words.offsets[:-1], words.offsets[1:])


def find_listed(words: Words, listed: tuple[str, ...]) -> tuple[Runs, NDArray[np.int32]]:
    """The longest matches that do not overlap, and where each first stands in `listed`."""
    entries, lengths = match_phrases(_keyed_by(words, "base"), _keys(listed, words.language))
    ends = np.flatnonzero(entries >= 0) + 1
    firsts = ends - lengths[ends - 1]
    next_first = np.minimum.accumulate(np.append(firsts, len(words))[::-1])[::-1][1:]
    clear = ends <= next_first
    return Runs(firsts[clear], ends[clear]), entries[ends[clear] - 1]
