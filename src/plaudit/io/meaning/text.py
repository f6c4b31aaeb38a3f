"""The customer's own words."""

from functools import cache

import polars as pl

from plaudit.io.columns import as_text
from plaudit.io.meaning.vocabulary import words

_PUNCTUATION = r"[\s.,;!。，、！；（）()\[\]【】]"
_LONGEST_PLACEHOLDER_BYTES = 100


def own_words(column: pl.Series, *, is_answer: bool = False) -> pl.Series:
    """The cells as they are, but null for blanks and for platforms' placeholders.

    As an answer to "What did you dislike?", "Nothing" is a placeholder too.
    """
    if column.dtype == pl.List(pl.String):
        column = column.list.join("\n")
    cells = as_text(column.fill_nan(None) if column.dtype.is_float() else column)
    short = (cells.str.len_bytes() <= _LONGEST_PLACEHOLDER_BYTES).arg_true()
    if short.is_empty():
        return cells
    hollow = short.filter(cells.gather(short).str.contains(_placeholder(is_answer)))
    return cells if hollow.is_empty() else cells.clone().scatter(hollow, None)


def join_parts(parts: list[pl.Series]) -> pl.Series:
    """One review from several columns, a paragraph each."""
    if len(parts) == 1:
        return parts[0]
    joined = pl.concat_str(map(pl.lit, parts), separator="\n", ignore_nulls=True)
    return pl.select(joined.replace("", None)).to_series()


@cache
def _placeholder(is_answer: bool) -> str:
    listed = words("placeholders") | (words("nothing") if is_answer else frozenset())
    spellings = (pl.escape_regex(word).replace("'", "['’]") for word in sorted(listed))
    # Platforms chain them, as in 评价方未及时做出评价,系统默认好评!
    return rf"(?i)^(?:(?:{_PUNCTUATION}*(?:{'|'.join(spellings)}))+{_PUNCTUATION}*|\s*)$"
