"""Workbooks: xlsx, xls and ods are read, and xlsx is written."""

import math
import re
import string
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO

import fastexcel
import polars as pl

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.columns import as_text
from plaudit.io.document import BLOCK_BYTES, Document
from plaudit.io.formats.delimited import read_pasted
from plaudit.io.formats.grid import (
    HEAD_ROWS,
    Layout,
    data_rows,
    drop_footer,
    drop_margins,
    find_layout,
)
from plaudit.io.meaning.cells import is_value
from plaudit.io.meaning.vocabulary import fold
from plaudit.io.table import Table, slices

_FILLED_CELL = r'<(?:\w+:)?c [^>]*?\br="([A-Z]+[0-9]+)"(?:[^>]*[^>/])?>'
# A sheet with no cell past column CZ, or past row 999,999, is about within the limit.
_FAR_CELL = re.compile(rb'r="(?:[D-Z][A-Z]|[A-Z]{3}|[A-Z]+[0-9]{7})')
_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_CELL_LENGTH = 32_767
# A spreadsheet keeps 15 digits of a number.
_LARGEST_EXACT = 10**15


def read_workbook(document: Document, sheet: str | None) -> list[Table]:
    """The sheet asked for, or else each visible one."""
    try:
        if zipfile.is_zipfile(document.path):
            _check_size(document)
        # From bytes, since the name of a file may not match its format.
        workbook = fastexcel.read_excel(document.path.read_bytes())
        names = workbook.sheet_names
        chosen = names if sheet is None else [find_sheet(sheet, names, document)]
        tables = [_read_sheet(workbook, name, document, is_asked=bool(sheet)) for name in chosen]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError):
        raise document.damaged() from None
    return [table for table in tables if table]


def find_sheet(wanted: str, names: list[str], document: Document) -> str:
    spellings = {str(number): name for number, name in enumerate(names, 1)}
    spellings |= {fold(name): name for name in names}
    if fold(wanted) not in spellings:
        raise PlauditError(
            f"No sheet {wanted!r} in {document}; found {', '.join(map(repr, names))}. "
            "Name one of them with --sheet."
        )
    return spellings[fold(wanted)]


def _read_sheet(
    workbook: fastexcel.ExcelReader, name: str, document: Document, *, is_asked: bool
) -> Table | None:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    limits.check_columns(sheet.width, str(document))
    if not sheet.width or not sheet.height:
        return None
    if sheet.visible != "visible" and not is_asked:
        document.note(f"Skipped the hidden sheet {name!r}. Name it with --sheet to read it.")
        return None

    def load_typed(first: int, count: int, columns: list[int]) -> pl.DataFrame:
        return workbook.load_sheet(
            name,
            header_row=None,
            skip_rows=first,
            n_rows=count,
            schema_sample_rows=None,
            # fastexcel logs a warning for each column of blanks or "N/A" that it is left to guess.
            dtypes={at: "string" for at in range(sheet.width) if at not in columns},
        ).to_polars()

    return table_in(sheet.to_polars(), name, document, load_typed)


def table_in(
    cells: pl.DataFrame,
    name: str,
    document: Document,
    load_typed: Callable[[int, int, list[int]], pl.DataFrame] | None = None,
) -> Table:
    """The table among a sheet's cells, which are all strings."""
    used = [column.drop_nulls() for column in cells if column.null_count() < cells.height]
    if len(used) == 1:
        first = used[0].head(HEAD_ROWS).to_list()
        if pasted := read_pasted(first, used[0].to_list, document):
            return replace(pasted, sheet=name)
    filled = data_rows(cells, Layout()).arg_true()
    layout = find_layout(cells[filled.head(HEAD_ROWS)].rows())
    rows = filled.slice(layout.start)
    rows = rows.filter(data_rows(cells[rows], layout))
    notes = layout.notes()
    body = drop_footer(cells[rows], layout, notes.append)
    if load_typed and any(is_value(cell) for row in body.head(HEAD_ROWS).rows() for cell in row):
        # Types can be inferred only once it is known where the header ends.
        top, bottom = rows[0], rows[body.height - 1]
        firsts = body.select(pl.all().first(ignore_nulls=True)).row(0)
        valued = [at for at, cell in enumerate(firsts) if is_value(cell)]
        typed = load_typed(top, bottom - top + 1, valued)
        body = pl.DataFrame(map(_with_type, body, typed[rows.head(body.height) - top]))
    body.columns = names = layout.names(body.width, document)
    captions = dict(zip(names, layout.captions, strict=False))
    return Table(partial(slices, drop_margins(body, layout)), {}, captions, name, notes)


