"""The shipped lists of topics and of filler, and what is looked up in them."""

from collections import defaultdict
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import polars as pl

from plaudit.text.matching import phrase_keys
from plaudit.text.wordlists import word_lists
from plaudit.text.words import roots


class Listed(IntEnum):
    """What a word is listed as. Where it is listed as several, the lowest holds."""

    THING = 1
    LIGHT_THING = 2  # Gives way to any other topic in the same term.
    STATEMENT_ANYWHERE = 3
    STATEMENT = 4  # Counts only where its clause names no thing.
    FILLER = 5


class Meaning(NamedTuple):
    label: str
    is_doubtful: bool


class Senses(NamedTuple):
    #: For each kind of product, the keys that show reviews to be of it.
    signs: dict[str, set[str]]
    #: For each kind, and for `not <kind>`, the keys that change: to a label, "alone" or "filler".
    changes: dict[str, dict[str, str]]


MARKS = {"+": Listed.LIGHT_THING, "!": Listed.STATEMENT_ANYWHERE, "~": Listed.STATEMENT}


@cache
def listings(language: str) -> pl.DataFrame:
    """Each listing in order: `label` (null for filler), `word`, `listed`, `doubtful` and `key`."""
    rows: list[tuple[str | None, str, int, bool]] = [
        (label, word.strip("+!~?*"), MARKS.get(word[0], Listed.THING).value, word.endswith("?"))
        for label, words in word_lists(language, "topics").items()
        for word in words
    ]
    fillers = word_lists(language, "filler").values()
    rows += [
        (None, word.lstrip("+"), MARKS.get(word[0], Listed.FILLER).value, False)
        for words in fillers
        for word in words
    ]
    schema = {"label": pl.String, "word": pl.String, "listed": pl.UInt8, "doubtful": pl.Boolean}
    table = pl.DataFrame(rows, schema, orient="row")
    return table.with_columns(key=phrase_keys(table["word"], language)).filter(pl.col("key") != "")


@cache
def listed_keys(language: str) -> pl.DataFrame:
    """Each `key` once: what it is `listed` as, whether it counts `anywhere`, and its `root`."""
    listed, keys = pl.col("listed"), listings(language).group_by("key", maintain_order=True)
    keys_once = keys.agg(listed.min(), anywhere=(listed == Listed.STATEMENT_ANYWHERE).any())
    return keys_once.with_columns(root=roots(pl.col("key"), language))


@cache
def filler_keys(language: str) -> pl.Series:
    return listings(language).filter(pl.col("label").is_null())["key"]


@cache
def meanings(language: str) -> dict[str, list[Meaning]]:
    """Each key with the topics that list it, the doubtful ones last."""
    listed = listings(language).drop_nulls("label").unique(["key", "label"], maintain_order=True)
    found = defaultdict(list)
    listed = listed.sort("doubtful", maintain_order=True)
    for key, *meaning in listed.select("key", "label", "doubtful").rows():
        found[key].append(Meaning(*meaning))
    return dict(found)


@cache
def first_words(language: str) -> pl.DataFrame:
    """Each `topic`'s most general `word`, its `key`, and whether it heads a `family`."""
    lists = word_lists(language, "topics")
    families = [label for label, words in lists.items() if words[0].startswith("*")]
    firsts = listings(language).drop_nulls("label").unique("label", keep="first")
    return firsts.select("key", "word", topic="label", family=pl.col("label").is_in(families))


@cache
def senses(language: str) -> Senses:
    found = Senses({}, defaultdict(dict))
    rows = [
        (name, word) for name, words in word_lists(language, "senses").items() for word in words
    ]
    keys = phrase_keys([word for _, word in rows], language)
    for (name, _), key in zip(rows, keys, strict=True):
        kind, sense = name.split("/")
        if sense == "signs":
            found.signs.setdefault(kind, set()).add(key)
        else:
            found.changes[kind][key] = sense
    return found


@cache
def product_keys(language: str) -> list[str]:
    kinds = word_lists(language, "products").values()
    return phrase_keys([word for words in kinds for word in words], language).to_list()
