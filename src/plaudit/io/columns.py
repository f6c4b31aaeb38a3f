"""Naming, reshaping and joining columns without losing one."""

from collections.abc import Callable, Collection, Iterable

import polars as pl

from plaudit.io.limits import check_columns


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
    wanted = [_literal(name or f"column_{at}") for at, name in enumerate(headers, 1)]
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


def with_literal_names(table: pl.DataFrame) -> pl.DataFrame:
    if all(name == _literal(name) for name in table.columns):
        return table
    return pl.DataFrame(dict(zip(distinct_names(table.columns), table, strict=True)))


def _literal(name: str) -> str:
    """Polars would take `*` or `^name$` for a pattern."""
    return f"{name}_" if name == "*" or name[:1] + name[-1:] == "^$" else name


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


def starts_with(cells: pl.Series, first: str, last: str = "") -> pl.Series:
    """Whether each cell's first character is `first`, or lies between it and `last`.

    Comparing is ten times as quick as `str.starts_with`, since Polars keeps the first bytes of
    each string in the column itself.
    """
    is_before_end = cells < chr(ord(last or first) + 1)
    return is_before_end & (cells >= first) if is_before_end.any() else is_before_end


def starts_plainly(cells: pl.Series) -> pl.Series:
    """True for most digits and letters, and never for a space or the sign of a formula."""
    is_ascii = starts_with(cells, "A", "z") | starts_with(cells, "0", "9")
    return is_ascii if is_ascii.all() else is_ascii | starts_with(cells, "\u3001", "\u9fff")


def map_distinct(
    cells: pl.Series, convert: Callable[[str], object], dtype: type[pl.DataType]
) -> pl.Series:
    """Convert each distinct cell once, as text."""
    cells = cells if cells.dtype.is_integer() else as_text(cells)
    distinct = cells.unique().drop_nulls()
    converted = pl.Series([convert(cell) for cell in as_text(distinct)], dtype=dtype)
    if distinct.is_empty():
        return converted.clear(len(cells))
    if dtype.is_numeric() and distinct.cast(dtype, strict=False).equals(converted):
        return cells.cast(dtype, strict=False)
    return cells.replace_strict(distinct, converted, default=None, return_dtype=dtype)


def flatten(table: pl.DataFrame) -> pl.DataFrame:
    """Give each field of a record its own column, named like `author.name`."""
    if not any(isinstance(dtype, pl.Struct) for dtype in table.dtypes):
        return table
    leaves = [leaf for column in table for leaf in _leaves(column)]
    check_columns(len(leaves), "The table")
    names = distinct_names(leaf.name for leaf in leaves)
    return pl.DataFrame(dict(zip(names, leaves, strict=True)))


def _leaves(column: pl.Series) -> list[pl.Series]:
    if not isinstance(column.dtype, pl.Struct):
        return [column]
    fields = (field.alias(f"{column.name}.{field.name}") for field in column.struct.unnest())
    return [leaf for field in fields for leaf in _leaves(field)]


def unite(tables: Iterable[pl.DataFrame]) -> pl.Schema:
    """A schema with every table's columns. One whose type differs between them holds text."""
    united = pl.Schema()
    for table in tables:
        for name, dtype in table.schema.items():
            known = united.setdefault(name, dtype)
            if known != dtype:
                are_numbers = {known, dtype} == {pl.Int64(), pl.Float64()}
                united[name] = pl.Float64() if are_numbers else pl.String()
    return united


def conform(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The table under a schema from `unite`, with nulls in the columns that it lacks."""
    columns = schema.to_frame().clear(table.height).to_dict()
    for column in table:
        dtype = schema[column.name]
        columns[column.name] = as_text(column) if dtype == pl.String else column.cast(dtype)
    return pl.DataFrame(columns)
