"""Dates in any usual spelling, and the order of day and month in a column of them."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

import polars as pl

from plaudit.io.columns import as_text, map_distinct
from plaudit.io.meaning.vocabulary import fold, groups
from plaudit.io.options import DateOrder

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_LONGEST_DATE = 120
_YEARS = range(1900, 2100)
_ISO = re.compile(r"[0-9]{4}-")
_CLOCK = r"T?[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[+-][0-9]{2}:?[0-9]{2})?"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?"
_WORD = re.compile(r"(?:\bde )?([a-zà-ü]{3,})(?: de\b)?")
_GAP = r"[ ,./-]{1,3}"
# The year before each era's first.
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "民國": 1911, "民国": 1911}
_ERAS[""] = 1911  # Taiwan writes its three-digit years with no era.
_SPELLINGS = [
    re.compile(rf"(?<!\d){spelling}(?!\d)", re.ASCII)
    for spelling in (
        r"(?<![a-z])(?P<era>令和|平成|民國|民国|r|h) ?(?P<y>\d{1,3}|元)"
        r"[年./](?P<m>\d\d?)[月./](?P<d>\d\d?)",
        r"^(?P<era>)(?P<y>1[0-2]\d)[年/](?P<m>\d\d?)[月/](?P<d>\d\d?)",
        r"(?P<y>\d{4}|\d\d) ?[年년] ?(?P<m>\d\d?) ?[月월](?: ?(?P<d>\d\d?))?",
        rf"(?P<y>\d{{4}}){_GAP}(?P<m>\d\d?){_GAP}(?P<d>\d\d?)",
        r"^(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:t?\d{6}z?|\d{4}|\.0)?$",
        rf"(?P<y>\d{{4}})[/.-]{_MONTH}[/.-]{_DAY}",
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:{_GAP})?(?P<y>\d{{4}}|\d\d(?!.*\d{{4}}))",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}(?:[a-z]{{3,4}} +)?(?P<y>\d{{4}}|\d\d)",
        rf"{_MONTH}{_GAP}(?P<y>\d{{4}})",
        r"^(?P<y>\d{4})[/-](?P<m>\d\d?)(?![/-])",
        r"^(?P<m>\d\d?)[/-](?P<y>\d{4})",
    )
]
_THREE_NUMBERS = re.compile(
    r"(?<![\d.])(\d\d?)(?:[/.-] ?(\d\d?)[/.-] ?(\d{4}|\d\d)| (\d\d?),? (\d{4}))(?!\d)", re.ASCII
)


@lru_cache(maxsize=1 << 15)
def parse_date(text: str) -> dict[DateOrder, date]:
    """The date that the text gives under each order for which it gives one."""
    if len(text) > _LONGEST_DATE:
        return {}
    text = _WORD.sub(_in_english, fold(re.sub(_CLOCK, " ", text)))
    for spelling in _SPELLINGS:
        if found := spelling.search(text):
            parts = found.groupdict()
            year, month = parts["y"].replace("元", "1"), parts["m"]
            if "era" in parts:
                year = str(_ERAS[parts["era"]] + int(year))
            if month.isalpha():
                month = str(_MONTHS.index(month[:3]) + 1)
            if day := _date(year, month, parts.get("d") or "1"):
                return dict.fromkeys(ORDERS, day)
    if found := _THREE_NUMBERS.search(text):
        first, second, third = filter(None, found.groups())
        days = _date(third, second, first), _date(third, first, second), _date(first, second, third)
        return {order: day for order, day in zip(ORDERS, days, strict=True) if day}
    return {}


def _in_english(word: re.Match[str]) -> str:
    return groups("months").get(word[1], word[0])


def depends_on_order(text: str) -> bool:
    days = parse_date(text)
    return bool(days) and (len(days) < len(ORDERS) or len(set(days.values())) > 1)


def possible_orders(texts: Iterable[str]) -> list[DateOrder]:
    """The orders that fit a whole column. One is left where the evidence decides."""
    texts = [text for text in texts if depends_on_order(text)]
    days = {
        order: [day for text in texts if (day := parse_date(text).get(order))] for order in ORDERS
    }
    most = max(map(len, days.values()))
    orders = [order for order in ORDERS if len(days[order]) == most]
    if not most:
        return orders[:1]
    if "ymd" in orders and len(orders) > 1:
        # Days mistaken for two-digit years scatter a column over decades.
        spans = {order: (max(days[order]) - min(days[order])).days + 31 for order in orders}
        year_first, otherwise = spans.pop("ymd"), min(spans.values())
        if year_first > 3 * otherwise:
            orders.remove("ymd")
        elif otherwise > 3 * year_first:
            orders = ["ymd"]
    if "dmy" in orders and "mdy" in orders and all(re.search(r"\d\.\d+\.", t) for t in texts):
        orders.remove("mdy")  # Nobody who writes the month first uses dots.
    return orders[:1] if all(days[order] == days[orders[0]] for order in orders) else orders


def without_clock(cells: pl.Series) -> pl.Series:
    """Far fewer distinct values are left to parse."""
    return cells.str.replace(_CLOCK, " ")


def read_dates(column: pl.Series, orders: list[DateOrder]) -> pl.Series:
    """Each cell's date as written, where every one of `orders` that can read it agrees."""
    if column.dtype in (pl.Date, pl.Datetime):
        return column.dt.date()
    cells = as_text(column)
    filled = cells.drop_nulls()
    if len(filled) and _ISO.match(filled[0]):
        # Its cache is slower than parsing, unless the parsing fails.
        dates = cells.str.head(10).str.to_date("%Y-%m-%d", strict=False, cache=False)
        # Polars would also take "03-04-24 1" for a year, a month and a day.
        is_likely = dates.is_between(date(_YEARS[0], 1, 1), date(_YEARS[-1], 12, 31))
        dates = dates if is_likely.all() else dates.set(~is_likely, None)
    else:
        dates = pl.Series(cells.name, dtype=pl.Date).clear(len(cells))
    if dates.null_count() > cells.null_count():
        dates = dates.fill_null(_from_numbers(cells))
    if dates.null_count() > cells.null_count():
        rest = without_clock(cells.set(dates.is_not_null(), None))
        dates = dates.fill_null(map_distinct(rest, lambda text: _agreed(text, orders), pl.Date))
    return dates


def _agreed(text: str, orders: list[DateOrder]) -> date | None:
    readings = parse_date(text)
    days = {readings[order] for order in orders if order in readings}
    return days.pop() if len(days) == 1 else None


def _from_numbers(cells: pl.Series) -> pl.Series:
    """Spreadsheets' day numbers, and epoch times in seconds down to nanoseconds."""
    bare = cells.str.strip_chars(" /Date()")
    numbers = bare.cast(pl.Float64, strict=False)
    if numbers.null_count() == len(numbers):
        return numbers.cast(pl.Int32).cast(pl.Date)
    number = pl.lit(numbers)
    days = pl.when(number.is_between(30_000, 60_000)).then(number - 25_569)
    for per_second in (1, 1e3, 1e6, 1e9):
        seconds = number / per_second
        days = days.when(seconds.is_between(6e8, 4e9)).then(seconds / 86_400)  # type: ignore[assignment]
    return pl.select(days.floor().cast(pl.Int32).cast(pl.Date)).to_series()


def _date(year: str, month: str, day: str) -> date | None:
    full_year = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 70 else 1900)
    try:
        return date(full_year, int(month), int(day)) if full_year in _YEARS else None
    except ValueError:
        return None
