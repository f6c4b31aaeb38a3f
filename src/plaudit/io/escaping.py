"""Keeping users' text from taking effect in a terminal or a spreadsheet."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

# Control characters other than tab and line feed, and those that reverse the text after them.
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"

# A cell that already starts with apostrophes gets one more, so that escaping can be undone.
_FORMULA = r"^'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^'*[+-](?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?$"


def plain(text: object) -> str:
    """Text that a terminal shows as it is, with U+FFFD for each control character."""
    return re.sub(CONTROLS, "\ufffd", re.sub("\r\n?", "\n", str(text)))


def without_surrogates(text: str) -> str:
    """Half of an emoji, as a cut text may end in, has no UTF-8 form. It becomes U+FFFD."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def readable(name: str) -> str:
    """A file's name as text. Python keeps the bytes of one that the locale cannot decode."""
    with suppress(UnicodeError):
        name = name.encode(errors="surrogateescape").decode()
    return unicodedata.normalize("NFC", without_surrogates(name))  # macOS splits accents off.


def escape_formulas(cells: pl.Series) -> pl.Series:
    """Put an apostrophe before each cell that a spreadsheet would run."""
    risky = _formulas(cells, cells.str.contains(_FORMULA))
    return cells if risky.is_empty() else cells.clone().scatter(risky, "'" + cells.gather(risky))


def unescape_formulas(cells: pl.Series) -> pl.Series:
    escaped = _formulas(cells, cells.str.starts_with("'"))
    if escaped.is_empty():
        return cells
    return cells.clone().scatter(escaped, cells.gather(escaped).str.slice(1))


def _formulas(cells: pl.Series, is_suspect: pl.Series) -> pl.Series:
    """Where the suspects are that do start a formula."""
    places = is_suspect.arg_true()
    if places.is_empty():
        return places
    suspects = cells.gather(places)
    return places.filter(suspects.str.contains(_FORMULA) & ~suspects.str.contains(_NUMBER))
