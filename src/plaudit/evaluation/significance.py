"""Whether two methods really differ. Every p-value is two-sided."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, stdtr

#: The chance that any pair of equally good methods is said to differ.
SIGNIFICANCE_LEVEL = 0.05


def paired_t_test(differences: ArrayLike, test_to_train: float = 0) -> float:
    """The p-value of the mean of the folds' differences.

    Folds share most of their training rows, so the plain test is too sure. The ratio of test rows
    to training rows gives the correction of Nadeau and Bengio (2003).
    """
    values = np.asarray(differences, float)
    folds, mean, spread = len(values), values.mean(), values.std(ddof=1)
    if spread < 1e-12:  # Here t is undefined, and the sign test takes its place.
        return 1.0 if abs(mean) < 1e-12 else 2 * 0.5**folds
    return float(2 * stdtr(folds - 1, -abs(mean) / spread / (1 / folds + test_to_train) ** 0.5))


def mcnemar_test(
    first_right: NDArray[np.bool_], second_right: NDArray[np.bool_], text_ids: NDArray[np.int64]
) -> float:
    """The exact test on the rows that only one of the two gets right.

    Copies are no new evidence, so both counts are divided by their design effect.
    """
    leads = np.bincount(text_ids, first_right.astype(float) - second_right)
    wins, losses = leads[leads > 0].sum(), -leads[leads < 0].sum()
    if wins == losses:
        return 1.0
    fewer, more = np.sort([wins, losses]) * (wins + losses) / (leads**2).sum()
    return min(1.0, float(2 * betainc(more, fewer + 1, 0.5)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjustment for making all these tests at once."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).tolist()
