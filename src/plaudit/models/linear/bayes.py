"""Naive Bayes, with add-one smoothing."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import logit

from plaudit.models.linear.classic import ClassicLinear, class_totals


class MultinomialNB(ClassicLinear):
    """Naive Bayes on how often a review has each feature."""

    name: ClassVar[str] = "multinomial-nb"
    counts_repeats: ClassVar[bool] = True

    def _weigh(
        self, matrix: csr_array, positive: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], float]:
        counts = class_totals(matrix, positive) + 1
        in_negative, in_positive = np.log(counts / counts.sum(axis=1, keepdims=True))
        return in_positive - in_negative, 0.0 if self.balanced else logit(positive.mean())


class BernoulliNB(ClassicLinear):
    """Naive Bayes on which features a review has, and which it lacks."""

    name: ClassVar[str] = "bernoulli-nb"

    def _weigh(
        self, matrix: csr_array, positive: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], float]:
        chances = (class_totals(matrix, positive) + 1) / (np.bincount(positive)[:, None] + 2)
        having, lacking = np.log(chances[1] / chances[0]), np.diff(np.log1p(-chances), axis=0)[0]
        return having - lacking, lacking.sum() + (0.0 if self.balanced else logit(positive.mean()))
