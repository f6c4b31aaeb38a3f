"""Keeping users' text from taking effect in a terminal or a spreadsheet."""

import re
import unicodedata
from contextlib import suppress

# Control characters other than tab and line feed, and those that reverse the text after them.
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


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
