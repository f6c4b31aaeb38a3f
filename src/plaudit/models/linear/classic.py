"""What naive Bayes and MaxEnt share: their features, and one weight for each."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.linear.explaining import by_token
from plaudit.models.linear.features import (
    FeatureSet,
    KeyedWeights,
    feature_counts,
    feature_keys,
    feature_places,
    information_gain,
)
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import Segmentation, stop_word_hashes
from plaudit.text.buffer import TextBuffer

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class ClassicLinear(Method):
    """A subclass supplies `_weigh`. docs/methods.md describes the settings."""

    trains_quickly: ClassVar[bool] = True
    counts_repeats: ClassVar[bool] = False

    ngrams: Literal[1, 2, 3] = 2
    phrases: bool = False
    stop_words: bool = False
    select: int | None = None
    segmentation: Segmentation = "characters"
    balanced: bool = True

    @abstractmethod
    def _weigh(self, matrix: csr_array, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """The weight of each column, and last the bias.

        `shares[row, c]` is how much that row counts for class `c`: 0 for the class that it is not.
        """

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self.stop_words_ = stop_word_hashes(self.stop_words)
        counts = corpus.derive(feature_counts, self._feature_set())
        keys, matrix = (
            counts.keys,
            counts.matrix if self.counts_repeats else presence(counts.matrix),
        )
        # The columns are the whole corpus's: those that only other folds have must go.
        kept = np.zeros(len(keys), np.bool_)
        kept[matrix.indices] = True
        if not kept.any():
            raise PlauditError("The training reviews hold no words. Check the text column.")
        members, sizes = np.eye(2)[positive.astype(np.intp)], np.bincount(positive)
        if self.select:
            having = class_totals(presence(matrix), members)[:, kept]
            gains = information_gain(having, sizes)
            kept[np.flatnonzero(kept)[np.argsort(-gains, kind="stable")[self.select :]]] = False
        shares = members * sizes.mean() / sizes if self.balanced else members
        weights = self._weigh(matrix if kept.all() else matrix[:, kept], shares)
        self.weights_, self.bias_ = KeyedWeights(keys[kept], weights[:-1]), weights[-1]

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        keys = feature_keys(corpus, self._feature_set())
        return self.weights_.totals(keys, self.counts_repeats) + self.bias_

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of each token."""
        corpus = Corpus(texts)
        places = feature_places(corpus, self._feature_set())
        weight = pl.lit(pl.Series(self.weights_.of(places["key"].to_numpy(writable=True))))
        repeats = 1 if self.counts_repeats else pl.len().over("row", "key")
        return by_token(corpus, places.with_columns(weight=weight / repeats), self.segmentation)

    def _feature_set(self) -> FeatureSet:
        stop_words = tuple(self.stop_words_.tolist())
        return FeatureSet(self.segmentation, int(self.ngrams), self.phrases, stop_words)

    def _arrays(self) -> Arrays:
        return {
            "keys": self.weights_.keys,
            "weights": self.weights_.weights,
            "bias": np.array([self.bias_]),
            "stop_words": self.stop_words_,
        }

    def _restore(self, saved: SavedModel) -> None:
        keys = saved.array("keys", np.uint64, None)
        if not len(keys):
            raise ValueError("there are no features")
        self.weights_ = KeyedWeights(keys, saved.array("weights", np.float64, len(keys)))
        self.bias_ = saved.array("bias", np.float64, 1).item()
        self.stop_words_ = saved.array("stop_words", np.uint32, None)


def presence(matrix: csr_array) -> csr_array:
    return type(matrix)((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


def class_totals(matrix: csr_array, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each column's sum over the negative rows, and over the positive ones."""
    return (matrix.T @ shares).T
