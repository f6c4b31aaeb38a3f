"""Splitting CSV as people and scripts really write it.

Polars reads what follows the standard. This reads the rest, and the first rows of any file. A
quote that is not closed before a separator or a line end is text, so it swallows no later row.
"""

import re
import sys
from dataclasses import dataclass
from functools import cached_property

Cells = list[str | None]

_UNQUOTED_LINE = re.compile(r'([^"\r\n]*+)(?:[\r\n]++|\Z)')
_OPEN_QUOTE = re.compile(r' *+"(?:[^"]++|"")*+\Z')


@dataclass(frozen=True)
class Dialect:
    separator: str
    #: A space follows each separator, and is no part of the cell.
    is_padded: bool = False

    def split(
        self, text: str, *, final: bool = True, limit: int = sys.maxsize, width: int = 0
    ) -> tuple[list[Cells], int]:
        """Up to `limit` rows that are not blank, and where the rest of the text starts.

        Unless the text is `final`, a row that ends inside quotes is left for more text to finish.
        """
        rows: list[Cells] = []
        at = 0
        while at < len(text) and len(rows) < limit:
            if line := _UNQUOTED_LINE.match(text, at):
                row: Cells = [cell or None for cell in line[1].split(self.separator)]
                at = line.end()
            elif quoted := self._split_quoted(text, at, final, width):
                row, at = quoted
            else:
                break
            if self.is_padded:
                row[1:] = (cell and (cell.removeprefix(" ") or None) for cell in row[1:])
            if any(cell and not cell.isspace() for cell in row):
                rows.append(row)
        return rows, at

    def leaves_a_quote_open(self, text: str) -> bool:
        last, edges = text.rfind('"'), self.separator + "\r\n"
        return last > 0 and text[last - 1] in edges and text[last + 1 : last + 2] not in edges

    def _split_quoted(
        self, text: str, at: int, final: bool, width: int
    ) -> tuple[Cells, int] | None:
        row: Cells = []
        while final or not _OPEN_QUOTE.match(text, at):
            cell = self._cell.match(text, at)
            if cell and cell["doubled"] and self._spans_whole_rows(cell["doubled"], width):
                cell = self._bare_cell.match(text, at)
            assert cell  # Any text is a bare cell.
            if cell.re is self._bare_cell or cell["bare"] is not None:
                row.append(cell["bare"] or None)
            elif cell["doubled"] is not None:
                row.append(cell["doubled"].replace('""', '"'))
            else:
                row.append(re.sub(r'\\(["\\])', r"\1", cell["slashed"]))
            at = cell.end()
            if cell["end"] != self.separator:
                return row, at
        return None

    def _spans_whole_rows(self, cell: str, width: int) -> bool:
        """TSV is often written with no quoting, where two stray quotes can look like a pair."""
        return self.separator == "\t" and 0 < cell.count("\t") == cell.count("\n") * (width - 1)

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        doubled = r' *+"(?P<doubled>(?:[^"]++|"")*+)" *+'
        slashed = r'"(?P<slashed>(?:[^"\\]++|\\.)*+)"'
        return re.compile(f"(?:{doubled}|{slashed}|{self._bare}){self._end}", re.DOTALL)

    @cached_property
    def _bare_cell(self) -> re.Pattern[str]:
        return re.compile(self._bare + self._end)

    @property
    def _bare(self) -> str:
        return rf"(?P<bare>[^{re.escape(self.separator)}\r\n]*+)"

    @property
    def _end(self) -> str:
        return rf"(?P<end>{re.escape(self.separator)}|[\r\n]++|\Z)"
