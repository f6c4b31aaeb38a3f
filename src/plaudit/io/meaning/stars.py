"""Ratings in any spelling, and the scale that a column of them is on."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from plaudit.errors import PlauditError
from plaudit.io.meaning.vocabulary import fold, groups

_LONGEST_RATING = 60
_NUMBER = r"([0-9]+(?:[.,][0-9]+)?)"
_STAR = r"(?:stars?|points?|bubbles?|[颗顆]?星级?|つ星|[点分★⭐])"
_PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,2})?")
_OUT_OF = re.compile(
    rf"(?:rated |rating:? )?{_NUMBER} ?{_STAR}?,? ?\(?"
    r"(?:/|out of|of|von|sur|de|最多|满分|滿分|(?=[0-9]+点満点)(?<=\()) ?"
    rf"{_NUMBER} ?(?:{_STAR}|sternen|étoiles|estrellas)?(?: rating|満点)?\)?"
)
_TOP_FIRST = re.compile(rf"{_NUMBER} ?(?:つ星のうち|点満点中|点中|段階中) ?{_NUMBER} ?点?")
_COUNTED = re.compile(
    rf"(?:rated )?{_NUMBER}[ -]?{_STAR}(?: rating|好评|好評)?|[星★☆] ?{_NUMBER}つ?"
)
_GLYPHS = re.compile(r"([★⭐🌟*●]*)(1⁄2)?([☆✩○]*)")
_SPREADSHEET_ERROR = re.compile(r"[#¡]+\w+/0!|err:[0-9]+")
_HAN_DIGITS = str.maketrans("一二两兩三四五", "1222345")
_HEADER_RANGE = re.compile(r"(?<![0-9])([01]) ?(?:-|–|~|〜|to|到|至|から|_) ?([0-9]{1,3})(?![0-9])")
_HEADER_TOP = re.compile(
    r"(?:out of|满分|滿分|/) ?([0-9]{1,3})(?![0-9])"
    r"|([0-9]{1,3}) ?(?:点満点|段階|分制|-?point scale)"
)
# What a 1 stands for, in a header or a numbered choice: "1 = best", "1.とても満足".
_FIRST_CHOICE = re.compile(r"(?<![0-9.])1 ?(?:[=:.、)-]|is|being)? ?([^0-9,;、/()]+)")


class Rating(NamedTuple):
    value: float
    #: The best rating, where the cell itself gives it.
    top: float | None
    #: `marked` says that it is a rating, as "4 stars" does; `loose` is a number among other words.
    form: Literal["number", "marked", "word", "loose"]


class Scale(NamedTuple):
    low: float
    high: float
    #: The lowest number is the best rating.
    is_reversed: bool = False

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}" + f", {self.low:g} the best" * self.is_reversed

    def stars(self, cell: str) -> float | None:
        """The cell's rating on 1-5, or None if it holds none that fits."""
        rating = parse_rating(cell)
        if rating is None:
            return None
        if rating.form == "word":
            return rating.value
        low, high, _ = self if rating.top in (None, self.high) else _up_to(rating.top or 0)
        # Half a star is a rating, but a zero below the scale means "not rated".
        if low <= rating.value <= high or (low == 1 and 0 < rating.value < 1):
            share = max(0.0, (rating.value - low) / (high - low))
            return round(1 + 4 * (1 - share if self.is_reversed else share), 10)
        return None


FIVE_STARS = Scale(1, 5)


def parse_rating(cell: str) -> Rating | None:
    return _parse_short(cell) if len(cell) <= _LONGEST_RATING else None


@lru_cache(maxsize=4096)
def _parse_short(cell: str) -> Rating | None:
    text = " ".join(fold(cell).removeprefix("__label__").replace("\ufe0f", "").split())
    if _PLAIN.fullmatch(text):
        return Rating(_number(text), None, "number")
    if _SPREADSHEET_ERROR.fullmatch(text):
        return None
    bare = re.sub(r"^[a-g][.、)] ?|(?: stars?)?[.。!]?$", "", text)
    if word := groups("ratings").get(bare.replace("_", " ")):
        return Rating(float(word), 5, "word")
    if text and (glyphs := _GLYPHS.fullmatch(text.replace(" ", ""))):
        full, half, empty = (len(part or "") for part in glyphs.groups())
        top = full + bool(half) + empty
        return Rating(full + bool(half) / 2, top if empty and top >= 5 else None, "marked")
    text = text.translate(_HAN_DIGITS) if "星" in text else text
    text = re.sub(r"(?<=[0-9])(?:1⁄2| 1[/⁄]2\b)", ".5", text)
    if found := re.fullmatch(r"[★☆⭐]{2,} ?\(?([0-9][0-9.,/ ]*)\)?", text):
        text = f"{found[1]}★"
    elif _PLAIN.fullmatch(text):
        return Rating(_number(text), None, "number")
    if found := _OUT_OF.fullmatch(text):
        return _out_of(found[1], found[2])
    if found := _TOP_FIRST.fullmatch(text):
        return _out_of(found[2], found[1])
    if found := re.fullmatch(rf"{_NUMBER} ?%", text):
        return _out_of(found[1], "100")
    if found := _COUNTED.fullmatch(text):
        return Rating(_number(found[1] or found[2]), None, "marked")
    if found := re.fullmatch(rf"[^0-9]*{_NUMBER}[^0-9]*", text):  # "bubble_40", "5 - Excellent"
        return Rating(_number(found[1]), None, "loose")
    return None


