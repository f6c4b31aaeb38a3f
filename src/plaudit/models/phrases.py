"""Short phrases that fit a pattern of tags, from each language's `phrases.txt`.

A pattern has one term for each word. A term is a tag of the language's tagger, a part of speech
or a word, or several of those joined by `|`. A last term that starts with `!` is what must not
come next.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.corpus import Corpus
from plaudit.models.tokenising import Ragged, tagged_words
from plaudit.text.wordlists import word_lists
from plaudit.text.words import Part, Words

# The columns of `keyed_phrases`. A span is in bytes from the start of its text.
KEY, FIRST_BYTE, END_BYTE = range(3)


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
    tags = _tags_named(term, words.tag_set.names, words.tag_set.parts.tobytes())
    if tags is not None:
        return tags[words.tags]
    return words.vocabulary["form"].is_in(term.split("|")).to_numpy()[words.types]


@cache
def _tags_named(term: str, names: tuple[str, ...], parts: bytes) -> NDArray[np.bool_] | None:
    """Which tags fit a term, or None for a term that is made of words."""
    choices = term.split("|")
    pairs = zip(names, parts, strict=True)
    tags = np.array([name in choices or Part(part).name in choices for name, part in pairs])
    return tags if tags.any() else None


def keyed_phrases(
    corpus: Corpus, kind: str, keys: Callable[[Words, Runs], NDArray[np.uint64]]
) -> Ragged:
    """Each text's phrases of one kind, each with its key and span. Call it through `derive`."""
    found, owners = [], []
    for rows, words in tagged_words(corpus.buffer):
        runs = find_phrases(words, kind)
        texts, spans = words.text_of(runs.firsts), words.stretch(*runs)
        edges = np.array([spans.starts, spans.ends]) - words.texts.starts[texts]
        found.append(np.column_stack([keys(words, runs), *edges.astype(np.uint64)]))
        owners.append(rows[texts])
    return Ragged.from_rows(np.concatenate(found), np.concatenate(owners), len(corpus))


def phrase_places(phrases: Ragged) -> pl.DataFrame:
    """The `row`, `start` and `end` of each of `keyed_phrases`."""
    starts, ends = phrases.values[:, [FIRST_BYTE, END_BYTE]].astype(np.int64).T
    return pl.DataFrame({"row": phrases.rows, "start": starts, "end": ends})
