"""Counting positive and negative words."""

from functools import lru_cache
from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.base import Arrays, Method
from plaudit.models.contract import TOKEN_WEIGHTS
from plaudit.models.corpus import Corpus
from plaudit.models.storage import SavedModel, pack_strings
from plaudit.models.tokenising import by_language
from plaudit.models.unsupervised.lists import OpinionWords, Paths, read_words, shipped_words
from plaudit.models.unsupervised.matching import Forms
from plaudit.models.unsupervised.weighing import Glossary, Groups, Kind
from plaudit.text.buffer import TextBuffer
from plaudit.text.words import LANGUAGES

# Less than any word weighs, so it decides only ties.
TIE_BREAKER = 0.001

Lists = tuple[OpinionWords, ...]  # One for each language.


class Glossaries:
    """Each language's glossary. It takes the language's segmenter, so it is made on first use."""

    def __init__(self, method: "type[Lexicon]", lists: Lists) -> None:
        self.method, self.lists = method, dict(zip(LANGUAGES, lists, strict=True))
        self._made: dict[str, Glossary] = {}

    def __getitem__(self, language: str) -> Glossary:
        if language not in self._made:
            groups = self.method.groups(language, self.lists[language])
            self._made[language] = Glossary(groups, language)
        return self._made[language]


# Models with the same lists share one, so that all the folds of a corpus share their totals.
_glossaries = lru_cache(maxsize=8)(Glossaries)


def _totals(corpus: Corpus, glossaries: Glossaries) -> NDArray[np.float64]:
    totals = np.empty(len(corpus))
    for rows, texts, language in by_language(corpus.buffer):
        totals[rows] = glossaries[language].weigh(Forms.split(texts, language)).totals
    return totals


class Lexicon(Method):
    """Positive where a review has at least as many positive words as negative ones.

    `lexicon` names a user's own lists, which then serve for every language.
    """

    name: ClassVar[str] = "lexicon"
    needs_labels: ClassVar[bool] = False
    trains_quickly: ClassVar[bool] = True

    lexicon: Paths | None = None

    @staticmethod
    def groups(language: str, listed: OpinionWords) -> Groups:
        """All the words and phrases to look for."""
        return [(Kind.POSITIVE, listed.positive), (Kind.NEGATIVE, listed.negative)]

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        own = read_words(self.lexicon) if self.lexicon else None
        lists = tuple(own or shipped_words(language) for language in LANGUAGES)
        self.glossaries_ = _glossaries(type(self), lists)

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return corpus.derive(_totals, self.glossaries_) + TIE_BREAKER

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of each word that counted."""
        tables = []
        for rows, part, language in by_language(texts):
            forms = Forms.split(part, language)
            (runs, _, bounds), weights, _ = self.glossaries_[language].weigh(forms)
            owners = np.repeat(np.arange(len(rows)), np.diff(bounds))
            edges = forms.spans.starts[runs.firsts], forms.spans.ends[runs.ends - 1]
            columns = [rows[owners], *(edge - forms.origins[owners] for edge in edges), weights]
            tables.append(pl.DataFrame(columns, TOKEN_WEIGHTS, orient="col"))
        return pl.concat(tables).filter(pl.col("weight") != 0).sort("row", "start")

    def _arrays(self) -> Arrays:
        return {
            f"{language}.{side}": pack_strings(words)
            for language, listed in self.glossaries_.lists.items()
            for side, words in listed._asdict().items()
        }

    def _restore(self, saved: SavedModel) -> None:
        lists = tuple(
            OpinionWords(*(tuple(saved.strings(f"{name}.{side}")) for side in OpinionWords._fields))
            for name in LANGUAGES
        )
        self.glossaries_ = _glossaries(type(self), lists)
