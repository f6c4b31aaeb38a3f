"""Maximum entropy, which for two classes is logistic regression.

It is solved by dual coordinate descent (Yu, Huang and Lin 2011), which needs a few dozen passes
where there are far more features than reviews.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.models.linear.classic import ClassicLinear
from plaudit.text.compiling import inlined, kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# In log-odds. scikit-learn's default solver stops about ten times as far from the optimum.
TOLERANCE, MOST_PASSES = 0.01, 1000
NEWTON_STEPS = 50
# After each pass, rows that moved over this share of the typical move get some more to themselves.
UNSETTLED_SHARE, EXTRA_PASSES = 0.5, 2
# The bias is trained as a feature of this squared size, and its penalty is centred anew on it
# after each pass (the method of multipliers), so that in the end it bears none.
BIAS_SIZE = 1.0


@inlined
def _best_error(margin: float, reach: float, guess: float) -> float:
    """The `p` in (0, 1) at which `logit(p) + margin + reach * p` is 0."""
    mirrored = margin + reach / 2 < 0
    if mirrored:
        margin, guess = -margin - reach, 1 - guess
    # Below 0 the function is convex in the logit, so Newton's steps cannot circle its root.
    p = guess if 0 < guess < 0.5 else 0.5
    log_odds = math.log(p / (1 - p))
    for _ in range(NEWTON_STEPS):
        step = (log_odds + margin + reach * p) / (1 + reach * p * (1 - p))
        log_odds = min(log_odds - step, 0.0)
        p = 1 / (1 + math.exp(-log_odds))
        if abs(step) < 0.01:
            break
    return 1 - p if mirrored else p


@kernel
def _descend(
    order: NDArray[np.int64],
    columns: NDArray[np.int32],
    bounds: NDArray[np.int32],
    signs: NDArray[np.float64],
    costs: NDArray[np.float64],
    errors: NDArray[np.float64],
    weights: NDArray[np.float64],
    moves: NDArray[np.float64],
    bias: float,
) -> float:
    """One pass over some rows, noting how far each one's score moves. Returns the bias."""
    for row in order:
        features, score = columns[bounds[row] : bounds[row + 1]], bias
        for column in features:
            score += weights[uint64(column)]
        reach = costs[row] * (len(features) + BIAS_SIZE)
        error = _best_error(signs[row] * score - reach * errors[row], reach, errors[row])
        change, errors[row] = error - errors[row], error
        moves[row] = abs(change) * reach
        step = change * costs[row] * signs[row]
        for column in features:
            weights[uint64(column)] += step
        bias += step * BIAS_SIZE
    return bias


class MaxEnt(ClassicLinear):
    """Logistic regression on which features a review has. A smaller `C` shrinks weights more."""

    name: ClassVar[str] = "maxent"

    C: float = 1.0

    def check_settings(self) -> None:
        super().check_settings()
        if self.C == 0:
            raise PlauditError("maxent's C cannot be 0. It takes a number above 0.")

    def _weigh(self, matrix: csr_array, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        signs, costs = np.where(shares[:, 1], 1.0, -1.0), self.C * shares.sum(axis=1)
        (errors, moves), weights, bias = np.zeros((2, len(signs))), np.zeros(matrix.shape[1]), 0.0
        state = matrix.indices, matrix.indptr, signs, costs, errors, weights, moves
        shuffle = np.random.default_rng(0).permutation
        for _ in range(MOST_PASSES):
            bias = _descend(shuffle(len(signs)), *state, bias)
            moved, drift = np.sqrt(np.mean(moves**2)), BIAS_SIZE * np.sum(errors * costs * signs)
            bias += drift
            if max(moved, abs(drift)) < TOLERANCE:
                break
            unsettled = np.flatnonzero(moves > UNSETTLED_SHARE * moved)
            for _ in range(EXTRA_PASSES):
                bias = _descend(shuffle(unsettled), *state, bias)
        return np.append(weights, bias)
