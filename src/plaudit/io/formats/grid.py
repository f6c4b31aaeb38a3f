"""Finding the header in a sheet or CSV file, among titles, notes and second headers."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import polars as pl

from plaudit.io.columns import distinct_names, starts_plainly
from plaudit.io.document import Document
from plaudit.io.limits import COLUMNS, check_columns
from plaudit.io.meaning.cells import count_words, is_sentence, is_value
from plaudit.io.meaning.headers import read_header
from plaudit.io.meaning.labels import is_polar
from plaudit.io.meaning.vocabulary import fold, words

Row = Sequence[str | None]

HEAD_ROWS = 60
#: What ends a table: a Markdown fence, a ruled line, or a database's count of the rows.
TABLE_END = re.compile(r"```$|#? ?[-=]{5}|\(\d+ (?:rows?|行)")
_LONGEST_FOOTER = 10
_LATEST_HEADER = 30
_MOST_CAPTION_ROWS = 3
_UNIT = re.compile(r'\{"ImportId".*|[(\[（【].{1,20}[)\]）】]|:?-{3,}:?')


@dataclass
class Layout:
    #: The header's cells, or none if the first row is a review.
    header: list[str] = field(default_factory=list)
    #: How many rows come before the header, and before the first review.
    title_rows: int = 0
    start: int = 0
    captions: list[str] = field(default_factory=list)

    @property
    def familiarity(self) -> int:
        return _familiarity(self.header)

    def names(self, width: int, document: Document) -> list[str]:
        check_columns(width, str(document))
        cells = [*self.header, *[""] * (width - len(self.header))]
        names = distinct_names(cells)
        # pandas leaves its index unnamed, and expects to find it so.
        return ["", *names[1:]] if self.header and not cells[0] else names

    def notes(self) -> list[str]:
        skipped = [f"Skipped {self.title_rows} row(s) above the header."] * bool(self.title_rows)
        taken = [f"Took {self.start - self.title_rows} rows as the header."] * bool(self.captions)
        return skipped + taken


def find_layout(rows: Sequence[Row]) -> Layout:
    """Where the table starts, given its first rows. None of them is blank."""
    cells = [[(cell or "").strip() for cell in row[: COLUMNS + 1]] for row in rows]
    at = _find_header(cells)
    if at is None:
        return Layout()
    start = at + 1
    while start <= at + _MOST_CAPTION_ROWS and _is_caption_row(cells[start:], cells[at]):
        start += 1
    captions = cells[at + 1] if start > at + 1 else []
    return Layout(cells[at], at, start, captions)


def data_rows(frame: pl.DataFrame, layout: Layout) -> pl.Series:
    """False for blank rows, and for the header where joined exports repeat it."""
    first, wanted = frame.to_series(), pl.Series([True]).new_from_index(0, frame.height)
    header = layout.header if len(layout.header) > 1 else []
    # The first cell clears nearly every row, without being stripped.
    is_plain = starts_plainly(first)
    if header and header[0]:
        is_plain &= (first < header[0]) | (first > header[0] + "\U0010ffff")
    if first.has_nulls() or not is_plain.all():
        suspects = (~is_plain).fill_null(True).arg_true()
        for unwanted in filter(None, ([""] * frame.width, header)):
            wanted.scatter(_rows_like(frame, unwanted, suspects), False)
    return wanted


def drop_footer(frame: pl.DataFrame, layout: Layout, note: Callable[[str], None]) -> pl.DataFrame:
    """Drop closing remarks, and a last row of totals, which would count as one more rating."""
    rows = frame.tail(HEAD_ROWS).rows()
    kept = len(rows) - _count_remarks(rows, layout)
    kept -= _ends_with_totals(rows[:kept])
    if kept == len(rows):
        return frame
    first, count = next(filter(None, rows[kept])), len(rows) - kept
    note(f"Skipped {count} row(s) below the reviews, starting {first[:80]!r}.")
    return frame.head(-count)


def drop_margins(frame: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Drop the columns that have neither a header nor a value."""
    headers = [*layout.header, *[""] * frame.width]
    if all(headers[: frame.width]):
        return frame
    used = [c for c, header in zip(frame, headers, strict=False) if header or _is_used(c)]
    return pl.DataFrame({column.name: column for column in used or frame})


def _is_used(column: pl.Series) -> bool:
    return column.null_count() < len(column) and (column.dtype != pl.String or (column != "").any())


def _ends_with_totals(rows: Sequence[Row]) -> bool:
    cells = [cell for cell in rows[-1] if cell and cell.strip()] if len(rows) > 1 else []
    name = fold(cells[0]).rstrip(":") if cells and len(rows[-1]) > 1 else ""
    if name not in words("totals") or not all(map(is_value, cells[1:])):
        return False
    # "Average" can be a rating or a review too, but a totals row also changes a column's look.
    return name not in ("average", "mean") or is_value(rows[-2][rows[-1].index(cells[0])])


def _count_remarks(rows: Sequence[Row], layout: Layout) -> int:
    """Last rows such as "Exported by the shop", alone under a first column of dates or numbers."""
    if len(rows) > 1 and rows[-1][0] == "```" and not any(rows[-1][1:]):
        return 1
    if layout.header and read_header(layout.header[0]).ends_with("text", "review", "title"):
        return 0  # Words there are a review, even under others such as "5 stars" and "10/10".
    lone = takewhile(lambda row: row[0] and len(row) > 1 and not any(row[1:]), reversed(rows))
    firsts = [row[0] or "" for row in rows]
    for count in range(min(len(list(lone)), _LONGEST_FOOTER), 0, -1):
        above, remarks = firsts[: -count - _ends_with_totals(rows[:-count])], firsts[-count:]
        if len(above) > 1 and all(map(is_value, above)):
            usual = max(map(count_words, above))
            is_remark = TABLE_END.match(remarks[0]) or count_words(remarks[0]) > usual
            if is_remark and max(map(count_words, remarks)) >= usual + 2:
                return count
    return 0


