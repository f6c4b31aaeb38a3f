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
from plaudit.models.phrases import row_totals
from plaudit.models.storage import SavedModel, pack_strings
from plaudit.models.unsupervised.hits import (
    ANCHORS,
    SIDES,
    Anchors,
    add_hits,
    count_hits,
    file_hits,
    find_mentions,
    shipped_hits,
)
from plaudit.text.buffer import TextBuffer

SMOOTHING, FEWEST_HITS = 0.01, 4
KEY = ("language", "phrase")


def orientations(hits: pl.DataFrame) -> pl.DataFrame:
    """Each phrase's `orientation`, in the languages that have hits for both anchors."""
    positive, negative = (pl.col(side) + SMOOTHING for side in SIDES)
    totals = hits.filter(pl.min_horizontal(SIDES) > 0, phrase=ANCHORS)
    phrases = hits.filter(pl.max_horizontal(SIDES) >= FEWEST_HITS, pl.col("phrase") != ANCHORS)
    return (
        phrases.join(totals.select("language", usual=positive / negative), "language")
        .select(*KEY, orientation=(positive / negative / pl.col("usual")).log(2))
        .sort(KEY)
    )


def _mentions_by_text(corpus: Corpus, anchors: Anchors) -> pl.DataFrame:
    listed = find_mentions(corpus.buffer, anchors).group_by("row").agg(found=pl.struct(pl.all()))
    rows = pl.DataFrame({"row": np.arange(len(corpus))})
    return rows.join(listed, "row", "left", maintain_order="left").drop("row")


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
        #: The `language`, `phrase` and `orientation` of each phrase that has enough hits.
        self.phrases_ = orientations(add_hits(hits))
        if self.phrases_.is_empty():
            raise PlauditError(
                f"No phrase stands near the anchor words in {FEWEST_HITS} reviews, or one side's "
                "anchors never occur. Choose commoner anchors, or add reviews with pmi:index=FILE."
            )

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return row_totals(self._weighed(corpus), len(corpus))

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """Each known phrase's `row`, `start`, `end` (in bytes), `weight` and `orientation`."""
        found = self._weighed(Corpus(texts))
        return found.select("row", "start", "end", "weight", "orientation").sort("row", "start")

    def _weighed(self, corpus: Corpus) -> pl.DataFrame:
        found = self._mentions(corpus).join(self.phrases_, KEY, maintain_order="left")
        return found.with_columns(weight=pl.col("orientation") * math.log(2) / pl.len().over("row"))

    def _mentions(self, corpus: Corpus) -> pl.DataFrame:
        by_text = corpus.derive(_mentions_by_text, self._anchors())
        return by_text.with_row_index("row").explode("found").drop_nulls().unnest("found")

    def _anchors(self) -> Anchors:
        sides = self.positive, self.negative
        return Anchors(*((side,) if isinstance(side, str) else tuple(side) for side in sides))

    def _arrays(self) -> Arrays:
        names = {name: pack_strings(self.phrases_[name]) for name in KEY}
        return names | {"orientation": self.phrases_["orientation"].to_numpy()}

    def _restore(self, saved: SavedModel) -> None:
        values = saved.array("orientation", np.float64, None)
        columns = [pl.Series(name, saved.strings(name), pl.String) for name in KEY]
        if any(len(column) != len(values) for column in columns):
            raise ValueError("phrases and orientations do not match")
        self.phrases_ = pl.DataFrame(columns).with_columns(orientation=values)
