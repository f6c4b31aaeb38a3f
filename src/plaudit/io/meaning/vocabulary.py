"""The word lists in `words/`, all languages together."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any


def fold(text: str) -> str:
    """The spelling that the lists are matched in."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


@cache
def words(name: str) -> frozenset[str]:
    """A list such as `placeholders`."""
    return frozenset(word for language in _languages() for word in _split(language.get(name, "")))


@cache
def groups(name: str) -> dict[str, str]:
    """Each word of a section such as `ratings`, with the name of the list that holds it."""
    return {
        word: group
        for language in _languages()
        for group, listed in language.get(name, {}).items()
        for word in _split(listed)
    }


def patterns(name: str) -> list[str]:
    """Each language's regular expression, in verbose syntax."""
    return [f"(?x:{language[name]})" for language in _languages() if name in language]


@cache
def _languages() -> list[dict[str, Any]]:
    folder = files("plaudit.io.meaning") / "words"
    return [tomllib.loads(file.read_text("utf-8")) for file in sorted(folder.iterdir(), key=str)]


def _split(listed: str) -> list[str]:
    return [word.strip() for word in fold(listed).split(",") if word]
