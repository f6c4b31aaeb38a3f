"""CSV and TSV, with any usual separator, with or without a header."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

import polars as pl

from plaudit.io.document import Document, after_last_line, as_uncompressed
from plaudit.io.formats.dialect import Cells, Dialect
from plaudit.io.formats.grid import (
    HEAD_ROWS,
    data_rows,
    drop_footer,
    drop_margins,
    find_layout,
)
from plaudit.io.formats.ragged import Mender, rejoin_sentences
from plaudit.io.formulas import unescape_formulas
from plaudit.io.limits import check_length
from plaudit.io.meaning.cells import is_value
from plaudit.io.meaning.labels import is_polar
from plaudit.io.meaning.roles import text_promise
from plaudit.io.table import Chunk, Table

# In order of preference where two fit equally: reviews hold many commas and few tabs.
_SEPARATORS = "\t;|,\x01"
# What a Chinese or Japanese keyboard types. Every sentence has them, so they need more evidence.
_FULL_WIDTH_SEPARATORS = "，；、"
_ONE_COLUMN = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]+')
_CLOSING_QUOTE = re.compile(rb'(?:[\w.!?]|[\x80-\xff])"(?!")')
_QUOTED_ROW = re.compile(r'\s*[^\r\n"]*"')
_SMALL_BYTES = 100_000
_LINES_TO_STEP_BACK = 200


def read_delimited(document: Document, head: str, *, is_whole: bool) -> Table | None:
    """The table in a file that starts with `head`, or None if it is plain text."""
    start = _Start(head, is_whole)
    if reader := _best_reader(document, start):
        return reader.table(start)
    if document.suffix not in (".csv", ".tsv") and not _starts_with_header(head):
        return None
    column = _Reader(document, Dialect(_ONE_COLUMN), start)

    def lines() -> Iterator[str]:
        return (row[0] or "" for row in column.dialect.split(document.text())[0])

    is_quoted = head.startswith('"')  # As a spreadsheet saves a pasted table.
    pasted = is_quoted and read_pasted([row[0] or "" for row in column.rows], lines, document)
    return pasted or column.table(start)


def read_pasted(
    first: list[str], lines: Callable[[], Iterable[str]], document: Document
) -> Table | None:
    """The table in a column whose cells are lines of CSV, if its `first` cells show one."""
    reader = _best_reader(document, _Start("\n".join(first), is_whole=True))
    if reader is None or not reader.is_plainly_table():
        return None
    text = "\n".join(lines())
    start = _Start(text, is_whole=True)
    inner = replace(document, content=text.encode(), encoding="utf-8")
    table = _Reader(inner, reader.dialect, start).table(start)
    table.notes.append(f"Split the only column at each {reader.dialect.separator!r}.")
    return table


class _Start:
    """The text from which a file's dialect and header are found."""

    def __init__(self, head: str, is_whole: bool) -> None:
        hint = _EXCEL_HINT.match(head)
        self.separator = hint[1] if hint else None
        self.skipped_bytes = len(hint[0].encode()) if hint else 0
        self.text, self.is_whole = head[hint.end() :] if hint else head, is_whole


def _best_reader(document: Document, start: _Start) -> "_Reader | None":
    for separators in (start.separator or _SEPARATORS, _FULL_WIDTH_SEPARATORS):
        present = (mark for mark in separators if start.text.find(mark, 0, _SMALL_BYTES) >= 0)
        readers = (_Reader(document, Dialect(separator), start) for separator in present)
        if tables := [reader for reader in readers if reader.is_table()]:
            best = max(tables, key=lambda r: (r.layout.familiarity, round(r.steadiness, 1)))
            padded = Dialect(best.dialect.separator, is_padded=True)
            return _Reader(document, padded, start) if best.is_padded() else best
    return None


def _starts_with_header(head: str) -> bool:
    return find_layout(Dialect(_ONE_COLUMN).split(head, limit=1)[0]).familiarity > 0


