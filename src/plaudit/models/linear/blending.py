"""Turning scores on held-out reviews into calibrated log-odds."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from plaudit.models.contract import logistic

NEWTON_STEPS = 20


def fit_blend(
    columns: list[NDArray[np.float64]],
    positive: NDArray[np.bool_],
    usual: ArrayLike,
    firmness: ArrayLike,
) -> NDArray[np.float64]:
    """Logistic regression on a few columns, for equally likely classes.

    Each coefficient is drawn towards its `usual` value, with its `firmness` as the precision.
    """
    scores, sizes = np.column_stack(columns), np.bincount(positive, minlength=2).clip(1)
    # Many reviews of one class do not make up for few of the other.
    costs = (2 / (1 / sizes).sum() / sizes)[positive.astype(np.intp)]
    blend, prior = np.zeros(len(columns)), np.diag(np.asarray(firmness))
    for _ in range(NEWTON_STEPS):
        chances = logistic(scores @ blend)
        slope = scores.T @ (costs * (positive - chances)) + prior @ np.subtract(usual, blend)
        curve = (scores.T * (costs * chances * (1 - chances))) @ scores + prior
        blend += np.linalg.solve(curve, slope)
    return blend
