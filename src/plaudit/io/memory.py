"""Polars, pandas and Arrow tables, and lists of texts."""

import os
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import distinct_names
from plaudit.io.escaping import without_surrogates

_FILE_NAME = re.compile(r"(?i).*\w\.(?:[ct]sv|xlsx?|ods|jsonl?|ndjson|xml|parquet|txt|gz|zip)")


def _names_a_file(text: str) -> bool:
    """A review may end as a name does: "It won't open my export.csv"."""
    is_one_word = text.isascii() and " " not in text
    return bool(_FILE_NAME.fullmatch(text)) and (is_one_word or os.path.isfile(text))  # noqa: PTH113


def texts_as_table(value: Any) -> Any:
    """A string or a list of strings as a table with a `text` column. Anything else as it is."""
    if isinstance(value, str):
        if _names_a_file(value):
            raise PlauditError(
                f"{value[-200:]!r} looks like a file's name, but a string is taken for a review. "
                "Pass plaudit.read(name) or a Path. To score these words, put them in a list."
            )
        value = [value]
    elif _library(value) == "numpy" and value.ndim == 1:
        value = value.tolist()
    elif (
        isinstance(value, Iterable)
        and _library(value) == "builtins"
        and not isinstance(value, list | Mapping | bytes)
    ):
        value = list(value)
    if not isinstance(value, list) or (value and isinstance(value[0], PathLike | Mapping)):
        return value
    try:
        return pl.Series("text", value, pl.String).to_frame()
    except (TypeError, UnicodeError):
        if odd := [item for item in value if isinstance(item, list | tuple | Mapping | bytes)]:
            raise PlauditError(
                f"Each review must be a string, but one is {type(odd[0]).__name__}. "
                "Pass a list of strings, or a table."
            ) from None
        return _strings("text", value).to_frame()


def as_frame(value: Any) -> pl.DataFrame | pl.Series:
    """Whatever table or column this is, in Polars."""
    if isinstance(value, pl.DataFrame | pl.Series):
        return value
    if isinstance(value, pl.LazyFrame):
        return value.collect()
    if _library(value) == "pandas" and hasattr(value, "columns"):
        names = distinct_names(map(str, value.columns))
        return pl.DataFrame(
            dict(zip(names, (_from_pandas(c) for _, c in value.items()), strict=True))
        )
    if _library(value) == "pandas":
        return _from_pandas(value)
    try:
        if _library(value) == "pyarrow":
            return pl.from_arrow(value)
        if isinstance(value, Mapping | list) or hasattr(value, "__arrow_c_stream__"):
            return pl.DataFrame(value, strict=False, infer_schema_length=None)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise PlauditError(f"Cannot make a table of this {type(value).__name__}: {error}") from None
    raise PlauditError(
        f"Cannot read reviews from {type(value).__name__}. "
        "Pass a path, or a Polars, pandas or Arrow table or column."
    )


def _from_pandas(column: Any) -> pl.Series:
    name = "" if column.name is None else str(column.name)
    try:
        return pl.Series(name, column)
    except (TypeError, ValueError, OverflowError, NotImplementedError):  # A mix of types.
        return _strings(name, column)


def _strings(name: str, values: Iterable[Any]) -> pl.Series:
    return pl.Series(name, [_string(value) for value in values], pl.String)


def _string(value: Any) -> str | None:
    if isinstance(value, str):
        return without_surrogates(value)
    return None if value is None or str(value) in ("nan", "<NA>", "NaT") else str(value)


def _library(value: Any) -> str:
    """Which library an object is from, without importing any."""
    modules = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    known = ("polars", "pandas", "pyarrow", "numpy")
    return next((name for name in modules if name in known), type(value).__module__)
