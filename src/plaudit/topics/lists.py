"""The shipped lists of topics and of filler, as one table a language."""

from enum import IntEnum
from functools import cache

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
def families(language: str) -> list[str]:
    """The labels of topics whose words are kinds of their first word, and not its synonyms."""
    return [label for label, words in word_lists(language, "topics").items() if words[0][0] == "*"]


@cache
def senses(language: str) -> pl.DataFrame:
    """Each `key` with its `sense` for a `kind` of product: a label, "filler" or "signs"."""
    lists = word_lists(language, "senses")
    rows = [(*name.split("/"), word) for name, words in lists.items() for word in words]
    table = pl.DataFrame(rows, ["kind", "sense", "key"], orient="row")
    return table.with_columns(key=phrase_keys(table["key"], language))


@cache
def product_keys(language: str) -> pl.Series:
    kinds = word_lists(language, "products").values()
    return phrase_keys([word for words in kinds for word in words], language)
