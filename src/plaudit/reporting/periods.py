"""Cutting the dates into periods that hold enough reviews to compare."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Self

import numpy as np
import polars as pl

FEWEST_PERIODS = 6
REVIEWS_PER_PERIOD = 15


class _Unit(NamedTuple):
    every: str
    days: float
    most: int


_UNITS = {
    "day": _Unit("1d", 1, 31),
    "week": _Unit("1w", 7, 24),
    "month": _Unit("1mo", 30.5, 48),
    "quarter": _Unit("1q", 91.4, 48),
    "year": _Unit("1y", 365.3, 48),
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
        most = max(seen[-1] / REVIEWS_PER_PERIOD, FEWEST_PERIODS)
        fitting = (
            name for name, unit in _UNITS.items() if span / unit.days <= min(most, unit.most)
        )
        name = next(fitting, "year")
        unit = _UNITS[name]
        starts = pl.date_range(dates.dt.truncate(unit.every)[0], dates[-1], unit.every, eager=True)
        return cls(name, tuple(starts.tail(unit.most + 2))) if len(starts) > 1 else cls()

    def start_of(self, dates: pl.Expr) -> pl.Expr:
        """The first day of each date's period, or null where it has none."""
        start = dates.dt.truncate(_UNITS[self.unit].every)
        return pl.when(start.is_in(pl.Series(self.starts, dtype=pl.Date).implode())).then(start)
