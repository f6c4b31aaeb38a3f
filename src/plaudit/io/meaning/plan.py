"""How a table is read: decided once, and applied to each chunk."""

import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

import polars as pl

from plaudit.io.columns import as_text, flatten, make_way, map_distinct
from plaudit.io.meaning.dates import ORDERS, read_dates
from plaudit.io.meaning.labels import ZERO_ONE, Coding
from plaudit.io.meaning.stars import FIVE_STARS, Scale
from plaudit.io.meaning.text import join_parts, own_titles, own_words
from plaudit.io.options import DateOrder

SCHEMA = pl.Schema(
    {
        "text": pl.String,
        "title": pl.String,
        "stars": pl.Float64,
        "label": pl.Int8,
        "date": pl.Date,
        "product": pl.String,
    }
)

#: Counts of cells that could not be read, by role and column, each with an example.
Misses = dict[tuple[str, str], tuple[int, str]]


@dataclass
class Plan:
    #: The column that each role is read from.
    columns: dict[str, str] = field(default_factory=dict)
    #: Further columns of the review's text, such as what was disliked.
    more_text: list[str] = field(default_factory=list)
    #: The columns in which "Nothing" means that there is no text.
    answers: list[str] = field(default_factory=list)
    scale: Scale = FIVE_STARS
    coding: Coding = ZERO_ONE
    orders: list[DateOrder] = field(default_factory=lambda: list(ORDERS))
    #: A value for each row where a role has no column, taken from the file's name.
    defaults: dict[str, Hashable] = field(default_factory=dict)
    #: The table's columns, with no rows.
    empty: pl.DataFrame = field(default_factory=pl.DataFrame)
    has_rows: bool = True
    #: How sure it is that the table holds reviews.
    score: float = 0
    #: The table is one that plaudit read, and needs nothing done.
    is_read: bool = False
    notes: list[str] = field(default_factory=list)

    def describe(self) -> str:
        shown = {role: f"from {role_name!r}" for role, role_name in self.columns.items()}
        shown["text"] += "".join(f" + {name!r}" for name in self.more_text)
        if "stars" in shown and not self.is_read:
            shown["stars"] += f" (scale {self.scale})"
        for role in self.defaults:
            shown.setdefault(role, "from the file's name")
        return ", ".join(f"{role} {shown[role]}" for role in SCHEMA if role in shown)

    def read(self, frame: pl.DataFrame, misses: Misses) -> pl.DataFrame:
        """The six columns of `SCHEMA`, then the others."""
        if self.is_read:
            return pl.DataFrame([frame[name] for name in (*SCHEMA, *frame.drop(*SCHEMA).columns)])
        frame = flatten(frame)
        found = {role: self._read(role, frame, misses) for role in self.columns}
        for role in SCHEMA.keys() - found.keys():
            value = _one(self.defaults.get(role), role)
            found[role] = value.new_from_index(0, frame.height)
        used = {name for role, name in self.columns.items() if role != "text" or not self.more_text}
        others = pl.DataFrame({c.name: c for c in frame.get_columns() if c.name not in used})
        reviews = pl.DataFrame({role: found[role] for role in SCHEMA})
        return reviews.hstack(make_way(others, SCHEMA)) if others.width else reviews

    def _read(self, role: str, frame: pl.DataFrame, misses: Misses) -> pl.Series:
        column = frame[self.columns[role]]
        if role == "text":
            names = [column.name, *self.more_text]
            return join_parts([own_words(frame[n], is_answer=n in self.answers) for n in names])
        if role == "title":
            return own_titles(column)
        if role == "product":
            return _tidy_names(as_text(column))
        if role == "label":
            return map_distinct(column, self.coding.label, pl.Int8)
        if role == "stars":
            values = map_distinct(column, self.scale.stars, pl.Float64)
        else:
            values = read_dates(column, self.orders)
        if values.null_count() > column.null_count():
            missed = own_words(column.filter(values.is_null())).drop_nulls()
            if len(missed):
                count, example = misses.get((role, column.name), (0, missed[0]))
                misses[role, column.name] = count + len(missed), example
        return values


@lru_cache
def _one(value: Hashable, role: str) -> pl.Series:
    return pl.Series([value], dtype=SCHEMA[role])


def describe_misses(misses: Misses) -> list[str]:
    remedies = {
        "stars": "are not ratings on its scale. Check --stars-column and --stars-scale",
        "date": "are not dates, or are ambiguous. Check --date-column and --date-order",
    }
    return [
        f"Left {role} empty for {count:,} value(s) of {name!r}, such as {example[:40]!r}, "
        f"which {remedies[role]}."
        for (role, name), (count, example) in misses.items()
    ]


def _tidy_names(names: pl.Series) -> pl.Series:
    """One product must not split in two over a stray space or a decomposed accent."""
    distinct = names.unique().drop_nulls().to_list()
    tidy = [unicodedata.normalize("NFC", n.strip().replace("\xa0", " ")) or None for n in distinct]
    return names if tidy == distinct else names.replace(distinct, tidy)
