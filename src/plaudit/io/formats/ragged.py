"""Rows with too many or too few cells, as unquoted separators and line breaks leave them."""

from collections import Counter
from collections.abc import Callable

from plaudit.io.formats.dialect import Cells
from plaudit.io.formats.grid import FENCE
from plaudit.io.meaning.cells import shape
from plaudit.io.meaning.headers import read_header

_LONGEST_BROKEN_REVIEW = 20_000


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

    def mend(self, rows: list[Cells]) -> list[Cells]:
        whole: list[Cells] = []
        for row in rows:
            if whole and self._goes_on(whole[-1], row):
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
            and row != [FENCE]
        )

    def _pad(self, row: Cells) -> Cells:
        return row + [None] * (self.width - len(row))

    def _narrow(self, row: Cells) -> Cells:
        filled = len(row)
        while filled > self.width and not (row[filled - 1] or "").strip():
            filled -= 1
        in_prose, at_end = self._join(row, self.prose), self._join(row[:filled], self.width - 1)
        following = (row[self.prose + 1] or "")[:1]
        # A comma inside a sentence has a space after it, in the languages that use spaces.
        is_sentence = following == " " or not following.isascii()
        is_in_prose = self._likeness(in_prose) + is_sentence > self._likeness(at_end)
        if is_in_prose or filled > self.width:
            self.note(
                "Some rows have more cells than the header. Their extra cells were joined to "
                f"{self.names[self.prose if is_in_prose else -1]!r}."
            )
        return in_prose if is_in_prose else at_end

    def _likeness(self, row: Cells) -> int:
        return sum(shape(cell) == usual for cell, usual in zip(row, self.shapes, strict=True))

    def _join(self, row: Cells, at: int) -> Cells:
        """The row with its extra cells joined to the one at `at`."""
        end = at + 1 + len(row) - self.width
        joined = self.separator.join(cell or "" for cell in row[at:end])
        return [*row[:at], joined or None, *row[end:]]
