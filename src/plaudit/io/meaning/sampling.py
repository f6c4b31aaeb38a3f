"""What a spread of a column's cells looks like."""

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from itertools import compress

import polars as pl

from plaudit.io.columns import as_text
from plaudit.io.meaning.cells import count_words, is_sentence, shape
from plaudit.io.meaning.headers import read_header
from plaudit.io.meaning.labels import parse_label
from plaudit.io.meaning.stars import parse_rating
from plaudit.io.meaning.text import own_words
from plaudit.io.meaning.vocabulary import words

SAMPLE_CELLS = 100
_COURTESY_CHARACTERS = 200


class Column:
    """A column's header and a spread of its cells."""

    def __init__(self, values: pl.Series, position: int, caption: str) -> None:
        self.name, self.values, self.position = values.name, values, position
        self.heading = f"{self.name} {caption}".strip()
        header = read_header(self.name)
        self.header = header if header.is_familiar and not caption else read_header(self.heading)

    @property
    def is_named(self) -> bool:
        return bool(self.header.senses) or self.header.is_question

    @property
    def most_variety(self) -> int:
        """What `variety` can be at most, in any column of this table."""
        return max(1, min(len(self.values), SAMPLE_CELLS))

    @cached_property
    def sample(self) -> pl.Series:
        filled = self.values.drop_nulls()
        cells = filled if len(filled) < SAMPLE_CELLS else filled.gather(_spread(len(filled)))
        is_bare = cells.dtype.is_integer() or cells.dtype.is_temporal()
        return as_text(cells) if is_bare else own_words(cells).drop_nulls()

    @cached_property
    def cells(self) -> list[str]:
        return self.sample.to_list()

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self.cells)

    def share(self, test: Callable[[str], object]) -> float:
        passed = compress(self._counts.values(), map(test, self._counts))
        return sum(passed) / max(1, len(self.cells))

    @property
    def is_figures(self) -> bool:
        return self.values.dtype.is_numeric() or self.values.dtype.is_temporal()

    @cached_property
    def wordiness(self) -> float:
        return 0 if self.is_figures else self.share(lambda cell: shape(cell) == "words")

    @cached_property
    def mean_words(self) -> float:
        return sum(map(count_words, self.cells)) / max(1, len(self.cells))

    @cached_property
    def sentences(self) -> float:
        return self.share(is_sentence)

    @cached_property
    def verdicts(self) -> float:
        """The share of cells that are ratings or labels."""
        return self.share(_is_verdict)

    @cached_property
    def courtesies(self) -> float:
        """The share of cells that start as a seller's reply does."""
        starts = self.sample.str.head(_COURTESY_CHARACTERS)
        return int(starts.str.contains(_courtesy_pattern()).sum()) / max(1, len(starts))

    @property
    def variety(self) -> int:
        return len(self._counts)

    @property
    def filled(self) -> float:
        return 1 - self.values.null_count() / max(1, len(self.values))


@lru_cache(maxsize=8)
def _spread(count: int) -> pl.Series:
    """Uneven steps, so that a column that repeats in a cycle shows more than one value."""
    step = count // SAMPLE_CELLS + 1
    return pl.Series(at + at // step % step for at in range(0, count - step + 1, step))


@cache
def _courtesy_pattern() -> str:
    phrases = (pl.escape_regex(phrase).replace("'", "['’]") for phrase in words("courtesies"))
    return f"(?i){'|'.join(sorted(phrases))}"


def _is_verdict(cell: str) -> bool:
    rating = parse_rating(cell)
    return parse_label(cell) is not None or (rating is not None and rating.form != "loose")