def parse_scale(text: str) -> Scale:
    """The scale that a user typed."""
    number = r"-?[0-9]+(?:\.[0-9]+)?"
    found = re.fullmatch(rf"(?:({number}) ?(?:-|–|\.\.|to|:|,) ?)?({number})", fold(str(text)))
    if found:
        high = float(found[2])
        scale = Scale(float(found[1]), high) if found[1] else _up_to(high)
        if scale.low < scale.high:
            return scale
    raise PlauditError(
        f"Cannot read {text!r} as a scale. Give its two ends, as in --stars-scale 0-10."
    )


def infer_scale(tally: Mapping[str, int], header: str, *, from_zero: bool = False) -> Scale | None:
    """The usual scale that holds all but a few strays, or None if there is none.

    `from_zero` is for columns that tend to count from 0, such as class numbers and NPS.
    """
    scale = _fitting_scale(tally, header, from_zero)
    firsts = (_FIRST_CHOICE.search(fold(text[:400])) for text in (header, *tally))
    is_reversed = any(groups("ratings").get(f[1].strip()) in ("4", "5") for f in firsts if f)
    return scale._replace(is_reversed=True) if scale and scale.low == 1 and is_reversed else scale


def _fitting_scale(tally: Mapping[str, int], header: str, from_zero: bool) -> Scale | None:
    values: Counter[float] = Counter()
    tops: Counter[float] = Counter()
    for cell, count in tally.items():
        if (rating := parse_rating(cell)) and rating.form != "word":
            values[rating.value] += count
            if rating.top:
                tops[rating.top] += count
    if not values:
        return FIVE_STARS
    total = values.total()
    # In a long column a lone zero is a stray. In a short one it is the bottom of the scale.
    has_zeros = values[0] > (total > 30) and values[0] >= total / 1000
    if (stated := _stated_scale(header)) and _holds(stated.high, values):
        return stated
    if tops.total() > total / 2:
        top = tops.most_common(1)[0][0]
        return Scale(0, top) if has_zeros and top > 5 else _up_to(top)
    if set(values) <= {-2, -1, 0, 1, 2} and values[-2]:
        return Scale(-2, 2)
    if sum(count for value, count in values.items() if value < 0) > max(1, total / 3):
        return None
    if max(values) <= 1 and any(value % 1 for value in values):
        return Scale(0, 1)
    if from_zero and has_zeros and max(values) == 4:
        return Scale(0, 4)
    if _holds(5, values):
        return FIVE_STARS
    if total >= 50 and max(values) == 7 and not has_zeros:
        return Scale(1, 7)
    if _holds(10, values):
        return Scale(0 if has_zeros else 1, 10)
    fives = sum(count for value, count in values.items() if value % 5 == 0)
    if _holds(50, values) and total - fives <= _strays_allowed(total):
        return Scale(10, 50)
    # Counts of votes also fit below 100, but most of them are small.
    is_high = sum(count for value, count in values.items() if value >= 20) >= total / 2
    return Scale(0, 100) if is_high and _holds(100, values) else None


def _stated_scale(header: str) -> Scale | None:
    header = fold(header)
    if (found := _HEADER_RANGE.search(header)) and int(found[2]) > 2:
        return Scale(int(found[1]), int(found[2]))
    if (found := _HEADER_TOP.search(header)) and (top := int(found[1] or found[2])) > 2:
        return _up_to(top)
    return Scale(0, 100) if re.search("%|percent", header) else None


def _holds(top: float, values: Counter[float]) -> bool:
    above = {value: count for value, count in values.items() if value > top}
    if set(above) <= {99, 999, 9999} and sum(above.values()) < values.total() / 2:
        return True  # Surveys' codes for "no answer".
    return sum(above.values()) <= _strays_allowed(values.total())


def _strays_allowed(total: int) -> float:
    return max(1, total / 50) if total > 2 else 0


def _up_to(top: float) -> Scale:
    return Scale(0 if top == 100 or top <= 1 else 10 if top == 50 else 1, top)


def _out_of(value: str, top: str) -> Rating | None:
    return Rating(_number(value), _number(top), "marked") if _number(top) > 0 else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
