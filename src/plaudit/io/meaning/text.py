"""The customer's own words."""

import re
from functools import cache

import polars as pl

from plaudit.io.columns import as_text
from plaudit.io.meaning.vocabulary import patterns, words

_PUNCTUATION = r"[\s.,;!。，、！；（）()\[\]【】]"
_LONGEST_PLACEHOLDER_BYTES = 100
# Trying so many takes less time than picking out the short ones.
_FEW_CELLS = 2_000


def own_words(column: pl.Series, *, is_answer: bool = False) -> pl.Series:
    """The cells as they are, but null for blanks and for platforms' placeholders.

    As an answer to "What did you dislike?", "Nothing" is a placeholder too.
    """
    if column.dtype == pl.List(pl.String):
        column = column.list.join("\n")
    cells = as_text(column.fill_nan(None) if column.dtype.is_float() else column)
    # Platforms chain them, as in 评价方未及时做出评价,系统默认好评!
    pattern = rf"^(?:{_placeholder(is_answer)}+{_PUNCTUATION}*|\s*)$"
    if len(cells) <= _FEW_CELLS and not cells.str.contains(pattern).any():
        return cells
    is_short = cells.str.len_bytes() <= _LONGEST_PLACEHOLDER_BYTES
    is_hollow = cells.filter(is_short).str.contains(pattern)
    if not is_hollow.any():
        return cells
    return cells.clone().scatter(is_short.arg_true().filter(is_hollow), None)


def own_titles(column: pl.Series) -> pl.Series:
    """As `own_words`, and without the "1.0 out of 5 stars" that scraping a page puts first."""
    prefix = rf"^\s*(?:{'|'.join(patterns('rating_prefix'))})\s*"
    titles = own_words(column)
    has_prefix = titles.str.contains(prefix).any()
    return own_words(titles.str.replace(prefix, "")) if has_prefix else titles


def without_placeholders(texts: list[str]) -> list[str]:
    """As `own_words`, with "" for null, and quick for a few strings."""
    short = (text for text in texts if len(text) <= _LONGEST_PLACEHOLDER_BYTES)
    # Only the start is tried here: on a chain of placeholders, `re` would backtrack for seconds.
    if not any(not text.strip() or re.match(_placeholder(False), text) for text in short):
        return texts
    return own_words(pl.Series(texts)).fill_null("").to_list()


def join_parts(parts: list[pl.Series]) -> pl.Series:
    """One review from several columns, a paragraph each."""
    if len(parts) == 1:
        return parts[0]
    joined = pl.concat_str(map(pl.lit, parts), separator="\n", ignore_nulls=True)
    return pl.select(joined.replace("", None)).to_series()


@cache
def _placeholder(is_answer: bool) -> str:
    listed = words("placeholders") | (words("nothing") if is_answer else frozenset())
    spellings = [pl.escape_regex(word).replace("'", "['’]") for word in sorted(listed)]
    spellings += patterns("placeholder_pattern")
    return rf"(?i:{_PUNCTUATION}*(?:{'|'.join(spellings)}))"
