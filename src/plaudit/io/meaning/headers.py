"""What a column's header says about it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from plaudit.io.meaning.vocabulary import groups

_LATIN = "a-zà-öø-ÿ"
# A Latin word, or one letter of any other script.
_UNITS = re.compile(rf"[{_LATIN}]+|[^\W\d_]")
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Feeds wrap each value, as in `content.label`.
_WRAPPER = re.compile(r"(?<=.)\.(?:label|value|\$\w+)$")
_ANONYMOUS = re.compile(r"(?i)(?:col|column|field|var|unnamed|[a-z])?[\W\d_]*")
_LONGEST_TERM = 8
_LONGEST_HEADER = 400


@dataclass(frozen=True)
class Header:
    #: The lists under `[headers]` that its words are in, in order.
    senses: tuple[str, ...]
    unknown_words: float
    #: A survey's question, whose words may be about anything.
    is_question: bool
    #: Such as `column_2` or `Q1`.
    is_anonymous: bool

    def has(self, *senses: str) -> bool:
        return any(sense in senses for sense in self.senses)

    def ends_with(self, *senses: str) -> bool:
        """All three languages put the main noun last: a "product review" is a review."""
        return bool(self.senses) and self.senses[-1] in senses

    @property
    def is_familiar(self) -> bool:
        return bool(self.senses) and not self.unknown_words


@lru_cache(maxsize=4096)
def read_header(name: str) -> Header:
    name = unicodedata.normalize("NFKC", name[:_LONGEST_HEADER]).strip()
    if _ANONYMOUS.fullmatch(name) and name != "y":
        return Header((), 0, is_question=False, is_anonymous=True)
    units = _UNITS.findall(_HUMPS.sub(" ", _WRAPPER.sub("", name)).lower())
    senses: list[str] = []
    unknown, at = 0.0, 0
    while at < len(units):
        length, found = _longest_term(units[at : at + _LONGEST_TERM])
        senses += (sense for sense in found if sense != "filler")
        unknown += 0 if found else _words_in(units[at])
        at += length
    is_long = sum(map(_words_in, units)) >= 6 and unknown >= 2 and not re.search(r"\w[._]\w", name)
    return Header(tuple(senses), unknown, is_long or "?" in name, is_anonymous=False)


def _words_in(unit: str) -> float:
    return 1 if unit.isascii() or len(unit) > 1 else 0.5


def _longest_term(units: list[str]) -> tuple[int, list[str]]:
    """How many units the term at the start takes up, and its senses."""
    for length in range(len(units), 0, -1):
        if sense := _sense((" " if units[0].isascii() else "").join(units[:length])):
            return length, [sense]
    word = units[0]
    for cut in range(2, len(word) - 1):  # Two words run together, as in `reviewtext`.
        if len(word) > 5 and (first := _sense(word[:cut])) and (second := _sense(word[cut:])):
            return 1, [first, second]
    return 1, []


def _sense(term: str) -> str | None:
    known = groups("headers")
    return known.get(term) or (known.get(term.removesuffix("s")) if len(term) > 2 else None)
