"""Columns that say positive or negative."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from plaudit.io.meaning.stars import parse_rating
from plaudit.io.meaning.vocabulary import fold, groups

_MEANINGS = {"positive": 1, "yes": 1, "negative": 0, "no": 0}
# Stops, and an emoji's style and skin tones.
_TRAILING = ".。!\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_LONGEST_LABEL = 60
_POLAR = ("positive", "negative")


class Coding(NamedTuple):
    """The numbers that stand for the classes."""

    negative: float
    positive: float
    neutral: float | None = None

    def __str__(self) -> str:
        return f"{self.negative:g} is negative and {self.positive:g} positive"

    def label(self, cell: str) -> int | None:
        value = parse_label(cell)
        if isinstance(value, str):
            return _MEANINGS.get(value)
        return 1 if value == self.positive else 0 if value == self.negative else None

    def knows(self, cell: str) -> bool:
        value = parse_label(cell)
        return isinstance(value, str) or (value is not None and value in self)


ZERO_ONE = Coding(0, 1)
SIGNS = Coding(-1, 1, neutral=0)
# Under a header such as "rating" these would be stars.
CLASS_NUMBERS = (Coding(1, 2), Coding(0, 2, neutral=1), Coding(0, 4, neutral=2))


def parse_label(cell: str) -> str | float | None:
    """The list under `[labels]` that holds the cell, or else its number."""
    return _parse_short(cell) if len(cell) <= _LONGEST_LABEL else None


@lru_cache(maxsize=4096)
def _parse_short(cell: str) -> str | float | None:
    text = fold(cell).removeprefix("__label__").removeprefix("label_").rstrip(_TRAILING)
    if word := groups("labels").get(text.replace("_", " ")):
        return word
    rating = parse_rating(text)
    return rating.value if rating and rating.form == "number" else None


def is_polar(cell: str) -> bool:
    """Whether the cell is a label whatever its header: "negative" is, "no" is not."""
    return parse_label(cell) in _POLAR or cell.startswith("__label__")


def infer_coding(tally: Mapping[str, int]) -> Coding | None:
    """How the column codes its classes, or None if it holds something else."""
    values: Counter[str | float | None] = Counter()
    for cell, count in tally.items():
        value = parse_label(cell)
        # "Excellent" beside "good" makes a column of ratings. "N/A" is only a gap.
        if value is None and (rating := parse_rating(cell)) and rating.form == "word":
            return None
        values[value] += count
    if values.pop(None, 0) > values.total():
        return None
    numbers = {value: count for value, count in values.items() if not isinstance(value, str)}
    for strays in (0, max(1, values.total() // 100) if values.total() > 5 else 0):
        for coding in (ZERO_ONE, SIGNS, *CLASS_NUMBERS):
            misfits = sum(count for value, count in numbers.items() if value not in coding)
            if misfits <= strays and not _rests_on_a_stray(coding, numbers, values.total()):
                return coding
    return None


def _rests_on_a_stray(coding: Coding, numbers: Mapping[float | None, int], total: int) -> bool:
    """One -1 or 2 in a long column of 0 and 1 must not turn half of its labels neutral."""
    if coding.neutral not in (0, 1) or total <= 30:
        return False
    rarest = min(numbers.get(coding.negative, 0), numbers.get(coding.positive, 0))
    return rarest == 1