def _with_type(strings: pl.Series, typed: pl.Series) -> pl.Series:
    """Numbers and dates as such, unless that would lose a cell such as "N/A"."""
    if typed.dtype in (pl.String, pl.Null) or typed.null_count() != strings.null_count():
        return strings
    if typed.dtype.is_float() and strings.is_in(["true", "false"]).any():
        return strings
    if typed.dtype.is_float() and ((typed % 1 == 0) & (typed.abs() < 2.0**63)).all():
        typed = typed.cast(pl.Int64)
    elif typed.dtype == pl.Datetime and (typed.dt.time() == time()).all():
        typed = typed.dt.date()
    return typed.alias(strings.name)


def _check_size(document: Document) -> None:
    """A sheet is loaded as one rectangle, so a single far-off cell could exhaust memory."""
    with zipfile.ZipFile(document.path) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
        limits.check_expansion(expanded, document.path.stat().st_size, str(document))
        for member in archive.infolist():
            # Every part is read through, which shows that it is no larger than it says.
            holds_far_cells = any(_FAR_CELL.search(block) for block in _blocks(archive, member))
            if holds_far_cells:
                heights, widths = zip(*map(_extent, _blocks(archive, member)), strict=True)
                limits.check_cells(max(heights) * max(widths), str(document))


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as file:
        yield from iter(partial(file.read, BLOCK_BYTES), b"")


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and column that this stretch of a sheet fills."""
    tags = pl.Series([xml.decode("latin-1")]).str.extract_all(_FILLED_CELL)[0]
    places = tags.str.extract(_FILLED_CELL)
    if places.is_empty():
        return 0, 0
    letters = places.str.strip_chars_end("0123456789").unique()
    width = max(sum((ord(c) - 64) * 26**at for at, c in enumerate(s[::-1])) for s in letters)
    numbers = places.str.strip_chars_start(string.ascii_uppercase).cast(pl.Float64)
    return int(numbers.sort()[-1]), width


def write_workbook(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    import xlsxwriter

    # Packed in memory, because xlsxwriter hides the cause of a failed write.
    packed = BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(packed, options | {"remove_timezone": True})
        sheet = workbook.add_worksheet("Reviews")
        formats = {
            date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }
        row = 0
        for batch in batches:
            if max(row, 1) + batch.height > _SHEET_ROWS or batch.width > _SHEET_COLUMNS:
                raise _too_large(f"{_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns in a sheet")
            if row == 0:
                _start_sheet(sheet, batch, workbook.add_format({"bold": True}))
                row = 1
            for values in zip(*map(_cell_values, batch), strict=True):
                for column, value in enumerate(values):
                    if value is not None:
                        _put(sheet, row, column, value, formats.get(type(value)))
                row += 1
        workbook.close()
    file.write(packed.getbuffer())


def put_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """Write a cell that can only ever be text, and is never cut."""
    if len(text) > _CELL_LENGTH // 2 and len(text.encode("utf-16-le")) // 2 > _CELL_LENGTH:
        raise _too_large(f"{_CELL_LENGTH:,} characters in a cell, and row {row + 1} has more")
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would copy it in as XML.
        sheet.write_rich_string(row, column, "<", "r", text[2:], *[style] * bool(style))
    else:
        sheet.write_string(row, column, text, style)


def _start_sheet(sheet: Any, batch: pl.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(batch.head(100)):
        longest = max((len(cell or "") for cell in as_text(column)), default=0)
        sheet.set_column(at, at, min(60, max(10, len(column.name), longest) + 2))
        put_text(sheet, 0, at, column.name, bold)


def _cell_values(column: pl.Series) -> list[Any]:
    is_native = column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date, pl.Datetime)
    return (column if is_native else as_text(column)).to_list()


def _put(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, date) and value.year >= 1900:
        sheet.write_datetime(row, column, value, style)
    elif isinstance(value, str | date) or not math.isfinite(value) or abs(value) >= _LARGEST_EXACT:
        put_text(sheet, row, column, str(value))
    else:
        sheet.write_number(row, column, value)


def _too_large(limit: str) -> PlauditError:
    return PlauditError(f"A workbook holds at most {limit}. Write .csv or .parquet instead.")
