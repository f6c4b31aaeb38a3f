"""Texts as tagged words: one shape for every language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import characters_before

LANGUAGES = ("en", "zh", "ja")


class Part(IntEnum):
    """The parts of speech that the languages share."""

    OTHER = 0
    PUNCTUATION = 1  # Also symbols, line breaks and, in Chinese and Japanese, spaces.
    NOUN = 2
    NAME = 3
    VERB = 4
    ADJECTIVE = 5
    ADVERB = 6
    AUXILIARY = 7
    PRONOUN = 8
    DETERMINER = 9
    PARTICLE = 10  # Also prepositions.
    CONJUNCTION = 11
    NUMBER = 12


_INFLECTING = Part.VERB, Part.ADJECTIVE, Part.AUXILIARY
_FINISHING = Part.AUXILIARY, Part.PARTICLE, Part.CONJUNCTION


@dataclass(frozen=True)
class TagSet:
    """A tagger's own tags, and the part of speech of each."""

    names: tuple[str, ...]
    parts: NDArray[np.uint8]

    @classmethod
    def by_prefix(cls, names: Sequence[str], prefixes: Mapping[Part, str]) -> Self:
        """Each tag takes the first part that lists, between spaces, a beginning of its name."""
        parts = [
            next((part for part in prefixes if name.startswith(tuple(prefixes[part].split()))), 0)
            for name in names
        ]
        return cls(tuple(names), np.array(parts, np.uint8))


@dataclass(frozen=True)
class Words:
    """The words of text `i` are numbers `offsets[i]` up to `offsets[i + 1]`.

    What depends on spelling alone is worked out once, in `vocabulary`, whose columns are
    `spelling` (as written), `form` (case, width and script folded), `base` (the dictionary form,
    in Japanese) and `stem` (what inflections share; the stems of a phrase, joined, are its key).
    """

    language: str
    texts: TextBuffer
    offsets: NDArray[np.int64]
    spans: TextBuffer
    types: NDArray[np.int32]  # Rows of `vocabulary`.
    vocabulary: pl.DataFrame
    tags: NDArray[np.uint8]  # Positions in `tag_set`.
    tag_set: TagSet

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def parts(self) -> NDArray[np.uint8]:
        return self.tag_set.parts[self.tags]

    def endings(self) -> NDArray[np.bool_]:
        """Which words only finish an inflection, as た does in 止まった."""
        is_changed = (self.vocabulary["form"] != self.vocabulary["base"]).to_numpy()[self.types]
        is_unfinished = is_changed & np.isin(self.parts, _INFLECTING)
        is_ending = np.roll(is_unfinished, 1) & np.isin(self.parts, _FINISHING)
        is_ending[self.offsets[self.offsets < len(self)]] = False
        return is_ending

    def text_of(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        """The text that each of these words is in."""
        return np.searchsorted(self.offsets, words, "right") - 1

    def stretch(self, firsts: NDArray[np.int64], ends: NDArray[np.int64]) -> TextBuffer:
        """The text from each first word up to the word before each end."""
        return self.texts.spans(self.spans.starts[firsts], self.spans.ends[ends - 1])

    def places(self, spans: TextBuffer, texts: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """The starts and ends of spans, in characters from the beginning of their texts."""
        edges = np.array([self.texts.starts[texts], spans.starts, spans.ends])
        origins, starts, ends = characters_before(self.texts, edges)
        return [starts - origins, ends - origins]

    def of_texts(self, texts: NDArray[np.int64]) -> Self:
        """The words of these texts alone, in this order."""
        words, offsets = words_in(self.offsets[texts], self.offsets[texts + 1])
        return replace(
            self,
            texts=self.texts.spans(self.texts.starts[texts], self.texts.ends[texts]),
            offsets=offsets,
            spans=self.stretch(words, words + 1),
            types=self.types[words],
            tags=self.tags[words],
        )

    def table(self) -> pl.DataFrame:
        """One row a word: `text` (its number), `start`, `end`, `tag`, `part` and the vocabulary."""
        texts = np.repeat(np.arange(len(self.texts)), np.diff(self.offsets))
        starts, ends = self.places(self.spans, texts)
        tags = pl.Series(self.tag_set.names).gather(self.tags)
        columns = {"text": texts, "start": starts, "end": ends, "tag": tags, "part": self.parts}
        return pl.DataFrame(columns).hstack(self.vocabulary[self.types])


def words_in(
    firsts: NDArray[np.int64], ends: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Every word of some runs of words, and where each run begins and the last ends among them."""
    bounds = np.append(0, np.cumsum(ends - firsts))
    return np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], ends - firsts), bounds


def split_words(texts: pl.Series, language: str) -> Words:
    """Segment and tag texts that are all in `language`. Its segmenter is loaded on first use."""
    return _segmenter(language).segment(texts.fill_null("") if texts.has_nulls() else texts)


def roots(keys: pl.Expr, language: str) -> pl.Expr:
    """Keys without the endings that their stems keep, such as English's "-ing"."""
    for ending, replacement in getattr(_segmenter(language), "ROOTING", ()):
        keys = keys.str.replace(ending, replacement)
    return keys


def respell(names: pl.Series, texts: pl.Series, language: str) -> pl.Series:
    """Listed words in the script of these texts, where the language has two."""
    segmenter = _segmenter(language)
    return segmenter.respell(names, texts) if hasattr(segmenter, "respell") else names


def cuts_inflections(language: str) -> bool:
    """Whether endings count as words, so that a term may stop in the middle of its verb."""
    return getattr(_segmenter(language), "CUTS_INFLECTIONS", False)


def _segmenter(language: str) -> ModuleType:
    return import_module(f"plaudit.text.{language}.segmenter")


def folded(spellings: pl.Expr) -> pl.Expr:
    return spellings.str.normalize("NFKC").str.to_lowercase()


def has_no_letter(spellings: pl.Expr) -> pl.Expr:
    return ~spellings.str.contains(r"[\p{L}\p{N}]")


def gapless_words(
    language: str,
    texts: pl.Series,
    types: NDArray[np.int32],
    vocabulary: pl.DataFrame,
    tag_set: TagSet,
) -> Words:
    """Words that, end to end, have the texts' bytes, and whose `tag` is in their vocabulary."""
    buffer, spellings = map(TextBuffer.from_series, (texts, vocabulary["spelling"]))
    lengths = (spellings.ends - spellings.starts)[types]
    bounds = np.cumsum(np.concatenate([buffer.starts[:1] if len(texts) else [0], lengths]))
    offsets = np.append(np.searchsorted(bounds, buffer.starts), len(types))
    tags = vocabulary.drop_in_place("tag").to_numpy().astype(np.uint8)[types]
    spans = buffer.spans(bounds[:-1], bounds[1:])
    return Words(language, buffer, offsets, spans, types, vocabulary, tags, tag_set)
