"""How far the mean rating would rise without each complaint.

One least-squares fit explains a review's stars by all its complaints and all its praise, so
complaints that come together share the blame. The sums that it needs are kept for each of `FOLDS`
parts of the reviews. Leaving out one part at a time (a jackknife) gives intervals that hold even
though complainers' stars vary far more than other people's.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

FOLDS = 32
STUDENT_T_95 = 2.04  # For FOLDS - 1 degrees of freedom.
# Keeps the fit solvable when a topic never occurs, or two always occur together.
RIDGE = 0.25
# Stars are summed as whole hundredths, which add up exactly in any order.
HUNDREDTHS = 100


class Impacts(NamedTuple):
    """In stars, one for each topic."""

    estimate: NDArray[np.float64]
    margin: NDArray[np.float64]


def cross_products(
    verdicts: NDArray[np.int8], hundredths: NDArray[np.int64], keys: NDArray[np.uint64]
) -> NDArray[np.int64]:
    """The sums for a table of reviews by topics: -1 a complaint, 1 praise, 0 neither.

    Rows are a constant, the complaints and the praise. Columns are the same, and then the stars.
    """
    present = np.column_stack([np.ones(len(verdicts), bool), verdicts < 0, verdicts > 0])
    size = present.shape[1]
    rows, columns = np.divmod(np.flatnonzero(present), size)
    folds = (keys % FOLDS).astype(np.intp)[rows]
    sums = np.zeros((FOLDS, size, size + 1), np.int64)
    cells, starts = sums.reshape(-1), (folds * size + columns) * (size + 1)
    np.add.at(cells, starts + size, hundredths[rows])
    np.add.at(cells, starts + columns, 1)
    # A review has few topics, so pairing each with those after it beats multiplying matrices.
    firsts = np.arange(len(rows))
    for gap in range(1, np.bincount(rows).max(initial=0)):
        firsts = firsts[firsts + gap < len(rows)]
        firsts = firsts[rows[firsts + gap] == rows[firsts]]
        np.add.at(cells, starts[firsts] + columns[firsts + gap], 1)
        np.add.at(cells, starts[firsts + gap] + columns[firsts], 1)
    return sums


def shared_complaints(sums: NDArray[np.int64]) -> NDArray[np.float64]:
    """The share of the reviews with each row's complaint that also have each column's."""
    complaints = slice(1, 1 + sums.shape[1] // 2)
    together = sums[:, complaints, complaints].sum(axis=0)
    return together / together.diagonal().clip(1)[:, None]


def estimate_impacts(sums: NDArray[np.int64]) -> Impacts:
    whole = sums.sum(axis=0)
    # Systems this small gain nothing from BLAS's threads, which spin for long after they wake.
    with _thread_pools().limit(limits=1, user_api="blas"):
        estimate, left_out = _rises(whole), np.array([_rises(whole - fold) for fold in sums])
    return Impacts(estimate, STUDENT_T_95 * np.sqrt((FOLDS - 1) * left_out.var(axis=0)))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _rises(sums: NDArray[np.int64]) -> NDArray[np.float64]:
    size = len(sums)
    ridge = np.diag([1e-9] + [RIDGE] * (size - 1))
    effects = np.linalg.solve(sums[:, :-1] + ridge, sums[:, -1] / HUNDREDTHS)
    complaints = slice(1, 1 + size // 2)
    return -effects[complaints] * sums[0, complaints] / max(sums[0, 0], 1)
