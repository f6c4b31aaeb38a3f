"""Cells that a spreadsheet would run, which CSV escapes with an apostrophe."""

from collections.abc import Callable

import polars as pl

from plaudit.io.columns import starts_plainly, starts_with

# A cell that already starts with apostrophes gets one more, so that escaping can be undone.
_FORMULA = r"^'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^'*[+-](?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"


def escape_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each cell and header that a spreadsheet would run."""
    return _change(table, lambda cells: ~starts_plainly(cells), lambda cells: "'" + cells)


def unescape_formulas(table: pl.DataFrame) -> pl.DataFrame:
    return _change(table, lambda cells: starts_with(cells, "'"), lambda cells: cells.str.slice(1))


def _change(
    table: pl.DataFrame,
    is_suspect: Callable[[pl.Series], pl.Series],
    change: Callable[[pl.Series], pl.Series],
) -> pl.DataFrame:
    def changed(cells: pl.Series) -> pl.Series:
        if cells.dtype != pl.String or not (suspects := is_suspect(cells)).any():
            return cells
        some = cells.filter(suspects)
        is_formula = some.str.contains(_FORMULA) & ~some.str.contains(_NUMBER)
        if not is_formula.any():
            return cells
        places = suspects.arg_true().filter(is_formula)
        return cells.clone().scatter(places, change(some.filter(is_formula)))

    names = changed(pl.Series(table.columns, dtype=pl.String))
    return pl.DataFrame(dict(zip(names, map(changed, table), strict=True)))
