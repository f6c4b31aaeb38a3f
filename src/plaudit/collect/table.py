"""The journal's reviews as a table, with stars and dates read as in any export."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date

import polars as pl

from plaudit.collect.journal import Journal
from plaudit.errors import PlauditError
from plaudit.io.meaning.dates import possible_orders, read_dates
from plaudit.io.meaning.stars import FIVE_STARS, Scale, infer_scale, parse_scale
from plaudit.io.options import DateOrder

_BATCH = 10_000
_COLUMNS = pl.Schema(
    {
        "text": pl.String,
        "title": pl.String,
        "stars": pl.Float64,
        "date": pl.Date,
        "product": pl.String,
    }
)


def review_batches(
    journal: Journal, date_order: DateOrder | None, note: Callable[[str], None]
) -> Iterator[pl.DataFrame]:
    """A scale or an order of day and month that no page states is inferred for each site."""
    stars, dates = _stars(journal, note), _dates(journal, date_order, note)
    cursor = journal.rows()
    while rows := cursor.fetchmany(_BATCH):
        yield pl.DataFrame(
            [
                (text, title, stars.get((source, scale, rating)), dates.get((source, day)), product)
                for source, text, title, rating, scale, day, product in rows
            ],
            schema=_COLUMNS,
            orient="row",
        )


def _stars(
    journal: Journal, note: Callable[[str], None]
) -> dict[tuple[str, str | None, str], float | None]:
    tallies: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for source, stated, cell, count in journal.tally("stars"):
        tallies[source, stated][cell] = count
    stars: dict[tuple[str, str | None, str], float | None] = {}
    for (source, stated), tally in tallies.items():
        scale = _stated(stated) or infer_scale(tally, "") or FIVE_STARS
        if scale not in (_stated(stated), FIVE_STARS):
            note(f"Took the ratings from {source} to be on {scale}. A profile's `scale` sets it.")
        stars |= {(source, stated, cell): scale.stars(cell) for cell in tally}
        unread = Counter({cell: n for cell, n in tally.items() if scale.stars(cell) is None})
        _own_up(unread, "ratings", "stars` or `scale", note)
    return stars


def _stated(scale: str | None) -> Scale | None:
    with suppress(PlauditError):
        return parse_scale(scale) if scale else None
    return None


def _dates(
    journal: Journal, order: DateOrder | None, note: Callable[[str], None]
) -> dict[tuple[str, str], date | None]:
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, _, cell, count in journal.tally("date"):
        tallies[source][cell] += count
    dates: dict[tuple[str, str], date | None] = {}
    for source, tally in tallies.items():
        days = read_dates(pl.Series(list(tally)), [order] if order else possible_orders(tally))
        dates |= {(source, cell): day for cell, day in zip(tally, days, strict=True)}
        unread = Counter({cell: n for cell, n in tally.items() if not dates[source, cell]})
        _own_up(unread, "dates", "date` or `date_order", note)
    return dates


def _own_up(unread: Counter[str], what: str, keys: str, note: Callable[[str], None]) -> None:
    if unread:
        note(
            f"Left empty {what} that could not be read: {unread.total():,}, such as "
            f"{next(iter(unread))[:60]!r}. Set `{keys}` in a profile."
        )
