"""All that is known of some texts' words before terms are sought in them."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.clauses import Cuts, Positions
from plaudit.text.matching import match_phrases
from plaudit.text.roles import word_roles
from plaudit.text.spans import Index, string_hashes
from plaudit.text.wordlists import language_file
from plaudit.text.words import Part, Words, words_in
from plaudit.topics.lists import listed_keys

NO_LEANING = 3
UNKNOWN_WORD = (1, 1, NO_LEANING, 0)


@cache
def _common_words(language: str) -> tuple[Index, NDArray[np.int32]]:
    """Each one's broad class, fine class, leaning and place, and a last row for any other word."""
    path = language_file(language, "classes.tsv")
    table = pl.read_csv(path, separator="\t", quote_char=None, schema_overrides={"base": pl.String})
    # The tagger keeps 0 for no word at all, and 1 for the class of an unknown one.
    known = table.select(
        pl.col("broad", "fine") + 2, pl.col("leaning") + NO_LEANING, pl.row_index() + 1
    )
    return Index(table["base"]), np.vstack([known.to_numpy(), UNKNOWN_WORD], dtype=np.int32)


@dataclass(frozen=True)
class Parsed:
    words: Words
    roles: NDArray[np.uint16]
    cuts: Cuts
    # For each row of the vocabulary: hashes of the word, its suffix and its prefix, then its two
    # classes, its leaning and its place among the common words.
    by_type: NDArray[np.int32]
    listed: NDArray[np.uint8]  # What the phrase that ends with each word is `Listed` as, or 0.
    listed_lengths: NDArray[np.uint8]

    @classmethod
    def of(cls, words: Words) -> Self:
        roles, keys = word_roles(words), listed_keys(words.language)
        rows, lengths = match_phrases(words, keys["key"])
        listed = np.append(keys["listed"], np.uint8(0))[rows]
        return cls(words, roles, Cuts.find(words, roles), _type_attributes(words), listed, lengths)

    def of_texts(self, texts: Positions) -> Self:
        """What is known of these texts alone, in this order."""
        words, kept = self.words.of_texts(texts), self.words_of(texts)
        return replace(
            self,
            words=words,
            roles=self.roles[kept],
            cuts=Cuts.find(words, self.roles[kept]),
            listed=self.listed[kept],
            listed_lengths=self.listed_lengths[kept],
        )

    def words_of(self, texts: Positions) -> Positions:
        return words_in(self.words.offsets[texts], self.words.offsets[texts + 1])[0]

    def leanings(self) -> NDArray[np.int8]:
        """Each word's leaning, from -2 (found in bad reviews) to 2."""
        return (self.by_type[:, -2] - NO_LEANING).astype(np.int8)[self.words.types]

    def nouns(self) -> NDArray[np.bool_]:
        return (self.words.parts == Part.NOUN) | (self.words.parts == Part.NAME)

    def phrase_ends(self) -> NDArray[np.bool_]:
        """Whether each word is free of a following noun, as "lid" is in "kettle lid"."""
        is_followed = np.append(self.nouns(), False)
        is_followed[self.cuts.sentences] = False
        return ~is_followed[1:]

    def attributes(self) -> tuple[NDArray[Any], ...]:
        """What the term tagger reads."""
        words = self.words
        return self.by_type, words.types, words.tags, words.parts, self.listed, self.listed_lengths


def _type_attributes(words: Words) -> NDArray[np.int32]:
    index, classes = _common_words(words.language)
    known_or_not = classes[index.rows_of(words.vocabulary["base"])]

    spelling, form = pl.col("spelling"), pl.col("form")
    # A Latin word's shape says more than its first letter.
    is_latin = form.str.contains("^[ -ɏ]")
    shape = spelling.str.contains(r"^\p{Lu}").cast(pl.String) + form.str.extract("([0-9-])|$", 0)
    spelled = words.vocabulary.select(
        word="base",
        suffix=pl.when(is_latin).then(form.str.tail(3)).otherwise(form.str.tail(1)),
        prefix=pl.when(is_latin).then(shape).otherwise(form.str.head(1)),
    )
    hashes = [string_hashes(column) >> uint64(33) for column in spelled]
    return np.ascontiguousarray(np.column_stack([*hashes, known_or_not]), np.int32)
