"""Cutting the dates into periods that hold enough reviews to compare."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import polars as pl

MOST_PERIODS = 30
FEWEST_PERIODS = 6
REVIEWS_PER_PERIOD = 15
# The unit's name, Polars' name for it, and its length in days.
_UNITS = {
    "day": ("1d", 1),
    "week": ("1w", 7),
    "month": ("1mo", 30.5),
    "quarter": ("1q", 91.4),
    "year": ("1y", 365.3),
}


@dataclass(frozen=True)
class Periods:
    unit: str = "month"
    starts: tuple[date, ...] = ()

    @classmethod
    def covering(cls, days: pl.DataFrame) -> Self:
        """Periods for a table of reviews (`n`) by `date`, leaving out stray dates such as 1970."""
        days = days.drop_nulls("date").sort("date")
        if len(days) < 2:
            return cls()
        numbers, seen = days["date"].to_physical().to_numpy(), days["n"].cum_sum().to_numpy()
        low, high = numbers[np.searchsorted(seen, [0.02 * seen[-1], 0.98 * seen[-1]])]
        margin = max(high - low, 7) / 2
        dates = days["date"].filter((numbers >= low - margin) & (numbers <= high + margin))
        span = (dates[-1] - dates[0]).days
        most = np.clip(seen[-1] / REVIEWS_PER_PERIOD, FEWEST_PERIODS, MOST_PERIODS)
        unit = next((name for name, (_, size) in _UNITS.items() if span / size <= most), "year")
        every = _UNITS[unit][0]
        starts = pl.date_range(dates.dt.truncate(every)[0], dates[-1], every, eager=True)
        return cls(unit, tuple(starts.tail(MOST_PERIODS + 2))) if len(starts) > 1 else cls()

    def start_of(self, dates: pl.Expr) -> pl.Expr:
        """The first day of each date's period, or null where it has none."""
        start = dates.dt.truncate(_UNITS[self.unit][0])
        return pl.when(start.is_in(pl.Series(self.starts, dtype=pl.Date).implode())).then(start)
