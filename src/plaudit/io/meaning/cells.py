"""What a cell looks like."""

import re
from functools import lru_cache
from typing import Literal

from plaudit.io.meaning.dates import parse_date
from plaudit.io.meaning.stars import parse_rating

Shape = Literal["empty", "number", "date", "code", "words"]

_NUMBER = re.compile(r"[\s$€£¥￥(+-]*\d[\d\s.,:%)eE+-]*[€元円]?")
_CODE = re.compile(
    r"""(?:https?://|www\.)\S+(?:[\s,;|]+https?://\S+)*   # links
    | [\w.+*-]+@[\w.-]+                                   # an e-mail address
    | (?=(?:\D*\d){4})[\w#:/.=+-]+                        # an id
    | (?i:true|false)
    | \[\] | \{\} | (?:\[\s*[\[{"'\d]|\{\s*["']).*[\]}]   # a list or record
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_WORDS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f]{1,2}|[^\W\d_\u3040-\u9fff]+")
_SENTENCE_MARK = re.compile(r"[.!?,](?:\s|$)|[。！？，、…]")
_LONGEST_VALUE = 80
# A cell is judged by this many characters.
_ENOUGH = 400


def shape(cell: str | None) -> Shape:
    cell = (cell or "").strip()
    return _short_shape(cell) if len(cell) < _LONGEST_VALUE else _long_shape(cell)


@lru_cache(maxsize=1 << 14)
def _short_shape(cell: str) -> Shape:
    if not cell:
        return "empty"
    if any(map(str.isdigit, cell)) and parse_date(cell) and _mostly_date(cell):
        return "date"
    if len(cell) < 40 and (_NUMBER.fullmatch(cell) or _is_rating(cell)):
        return "number"
    return _long_shape(cell)


def _long_shape(cell: str) -> Shape:
    # The ends of a long cell tell as much as the whole.
    ends = cell if len(cell) < 2 * _ENOUGH else cell[:_ENOUGH] + cell[-_ENOUGH:]
    return "code" if _CODE.fullmatch(ends) else "words"


def is_value(cell: str | None) -> bool:
    """Whether the cell is something that neither a header nor a review is."""
    return shape(cell) in ("number", "date", "code")


def count_words(cell: str) -> int:
    """Roughly, with two Chinese or Japanese characters to a word."""
    return len(_WORDS.findall(cell, 0, _ENOUGH))


def is_sentence(cell: str) -> bool:
    return bool(_SENTENCE_MARK.search(cell, 0, _ENOUGH))


def _is_rating(cell: str) -> bool:
    rating = parse_rating(cell)
    return rating is not None and rating.form == "marked"


def _mostly_date(cell: str) -> bool:
    """ "Reviewed in Japan on May 3, 2024" is a date. A review that mentions one is not."""
    words = count_words(cell)
    return words <= 4 or (words <= 10 and not re.search(r"[.!。！，]\s*$|[。，]", cell))
