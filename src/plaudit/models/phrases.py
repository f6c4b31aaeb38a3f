"""Short phrases that fit a pattern of tags, from each language's `phrases.txt`.

A pattern has one term for each word. A term is a tag of the language's tagger, a part of speech
or a word, or several of those joined by `|`. A last term that starts with `!` is what must not
come next.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.wordlists import word_lists
from plaudit.text.words import Part, Words


class Runs(NamedTuple):
    """Runs of words: the number of each one's first word, and of the word after its last."""

    firsts: NDArray[np.int64]
    ends: NDArray[np.int64]


def find_phrases(words: Words, kind: str) -> Runs:
    """The phrases that fit a pattern listed under `kind`, in order."""
    lengths = np.zeros(len(words), np.int64)
    for pattern in word_lists(words.language, "phrases")[kind]:
        terms, _, not_next = pattern.partition(" !")
        first, *others = terms.split()
        firsts = np.flatnonzero(_fits(words, first))
        limits = words.offsets[words.text_of(firsts) + 1]
        fits = np.ones(len(firsts), np.bool_)
        for step, term in enumerate(others, 1):
            fits &= (firsts + step < limits) & _fits(words, term).take(firsts + step, mode="clip")
        ends = firsts + 1 + len(others)
        if not_next:
            fits &= (ends >= limits) | ~_fits(words, not_next).take(ends, mode="clip")
        lengths[firsts[fits]] = 1 + len(others)
    firsts = np.flatnonzero(lengths)
    return Runs(firsts, firsts + lengths[firsts])


def _fits(words: Words, term: str) -> NDArray[np.bool_]:
    choices = term.split("|")
    parts = [Part[choice] for choice in choices if choice in Part.__members__]
    tags = np.isin(words.tag_set.names, choices) | np.isin(words.tag_set.parts, parts)
    if tags.any():
        return tags[words.tags]
    return words.vocabulary["form"].is_in(choices).to_numpy()[words.types]


def run_table(rows: NDArray[np.int64], words: Words, runs: Runs) -> pl.DataFrame:
    """Each run's `row`, and its `start` and `end` in bytes from the start of its text."""
    texts, stretch = words.text_of(runs.firsts), words.stretch(*runs)
    origins = words.texts.starts[texts]
    return pl.DataFrame(
        {"row": rows[texts], "start": stretch.starts - origins, "end": stretch.ends - origins}
    )


def row_totals(runs: pl.DataFrame, rows: int) -> NDArray[np.float64]:
    """The sum of `weight` for each `row`."""
    return np.bincount(runs["row"].to_numpy(), runs["weight"].to_numpy(), rows).astype(np.float64)
