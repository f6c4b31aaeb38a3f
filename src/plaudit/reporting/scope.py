"""Which rows and columns a report may see."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import as_text
from plaudit.io.reading import Batch

Day = date | str | int | None

_DAY = re.compile(r"(\d{4})(?:[-/.年](?:(\d\d?)(?:[-/.月](?:(\d\d?)日?)?)?)?)?")


@dataclass(frozen=True)
class Scope:
    by: str | None = None
    since: date | None = None
    until: date | None = None
    #: The one group to report on, in any letter case.
    only: str | None = None

    @classmethod
    def parse(cls, by: str | None, since: Day, until: Day, only: object = None) -> Self:
        """A year or a month stands for all of its days."""
        first = None if since is None else _days(since, "--since")[0]
        last = None if until is None else _days(until, "--until")[1]
        if first and last and first > last:
            raise PlauditError(f"--since {first} is later than --until {last}. Swap them.")
        return cls(by, first, last, None if only is None else str(only).strip())

    def rows(self, batch: Batch, first_row: int) -> pl.DataFrame:
        """The batch as `survey` and `summarise` take it. No other column can reach a report.

        Rows are numbered from `first_row`. Numbers may leave gaps, but must follow the input's
        order and be the same in both passes.
        """
        inside = pl.lit(True)
        if self.since:
            inside &= pl.col("date") >= self.since
        if self.until:
            inside &= pl.col("date") <= self.until
        rows = batch.reviews.select("text", "title", "stars", "date", "product").with_columns(
            group=as_text(self._group_column(batch)).str.strip_chars().replace("", None),
            row=pl.int_range(first_row, first_row + pl.len()),
            inside=inside.fill_null(False),
        )
        if self.only is None:
            return rows
        return rows.filter(pl.col("group").str.to_lowercase() == self.only.lower())

    def _group_column(self, batch: Batch) -> pl.Series:
        if self.by is None:
            return batch.reviews["product"]
        columns = [*batch.original, *batch.reviews]
        for spelled in (str, _loosely):
            for column in columns:
                if spelled(column.name) == spelled(self.by):
                    return column
        found = ", ".join(map(repr, batch.original.columns))
        raise PlauditError(f"No column {self.by!r} to compare by. Choose one of {found}.")


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _days(given: date | str | int, option: str) -> tuple[date, date]:
    if isinstance(given, date):
        given = given.date() if isinstance(given, datetime) else given
        return given, given
    try:
        if (match := _DAY.fullmatch(str(given).strip())) is None:
            return _days(datetime.fromisoformat(str(given)), option)
        year, month, day = (int(part) for part in match.groups("-1"))
        if month < 0:
            return date(year, 1, 1), date(year, 12, 31)
        if day < 0:
            return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])
        return _days(date(year, month, day), option)
    except ValueError:
        raise PlauditError(
            f"{option} {given!r} is not a date. Write it year first: 2025, 2025-03 or 2025-03-31."
        ) from None
