"""The user's own topics file, which names, merges and hides topics."""

import re
from pathlib import Path

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.atomic import expand_home
from plaudit.io.document import Document
from plaudit.text.matching import phrase_keys
from plaudit.text.wordlists import parse_lists
from plaudit.topics.mentions import ENTRY_SCHEMA, Rank

HIDE = "hide"
EXAMPLE = "`Battery: battery, charging` or `hide: box, manual`"
LARGEST_FILE_BYTES = 1_000_000
WIDE_MARKS = str.maketrans("：，、＃", ":,,#")

Choices = dict[str | None, list[str]]


def read_choices(path: Path) -> Choices:
    """Each topic's name, or None for what is hidden, with the words that belong to it."""
    path = expand_home(path)
    if not path.is_file():
        raise PlauditError(f"There is no topics file {path}. It needs lines like {EXAMPLE}.")
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise PlauditError(f"{path} is over 1 MB, so no topics file. One has lines like {EXAMPLE}.")
    text = Document(path, path, None, lambda _: None).text().translate(WIDE_MARKS)
    for number, line in enumerate(text.splitlines(), 1):
        if not re.match(r"\s*(?:#|$|[^:\s][^:]*:)", line):
            raise PlauditError(f"Line {number} of {path} names no topic. Write it like {EXAMPLE}.")

    choices: Choices = {}
    owners: dict[str, str] = {}
    for name, words in parse_lists(text).items():
        for word in words:
            if owners.setdefault(word.casefold(), name) != name:
                raise PlauditError(
                    f"{path} puts {word!r} under both {owners[word.casefold()]!r} and {name!r}. "
                    "Keep one of them."
                )
        choices.setdefault(None if name.casefold() == HIDE else name, []).extend(words)
    return choices


def apply_choices(
    choices: Choices, names: list[str], entries: dict[str, pl.DataFrame]
) -> tuple[tuple[str, ...], dict[str, pl.DataFrame]]:
    """The names and entries once the user has had their say.

    A word that is the name of a topic brings the whole topic, and any other word only itself. A
    chosen name counts as one of its own words, unless it is listed under another.
    """
    if not choices:
        return tuple(names), entries
    chosen_names = [name for name in choices if name is not None]
    pairs = [(word, name) for name, words in choices.items() for word in words]
    pairs += [(name, name) for name in chosen_names]
    words = pl.DataFrame(pairs, {"word": pl.String, "topic": pl.String}, orient="row")

    taken: dict[str, str | None] = {}
    changed = {}
    for language, table in entries.items():
        chosen = words.select("topic", key=phrase_keys(words["word"], language))
        chosen = chosen.filter(pl.col("key") != "").unique("key", keep="first", maintain_order=True)
        found = table["topic"].drop_nulls().unique()
        named = pl.DataFrame({"found": found, "key": phrase_keys(found, language)})
        moved = dict(named.join(chosen, "key").select("found", "topic").rows())
        taken |= moved
        own = chosen.join(table.select("key", "is_statement"), "key", "left").with_columns(
            pl.col("is_statement").fill_null(False), rank=Rank.CHOSEN, anywhere=True, is_sure=True
        )
        others = table.join(chosen, "key", "anti").with_columns(pl.col("topic").replace(moved))
        changed[language] = pl.concat([own.select(*ENTRY_SCHEMA).cast(ENTRY_SCHEMA), others])
    kept = [name for name in names if name not in taken and name not in choices]
    return (*chosen_names, *kept), changed