def _rows_like(frame: pl.DataFrame, row: Sequence[str], alike: pl.Series) -> pl.Series:
    """Those of the row numbers in `alike` that have the cells of `row`."""
    for column, cell in zip(frame, row, strict=False):
        cells = column if len(alike) == len(column) else column.gather(alike)
        alike = alike.filter((cells.str.strip_chars() == cell).fill_null(not cell))
        if alike.is_empty():
            break
    return alike


def _find_header(rows: list[list[str]]) -> int | None:
    if not rows:
        return None
    counts = sorted(len(_filled(row)) for row in rows)
    usual = counts[len(counts) * 3 // 4]
    candidates = []
    for at, row in enumerate(rows[:_LATEST_HEADER]):
        # pandas leaves the header of its index blank.
        is_full = len(_filled(row)) + (not row[0]) >= min(usual, max(2, usual * 0.6))
        if is_full and _could_be_header(row):
            candidates.append(at)
        elif is_full and (usual == 1 or _holds_a_review(row)):
            break
    if not candidates:
        return None
    best = max(candidates, key=lambda at: (_familiarity(rows[at]), len(set(_filled(rows[at])))))
    if usual == 1:
        return best if best <= 2 and _heads_a_list(rows[best], is_first=best == 0) else None
    # Survey tools put short names above the questions. The names are the header.
    while best - 1 in candidates and _familiarity(rows[best - 1]) > 1:
        if len(set(_filled(rows[best - 1]))) < len(set(_filled(rows[best]))):
            break
        best -= 1
    if _familiarity(rows[best]) > 1:
        return best
    for at in (best, candidates[0]):
        is_first_full = all(len(_filled(row)) < len(_filled(rows[at])) for row in rows[:at])
        if is_first_full and _stands_out(rows[at], rows[at + 1 :]):
            return at
    return None


def _could_be_header(row: list[str]) -> bool:
    cells = _filled(row)
    if len(row) > 1 and cells == [str(number) for number in range(len(cells))]:
        return True  # pandas numbers the columns that have no name.
    values = sum(map(is_value, cells))
    return not values or (values <= len(cells) / 3 and _familiarity(row) > 2)


def _holds_a_review(row: list[str]) -> bool:
    """Details above a table are pairs such as "Exported on", "2024-05-01"."""
    cells = _filled(row)
    return len(cells) > 2 or any(count_words(cell) > 3 and is_sentence(cell) for cell in cells)


def _heads_a_list(row: list[str], *, is_first: bool) -> bool:
    """With one column, only the words themselves can tell a header from a short review."""
    cell = _filled(row)[0]
    header = read_header(cell)
    if header.is_familiar and header.has("text", "review", "prose", "response"):
        return not header.has("liked", "disliked", "aggregate") and not is_sentence(cell)
    is_asked = header.is_question and any(word in fold(cell) for word in words("asking"))
    return is_first and (is_asked or bool(re.fullmatch(r"[A-Za-z]+(?:_\w+|\d+)", cell)))


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unfamiliar words differs from those below as a header would."""
    if any(map(is_value, row)):
        return True  # Only numbered columns get this far.
    columns = [(cell, _column(below, at)) for at, cell in enumerate(row) if cell]
    if any(is_polar(cell) and _mostly(map(is_polar, column)) for cell, column in columns):
        return False
    if any(is_sentence(cell) and not read_header(cell).is_question for cell in row):
        return False
    if _familiarity(row) or any(_mostly(map(is_value, column)) for _, column in columns):
        return True
    return not any(cell in column for cell, column in columns) and all(
        count_words(cell) <= 2 or cell.endswith(("?", "？")) for cell in row
    )


def _is_caption_row(rows: list[list[str]], header: list[str]) -> bool:
    """Whether the first of `rows` goes on with the header: units, questions or a translation."""
    if len(rows) < 2 or len(header) < 2 or rows[0] == header:
        return False
    cells = _filled(rows[0])
    if all(map(_UNIT.fullmatch, cells)):
        return True
    if any(cell.startswith('{"ImportId"') for cell in rows[1]):
        return True  # Qualtrics' third header, so this is its second.
    if any(map(is_value, cells)):
        return False
    columns = [(cell, _column(rows[1:], at)) for at, cell in enumerate(rows[0])]
    # Words, or a gap, where the rows below have numbers or dates.
    odd = [cell for cell, column in columns if _mostly(map(is_value, column))]
    familiar = sum(read_header(c).is_familiar for c, column in columns if c not in column)
    are_units = len(_filled(odd)) == len(cells) and all(len(cell) < 12 for cell in cells)
    return bool(odd) and (familiar >= 2 or are_units)


def _familiarity(row: list[str]) -> int:
    return sum(read_header(cell).is_familiar for cell in set(row) if 0 < len(cell) < 60)


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def _column(rows: list[list[str]], at: int) -> list[str]:
    return [row[at] for row in rows[:20] if at < len(row) and row[at]]


def _mostly(checks: Iterable[bool]) -> bool:
    results = list(checks)
    return sum(results) > len(results) * 0.6
