"""Rows with too many or too few cells, as unquoted separators and line breaks leave them."""

from collections import Counter
from collections.abc import Callable

from plaudit.io.formats.dialect import Cells
from plaudit.io.formats.grid import TABLE_END
from plaudit.io.meaning.cells import shape
from plaudit.io.meaning.headers import read_header
from plaudit.io.meaning.stars import parse_rating

_LONGEST_BROKEN_REVIEW = 20_000
_BEST_TYPED_RATING = 10
_SHORTEST_ID = 6


def rejoin_sentences(rows: list[Cells], comma: str) -> tuple[int, list[Cells]]:
    """The width and rows of a list with no header, split at a mark that sentences have too.

    Only the marks that set off ratings, dates and ids are separators. The others are the review's.
    """

    def holds_values(at: int) -> bool:
        cells = [row[at] or "" for row in rows if len(row) >= fewest]
        return cells[:3] == ["1", "2", "3"] or sum(map(_is_typed, cells)) > 0.7 * len(cells)

    fewest = min((len(row) for row in rows if len(row) > 1), default=1)
    after = next((count for count in range(fewest) if not holds_values(-1 - count)), 0)
    before = max((at + 1 for at in range(fewest - after - 1) if holds_values(at)), default=0)
    width = before + 1 + after
    return width, [_join(row, before, width, comma) if len(row) > width else row for row in rows]


def _is_typed(cell: str) -> bool:
    """A rating, a date or an id. Any other number is part of the review, as in "不错，666"."""
    if shape(cell) != "number":
        return shape(cell) in ("date", "code")
    rating = parse_rating(cell)
    return len(cell) >= _SHORTEST_ID or (rating is not None and rating.value <= _BEST_TYPED_RATING)


def _join(row: Cells, at: int, width: int, separator: str) -> Cells:
    """The row with its extra cells joined to the one at `at`."""
    end = at + 1 + len(row) - width
    joined = separator.join(cell or "" for cell in row[at:end])
    return [*row[:at], joined or None, *row[end:]]


class Mender:
    """Makes rows fit the header by what the sound rows look like, and loses no cell."""

    def __init__(
        self, names: list[str], sample: list[Cells], separator: str, note: Callable[[str], None]
    ) -> None:
        self.names, self.width, self.separator, self.note = names, len(names), separator, note
        sound = [row for row in sample if len(row) == self.width] or [[None] * self.width]
        columns = [list(map(shape, column)) for column in zip(*sound, strict=True)]
        self.shapes = [Counter(column).most_common(1)[0][0] for column in columns]
        #: Where the review is, and so where stray separators are most likely to be.
        self.prose = max(
            range(self.width),
            key=lambda at: (
                read_header(names[at]).ends_with("text", "review"),
                sum(len(row[at] or "") for row in sound) * (self.shapes[at] == "words"),
            ),
        )

    def mend(self, rows: list[Cells], *, may_break: bool = True) -> list[Cells]:
        whole: list[Cells] = []
        for row in rows:
            if may_break and whole and self._goes_on(whole[-1], row):
                self.note(f"Some rows break inside {self.names[self.prose]!r}, and were rejoined.")
                whole[-1][-1:] = [f"{whole[-1][-1] or ''}\n{row[0]}", *row[1:]]
            else:
                whole.append(list(row))
        return [self._narrow(row) if len(row) > self.width else self._pad(row) for row in whole]

    def _goes_on(self, before: Cells, row: Cells) -> bool:
        """Whether `row` is the rest of a review in which the row before it ended."""
        return (
            len(before) == self.prose + 1
            and len(before) + len(row) - 1 <= self.width
            and len(before[-1] or "") < _LONGEST_BROKEN_REVIEW
            and self.shapes[0] in ("number", "date", "code")
            and self.prose > 0
            and shape(row[0]) == "words"
            and not TABLE_END.match(row[0] or "")
        )

    def _pad(self, row: Cells) -> Cells:
        return row + [None] * (self.width - len(row))

    def _narrow(self, row: Cells) -> Cells:
        filled = len(row)
        while filled > self.width and not (row[filled - 1] or "").strip():
            filled -= 1
        in_prose = _join(row, self.prose, self.width, self.separator)
        at_end = _join(row[:filled], self.width - 1, self.width, self.separator)
        following = (row[self.prose + 1] or "")[:1]
        # A comma inside a sentence has a space after it, in the languages that use spaces.
        is_sentence = following == " " or not following.isascii()
        is_in_prose = self._likeness(in_prose) + is_sentence > self._likeness(at_end)
        if is_in_prose or filled > self.width:
            self.note(
                "Some rows have too many cells. The extra ones were joined to "
                f"{self.names[self.prose if is_in_prose else -1]!r}."
            )
        return in_prose if is_in_prose else at_end

    def _likeness(self, row: Cells) -> int:
        return sum(shape(cell) == usual for cell, usual in zip(row, self.shapes, strict=True))
