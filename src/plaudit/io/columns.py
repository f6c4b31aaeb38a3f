"""Putting columns side by side without losing one."""

from collections.abc import Collection, Iterable

import polars as pl


def append_columns(table: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """`table`, then `new`. A clashing name in `table` becomes `<name>_original`."""
    return pl.DataFrame([*make_way(table, new.columns), *new])


def make_way(table: pl.DataFrame, names: Collection[str]) -> pl.DataFrame:
    """Rename the columns of `table` that have one of `names`."""
    taken = {*table.columns, *names}
    renamed = {}
    for name in names:
        if name in table:
            free = f"{name}_original"
            while free in taken:
                free += "_original"
            taken.add(free)
            renamed[name] = free
    return table.rename(renamed) if renamed else table


def distinct_names(headers: Iterable[str | None]) -> list[str]:
    """Name blank headers `column_3` and repeated ones `name_2`."""
    wanted = [(name or "").strip() or f"column_{at}" for at, name in enumerate(headers, 1)]
    taken, repeats, names = set(wanted), dict[str, int](), []
    for name in wanted:
        free = name
        while name in repeats and free in taken:
            repeats[name] += 1
            free = f"{name}_{repeats[name]}"
        repeats.setdefault(name, 1)
        taken.add(free)
        names.append(free)
    return names


def as_text(column: pl.Series) -> pl.Series:
    """Any column as strings, with lists and records as JSON."""
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested():
        record = column.alias("").to_frame().to_struct().struct.json_encode()
        return record.str.slice(4).str.head(-1).set(column.is_null(), None).alias(column.name)
    if column.dtype == pl.Binary:
        return column.bin.encode("base64")
    if column.dtype == pl.Duration:
        return column.dt.to_string("iso")
    if column.dtype == pl.Object:
        return pl.Series(column.name, [v if v is None else str(v) for v in column], pl.String)
    return column.cast(pl.String)
