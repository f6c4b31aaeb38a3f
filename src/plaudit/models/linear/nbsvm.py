"""NBSVM (Wang and Manning 2012) on hashed n-grams."""

from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.holdout import held_out_folds, held_rows
from plaudit.models.linear.blending import fit_blend
from plaudit.models.linear.explaining import by_token
from plaudit.models.linear.hashed import HashedWeights
from plaudit.models.linear.learning import Learner, Recipe
from plaudit.models.storage import SavedModel
from plaudit.text.buffer import TextBuffer

#: With a class rarer than this, the weights are rescaled and shifted on held-out reviews.
LOPSIDED = 0.25
# The usual scale and shift, and how firmly each is held.
USUAL_BLEND, FIRMNESS = (1, 0), (4, 0.2)


class NBSVM(Method):
    """A linear model trained from nothing. `naive_bayes` is how much of that is blended in."""

    name: ClassVar[str] = "nbsvm"
    trains_quickly: ClassVar[bool] = True

    epochs: int | None = None
    learning_rate: float = 0.35
    naive_bayes: float = 0.7
    random_state: int = 0

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        learner = Learner(corpus, positive)
        if LOPSIDED < positive.mean() < 1 - LOPSIDED:
            self.weights_ = learner.learn(np.arange(len(corpus)), self._recipe())
            return
        # A rare class is learned by heart, so only held-out reviews show where to draw the line.
        folds = held_out_folds(corpus.buffer, positive, self.random_state)
        weights, scores = learner.learn_and_check(folds, self._recipe())
        held = held_rows(folds)
        columns = [scores[held], np.ones(len(held))]
        self.weights_ = weights.rescaled(*fit_blend(columns, positive[held], USUAL_BLEND, FIRMNESS))

    def _recipe(self) -> Recipe:
        return Recipe(*(getattr(self, name) for name in Recipe._fields))

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return self.weights_.log_odds(corpus.buffer)

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """The `row`, `start`, `end` (in bytes) and `weight` of each token."""
        return by_token(Corpus(texts), self._span_weights(texts))

    def _span_weights(self, texts: TextBuffer) -> pl.DataFrame:
        return self.weights_.feature_weights(texts)

    def _arrays(self) -> Arrays:
        return self.weights_.arrays()

    def _restore(self, saved: SavedModel) -> None:
        self.weights_ = HashedWeights.from_saved(saved)
