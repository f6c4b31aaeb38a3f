"""Naive Bayes, with add-one smoothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from plaudit.models.linear.classic import ClassicLinear, class_totals

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class MultinomialNB(ClassicLinear):
    """Naive Bayes on how often a review has each feature."""

    name: ClassVar[str] = "multinomial-nb"
    counts_repeats: ClassVar[bool] = True

    def _weigh(self, matrix: csr_array, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        counts = class_totals(matrix, shares) + 1
        chances = np.column_stack([counts / counts.sum(axis=1, keepdims=True), shares.sum(axis=0)])
        return np.log(chances[1] / chances[0])


class BernoulliNB(ClassicLinear):
    """Naive Bayes on which features a review has, and which it lacks."""

    name: ClassVar[str] = "bernoulli-nb"

    def _weigh(self, matrix: csr_array, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        sizes = shares.sum(axis=0)
        negative, positive = (class_totals(matrix, shares) + 1) / (sizes[:, None] + 2)
        having, lacking = np.log(positive / negative), np.log1p(-positive) - np.log1p(-negative)
        return np.append(having - lacking, lacking.sum() + np.log(sizes[1] / sizes[0]))
