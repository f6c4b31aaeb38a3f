"""Counting positive and negative words."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.phrases import Runs, row_totals, run_table
from plaudit.models.storage import SavedModel, pack_strings
from plaudit.models.tokenising import tagged_words
from plaudit.models.unsupervised.lists import OpinionWords, Paths, read_words, shipped_words
from plaudit.models.unsupervised.matching import find_listed
from plaudit.text.buffer import TextBuffer
from plaudit.text.words import LANGUAGES, Words

# Less than any word weighs, so it decides only ties.
TIE_BREAKER = 0.001

Lists = tuple[OpinionWords, ...]  # One for each language.
Weigh = Callable[[Words, OpinionWords], tuple[Runs, NDArray[np.float64]]]


def count_words(words: Words, listed: OpinionWords) -> tuple[Runs, NDArray[np.float64]]:
    runs, entries = find_listed(words, listed.positive + listed.negative)
    return runs, np.where(entries < len(listed.positive), 1.0, -1.0)


def _weighed(texts: TextBuffer, weigh: Weigh, lists: Lists) -> pl.DataFrame:
    found = []
    for rows, words in tagged_words(texts):
        runs, weights = weigh(words, lists[LANGUAGES.index(words.language)])
        found.append(run_table(rows, words, runs).with_columns(weight=weights))
    return pl.concat(found)


def _totals(corpus: Corpus, weigh: Weigh, lists: Lists) -> NDArray[np.float64]:
    return row_totals(_weighed(corpus.buffer, weigh, lists), len(corpus))


class Lexicon(Method):
    """Positive where a review has at least as many positive words as negative ones.

    `lexicon` names a user's own lists, which then serve for every language.
    """

    name: ClassVar[str] = "lexicon"
    needs_labels: ClassVar[bool] = False
    trains_quickly: ClassVar[bool] = True
    _weigh: ClassVar = staticmethod(count_words)

    lexicon: Paths | None = None

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        own = read_words(self.lexicon) if self.lexicon else None
        self.lists_ = tuple(own or shipped_words(language) for language in LANGUAGES)

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return corpus.derive(_totals, self._weigh, self.lists_) + TIE_BREAKER

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of each word that counted."""
        return _weighed(texts, self._weigh, self.lists_).sort("row", "start")

    def _arrays(self) -> Arrays:
        return {
            f"{language}.{side}": pack_strings(words)
            for language, listed in zip(LANGUAGES, self.lists_, strict=True)
            for side, words in listed._asdict().items()
        }

    def _restore(self, saved: SavedModel) -> None:
        self.lists_ = tuple(
            OpinionWords(*(tuple(saved.strings(f"{name}.{side}")) for side in OpinionWords._fields))
            for name in LANGUAGES
        )
