"""The baseline that every method must beat."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.holdout import text_draws
from plaudit.models.storage import SavedModel


class RandomGuess(Method):
    """Guesses each class as often as it occurred in training."""

    name: ClassVar[str] = "random"
    trains_quickly: ClassVar[bool] = True

    random_state: int = 0

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self.positive_share_ = np.array([positive.mean()])

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        # The draw comes from the text, so that it is the same in any batch.
        share, draws = self.positive_share_, text_draws(corpus.buffer, self.random_state)
        return np.log(share / (1 - share) * (1 - draws) / draws)

    def _arrays(self) -> Arrays:
        return {"positive_share": self.positive_share_}

    def _restore(self, saved: SavedModel) -> None:
        self.positive_share_ = saved.array("positive_share", np.float64, 1)
        if not 0 < self.positive_share_[0] < 1:
            raise ValueError("positive_share is not a share")
