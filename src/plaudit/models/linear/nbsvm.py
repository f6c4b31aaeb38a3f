"""NBSVM (Wang and Manning 2012) on hashed n-grams."""

from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.linear.hashed import HashedWeights
from plaudit.models.linear.learning import Learner, Recipe
from plaudit.models.storage import SavedModel
from plaudit.text.buffer import TextBuffer


class NBSVM(Method):
    """A linear model trained from nothing. `naive_bayes` is how much of that is blended in."""

    name: ClassVar[str] = "nbsvm"
    trains_quickly: ClassVar[bool] = True

    epochs: int = 2
    learning_rate: float = 0.35
    naive_bayes: float = 0.5
    random_state: int = 0

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self.weights_ = Learner(corpus, positive).learn(np.arange(len(corpus)), self._recipe())

    def _recipe(self) -> Recipe:
        return Recipe(*(getattr(self, name) for name in Recipe._fields))

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return self.weights_.log_odds(corpus.buffer)

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of each token."""
        return self.weights_.token_weights(texts)

    def _arrays(self) -> Arrays:
        return self.weights_.arrays()

    def _restore(self, saved: SavedModel) -> None:
        self.weights_ = HashedWeights.from_saved(saved)
