"""Turney's PMI-IR (2002): a phrase is judged by the company that it keeps."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.phrases import KEY, Runs, keyed_phrases, phrase_places
from plaudit.models.storage import SavedModel, pack_strings
from plaudit.models.tokenising import Ragged
from plaudit.models.unsupervised.hits import (
    ANCHORS,
    SIDES,
    Anchors,
    add_hits,
    count_hits,
    file_hits,
    find_mentions,
    shipped_hits,
    spell_out,
)
from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import KeyIndex, string_hashes
from plaudit.text.words import Words

SMOOTHING, FEWEST_HITS = 0.01, 4
NAMES = ("language", "phrase")


def orientations(hits: pl.DataFrame) -> pl.DataFrame:
    """Each phrase's `orientation`, in the languages that have hits for both anchors."""
    positive, negative = (pl.col(side) + SMOOTHING for side in SIDES)
    totals = hits.filter(pl.min_horizontal(SIDES) > 0, phrase=ANCHORS)
    phrases = hits.filter(pl.max_horizontal(SIDES) >= FEWEST_HITS, pl.col("phrase") != ANCHORS)
    return (
        phrases.join(totals.select("language", usual=positive / negative), "language")
        .select(*NAMES, orientation=(positive / negative / pl.col("usual")).log(2))
        .sort(NAMES)
    )


def _mentions_by_text(corpus: Corpus, anchors: Anchors) -> pl.DataFrame:
    listed = find_mentions(corpus.buffer, anchors).group_by("row").agg(found=pl.struct(pl.all()))
    rows = pl.DataFrame({"row": np.arange(len(corpus))})
    return rows.join(listed, "row", "left", maintain_order="left").drop("row")


def _phrase_keys(words: Words, phrases: Runs) -> NDArray[np.uint64]:
    return string_hashes(words.language + spell_out(words, phrases))


class PMI(Method):
    """Positive where the mean orientation of a review's phrases is above 0.

    Hits are counted in the texts given to `fit` and in the file or folder `index`. The shipped
    counts are added to them, unless `built_in` is false or anchor words are given.
    """

    name: ClassVar[str] = "pmi"
    needs_labels: ClassVar[bool] = False
    trains_quickly: ClassVar[bool] = True

    positive: str | Sequence[str] = ()
    negative: str | Sequence[str] = ()
    index: str | Path | None = None
    built_in: bool = True

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        hits = [count_hits(self._mentions(corpus))]
        if self.index:
            hits.append(file_hits(Path(self.index).expanduser(), self._anchors()))
        if self.built_in and not any(self._anchors()):
            hits.append(shipped_hits())
        self._keep(orientations(add_hits(hits)))
        if self.phrases_.is_empty():
            raise PlauditError(
                f"No phrase stands near the anchor words in {FEWEST_HITS} reviews, or one side's "
                "anchors never occur. Choose commoner anchors, or add reviews with pmi:index=FILE."
            )

    def _keep(self, phrases: pl.DataFrame) -> None:
        #: The `language`, `phrase` and `orientation` of each phrase that has enough hits.
        self.phrases_ = phrases
        self._index = KeyIndex(string_hashes(phrases["language"] + phrases["phrase"]))

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        known, _, weights = self._weighed(corpus)
        return np.bincount(known.rows, weights, len(corpus)).astype(np.float64)

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """Each known phrase's `row`, `start`, `end` (in bytes), `weight` and `orientation`."""
        known, orientation, weights = self._weighed(Corpus(texts))
        return phrase_places(known).with_columns(weight=weights, orientation=orientation)

    def _weighed(self, corpus: Corpus) -> tuple[Ragged, NDArray[np.float64], NDArray[np.float64]]:
        """Each text's known phrases, their orientations, and their shares of its log-odds."""
        phrases = corpus.derive(keyed_phrases, "opinion", _phrase_keys)
        rows = self._index.rows(phrases.values[:, KEY].copy())
        known, orientation = phrases.keep(rows >= 0), self.phrases_["orientation"].to_numpy()
        orientation = orientation[rows[rows >= 0]]
        return known, orientation, orientation * math.log(2) / known.lengths[known.rows]

    def _mentions(self, corpus: Corpus) -> pl.DataFrame:
        by_text = corpus.derive(_mentions_by_text, self._anchors())
        return by_text.with_row_index("row").explode("found").drop_nulls().unnest("found")

    def _anchors(self) -> Anchors:
        sides = self.positive, self.negative
        return Anchors(*((side,) if isinstance(side, str) else tuple(side) for side in sides))

    def _arrays(self) -> Arrays:
        names = {name: pack_strings(self.phrases_[name]) for name in NAMES}
        return names | {"orientation": self.phrases_["orientation"].to_numpy()}

    def _restore(self, saved: SavedModel) -> None:
        values = saved.array("orientation", np.float64, None)
        columns = [pl.Series(name, saved.strings(name), pl.String) for name in NAMES]
        if any(len(column) != len(values) for column in columns):
            raise ValueError("phrases and orientations do not match")
        self._keep(pl.DataFrame(columns).with_columns(orientation=values))
