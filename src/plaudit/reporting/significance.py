"""Telling a change in a share from chance."""

from math import exp, lgamma
from typing import NamedTuple

import numpy as np

# The chance that any one of a family of comparisons is flagged when nothing changed.
FALSE_ALARM_RATE = 0.05
# In a large file the slightest drift is significant, and no use to anyone.
SMALLEST_RATIO = 1.5
NEW_RATIO = 15


class Share(NamedTuple):
    hits: int
    total: int

    @property
    def rate(self) -> float:
        return self.hits / self.total if self.total else 0.0


class Shift(NamedTuple):
    """A lasting change in a series, from the period at position `since` onwards."""

    kind: str
    since: int
    before: Share
    after: Share


def chance_of_excess(higher: Share, lower: Share) -> float:
    """Fisher's exact test, one-sided: how often `higher` gets this many of the hits by chance."""
    hits, misses = higher.hits + lower.hits, higher.total + lower.total - higher.hits - lower.hits
    if higher.rate <= lower.rate:
        return 1.0
    first = exp(
        _log_choose(hits, higher.hits)
        + _log_choose(misses, higher.total - higher.hits)
        - _log_choose(hits + misses, higher.total)
    )
    # Terms fall away fast above the mean, which is where the sum starts.
    k = np.arange(higher.hits, min(hits, higher.total, higher.hits + 50_000), dtype=float)
    steps = (hits - k) * (higher.total - k) / ((k + 1) * (misses - higher.total + k + 1))
    return min(1.0, first * (1 + np.cumprod(steps).sum()))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def direction(before: Share, after: Share, comparisons: int, ratio: float = SMALLEST_RATIO) -> int:
    """1 or -1 for a rise or fall that is large and survives Bonferroni's correction, else 0."""
    sign, higher, lower = (1, after, before) if after.rate > before.rate else (-1, before, after)
    if not lower.total or higher.rate < ratio * lower.rate:
        return 0
    return sign if 2 * comparisons * chance_of_excess(higher, lower) < FALSE_ALARM_RATE else 0


def find_shift(hits: list[int], totals: list[int], series: int) -> Shift | None:
    """The clearest step in a share, allowing for every step tried in every one of `series`."""
    if len(totals) < 2:
        return None
    counts = np.array([hits, totals])
    upto = np.cumsum(counts, axis=1)
    before, after = upto[:, :-1], upto[:, -1:] - upto[:, :-1]
    step = int(np.argmax(_log_likelihood(*before) + _log_likelihood(*after)))
    earlier, later = Share(*before[:, step].tolist()), Share(*after[:, step].tolist())
    sign = direction(earlier, later, series * (len(totals) - 1))

    # A spike that has passed is not a rise: the later half must still be well off the old level.
    recent = Share(*after[:, np.flatnonzero(2 * after[1] >= later.total)[-1]].tolist())
    if not sign or (recent.rate - earlier.rate) / (later.rate - earlier.rate) < 0.5:
        return None
    is_new = later.rate > NEW_RATIO * earlier.rate
    return Shift("falling" if sign < 0 else "new" if is_new else "rising", step + 1, earlier, later)


def _log_likelihood(hits: np.ndarray, totals: np.ndarray) -> np.ndarray:
    counts = np.array([hits, totals - hits])
    return (counts * np.log(np.maximum(counts, 1) / np.maximum(totals, 1))).sum(axis=0)