class _Reader:
    """One way to read a file: first a guess to weigh, then, if it wins, the reading."""

    def __init__(self, document: Document, dialect: Dialect, start: _Start) -> None:
        self.document, self.dialect = document, dialect
        self.rows, _ = dialect.split(start.text, final=start.is_whole, limit=HEAD_ROWS)
        self.layout = find_layout(self.rows)
        self.body = self.rows[self.layout.start :]
        widths = Counter(map(len, self.body))
        usual, count = widths.most_common(1)[0] if widths else (0, 0)
        is_steady = count >= 0.8 * len(self.body)
        if not self.layout.header and dialect.separator in _FULL_WIDTH_SEPARATORS:
            self.width, self.body = rejoin_sentences(self.body, dialect.separator)
        elif not self.layout.header:
            self.width = usual if is_steady else min(filter((1).__lt__, widths), default=1)
        else:
            if is_steady and usual == len(self.layout.header) + 1 and _counts_rows(self.body):
                self.layout.header.insert(0, "")  # R gives its row names no header.
            is_wider = is_steady and len(self.body) > 4 and len(self.layout.header) > 1
            self.width = max(len(self.layout.header), usual if is_wider else 0)
        self.steadiness = widths[self.width] / len(self.body) if self.body else 1

    def is_table(self) -> bool:
        """Commas alone make no table: prose has them too."""
        if self.width < 2:
            return False
        if self.dialect.separator in _FULL_WIDTH_SEPARATORS:
            return self.is_plainly_table()
        is_named_so = self.document.suffix in (".csv", ".tsv")
        is_first = not self.layout.title_rows
        if self.layout.familiarity > 1 and (is_named_so or is_first or self.steadiness >= 0.5):
            return True
        if self.layout.familiarity and is_first and (is_named_so or self.steadiness >= 0.8):
            return True
        is_spaced = all((row[1] or "")[:1] == " " for row in self.rows if len(row) > 1)
        if is_spaced and self.dialect.separator in ",;":
            return is_named_so and self._has_column_of(is_value)
        if self.steadiness >= 0.8 and (
            self.dialect.separator == "\t" or (is_named_so and self.layout.header)
        ):
            return True
        return self._has_column_of(lambda cell: is_value(cell) or is_polar(cell))

    def is_plainly_table(self) -> bool:
        """Whether it has a column of values, or a header of known words that names the text."""
        header = self.layout.header
        is_headed = self.layout.familiarity == len(header) > 1 and not self.layout.title_rows
        is_headed = is_headed and sum(text_promise(cell) > 3 for cell in header) == 1
        # A number between the commas of a review or two, as in "不错，666", makes no column.
        has_enough = len(self.body) > 2 or self.layout.familiarity > 0
        return is_headed or (has_enough and self._has_column_of(is_value))

    def _has_column_of(self, test: Callable[[str], bool]) -> bool:
        full = [row for row in self.body if len(row) >= self.width]
        return len(full) >= 0.8 * len(self.body) and any(
            sum(test(row[at] or "") for row in full) > 0.7 * len(full)
            for at in range(-1, min(self.width, 20))
        )

    def is_padded(self) -> bool:
        cells = self.rows[self.layout.title_rows][1:]
        return self.dialect.separator != "\t" and all((c or "")[:1] == " " for c in cells)

    def table(self, start: _Start) -> Table:
        head = start.text
        _, length = self.dialect.split(head, limit=self.layout.start)
        self.body_offset = start.skipped_bytes + len(head[:length].encode())
        self.names = self.layout.names(self.width, self.document)
        # Python's csv module writes these on Windows unless it is told not to.
        self.doubles_returns = bool(re.match(r"[^\n]*\r\r\n", head))
        # A program that quotes its header and its cells has left no line break unquoted.
        is_quoted = head[:length].rstrip().endswith('"')
        self.may_break = not (is_quoted and _QUOTED_ROW.match(head, length))
        self.is_standard = self._is_standard(head[length:])
        captions = dict(zip(self.names, self.layout.captions, strict=False))
        notes = self.layout.notes()
        if not self.layout.header and self.dialect.separator in _FULL_WIDTH_SEPARATORS:
            notes.append(f"Split each line at the {self.dialect.separator!r} beside its numbers.")
        return Table(self._chunks, captions=captions, notes=notes)

    def _is_standard(self, body: str) -> bool:
        """Whether to offer it to Polars, which drops the inner quotes of `"a "b" c"` unasked."""
        if self.dialect.is_padded or not self.dialect.separator.isascii():
            return False
        if len(body) < _SMALL_BYTES or "\n" not in body:
            return False
        if self.steadiness < 1 and len(self._mender.mend(self.body)) < len(self.body):
            return False
        inside = f'[^{re.escape(self.dialect.separator)}"\r\n]'
        return not re.search(f'"(?<={inside}")(?={inside})', body)

    def _chunks(self) -> Iterator[Chunk]:
        blocks = self.document.blocks()
        rest, share = b"", 0.0
        while len(rest) <= self.body_offset and share < 1:
            block, share = next(blocks)
            rest += block
        first, rest, is_first = rest[self.body_offset :], b"", True
        for block, share in chain([(first, share)], blocks):  # noqa: B020
            frame, rest = self._parse(rest + block, final=share == 1)
            check_length(len(rest), str(self.document))
            wanted = data_rows(frame, self.layout)
            frame = frame if wanted.all() else frame.filter(wanted)
            if share == 1:
                frame = drop_footer(frame, self.layout, self.document.note)
                frame = drop_margins(frame, self.layout) if is_first else frame
            yield unescape_formulas(frame), share
            is_first = False

    def _parse(self, data: bytes, *, final: bool) -> tuple[pl.DataFrame, bytes]:
        """The whole rows in `data`, and what is left over."""
        if self.doubles_returns:
            data = data.replace(b"\r\r\n", b"\r\n")
        if self.is_standard and (cut := len(data) if final else _after_last_row(data)):
            frame = self._parse_standard(data[:cut])
            if frame is not None:
                return frame, data[cut:]
        cut = len(data) if final else after_last_line(data)
        text = self.document.decode(data[:cut])
        rows, end = self.dialect.split(text, final=final, width=self.width)
        if any(len(row) != self.width for row in rows):
            rows = self._mender.mend(rows, may_break=self.may_break)
        if final and self.dialect.leaves_a_quote_open(text):
            self.document.note(f"{self.document} never closes its last quote. Is it cut short?")
        frame = pl.DataFrame(rows, dict.fromkeys(self.names, pl.String), orient="row")
        return frame, text[end:].encode() + data[cut:]

    def _parse_standard(self, data: bytes) -> pl.DataFrame | None:
        separator = self.dialect.separator
        try:
            frame = pl.read_csv(
                as_uncompressed(data),
                has_header=False,
                separator=separator,
                schema={str(at): pl.String for at in range(self.width)},
                missing_columns="insert",
            )
        except pl.exceptions.PolarsError:
            return None
        if separator == "\t" and any(c.str.contains("\t", literal=True).any() for c in frame):
            return None
        frame.columns = self.names
        return frame

    @cached_property
    def _mender(self) -> Mender:
        return Mender(self.names, self.body, self.dialect.separator, self.document.note)


def _after_last_row(data: bytes) -> int:
    """The last line end that lies outside quotes, or 0."""
    cut = after_last_line(data)
    # Counting from a quote that can only be a closing one saves counting them all.
    closing = _CLOSING_QUOTE.search(data, max(0, cut - _SMALL_BYTES), cut)
    is_inside = data.count(b'"', closing.end() if closing else 0, cut) % 2
    for _ in range(_LINES_TO_STEP_BACK):
        if not is_inside:
            return cut
        earlier = after_last_line(data, data.rfind(b'"', 0, cut))
        is_inside ^= data.count(b'"', earlier, cut) % 2
        cut = earlier
    return 0


def _counts_rows(rows: list[Cells]) -> bool:
    return [row[0] for row in rows[:3]] == ["1", "2", "3"] and any(row[-1] for row in rows)
