"""Reading the word lists that each language keeps beside its segmenter."""

from functools import cache
from pathlib import Path


def language_file(language: str, name: str) -> Path:
    return Path(__file__).parent / language / name


def parse_lists(text: str) -> dict[str, list[str]]:
    """Lines of `name: word, word`. A name may repeat, and `#` starts a line of comment."""
    lists: dict[str, list[str]] = {}
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            name, _, words = line.partition(":")
            listed = filter(None, map(str.strip, words.split(",")))
            lists.setdefault(name.strip(), []).extend(listed)
    return lists


@cache
def replacements(language: str, name: str) -> dict[str, str]:
    """Each listed word, with the name of its list."""
    return {word: to for to, words in word_lists(language, name).items() for word in words}


@cache
def word_lists(language: str, name: str) -> dict[str, list[str]]:
    return parse_lists(language_file(language, f"{name}.txt").read_text("utf-8"))
