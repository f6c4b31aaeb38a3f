"""What many back offices export as `.xls`: an HTML table, or Excel 2003's XML."""

import re
from html.parser import HTMLParser

import polars as pl

from plaudit.io import limits
from plaudit.io.document import Document
from plaudit.io.formats.workbook import find_sheet, table_in
from plaudit.io.table import Table

_ROWS = ("tr", "row")
_CELLS = ("td", "th", "cell")
_UNSEEN = ("script", "style", "comment")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def read_markup(document: Document, sheet: str | None) -> list[Table]:
    """The tables, which are named by number."""
    parser = _TableParser(document)
    parser.feed(
        _CDATA.sub(lambda c: c[1].replace("&", "&amp;").replace("<", "&lt;"), document.text())
    )
    parser.close()
    if parser.open_tables:
        raise document.damaged()
    tables: list[Table] = []
    for rows in parser.tables:
        width = max(map(len, rows), default=0)
        limits.check_cells(width * len(rows), str(document))
        columns = [[_text(row, at) for row in rows] for at in range(width)]
        cells = pl.DataFrame([pl.Series(str(at), c, pl.String) for at, c in enumerate(columns)])
        if any(map(any, columns)):
            tables.append(table_in(cells, str(len(tables) + 1), document))
    if sheet is not None:
        name = find_sheet(sheet, [str(table.sheet) for table in tables], document)
        return [table for table in tables if table.sheet == name]
    return tables


def _text(row: list[list[str]], at: int) -> str | None:
    return ("".join(row[at]).strip() or None) if at < len(row) else None


class _TableParser(HTMLParser):
    """Collects tables of rows of cells, each cell as its pieces of text."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.name = str(document)
        self.tables: list[list[list[list[str]]]] = []
        self.open_tables = 0
        self.cell: list[str] | None = None
        #: For each column, the last row that a cell above reaches down to.
        self.covered: dict[int, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag == "table":
            self.open_tables += 1
            if self.open_tables == 1:
                self.tables.append([])
                self.covered = {}
        elif tag in _UNSEEN:
            self.cell = None
        elif tag in ("br", "p", "div"):
            self.handle_data("\n")
        elif self.open_tables == 1 and tag in _ROWS:
            self.tables[-1].append([])
        elif self.open_tables == 1 and tag in _CELLS and self.tables[-1]:
            self._start_cell({k: int(v[:9]) for k, v in attrs if v and v.isdecimal()})

    def _start_cell(self, numbers: dict[str, int]) -> None:
        row, height = self.tables[-1][-1], len(self.tables[-1])
        at = max(len(row), numbers.get("ss:index", 1) - 1)
        while self.covered.get(at, 0) >= height:
            at += 1
        end = at + max(1, numbers.get("colspan", 1)) + numbers.get("ss:mergeacross", 0)
        limits.check_columns(end, self.name)
        row += ([] for _ in range(len(row), end))
        self.covered |= dict.fromkeys(range(at, end), height + numbers.get("rowspan", 1) - 1)
        self.cell = row[at]

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        self.open_tables -= tag == "table" and self.open_tables > 0
        if not self.open_tables or (self.open_tables == 1 and tag in _CELLS + _ROWS):
            self.cell = None

    def handle_data(self, data: str) -> None:
        if self.cell is not None:
            self.cell.append(data)
