"""Texts that are tokenised once, however many folds and methods read them."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import accumulate, repeat
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.text.buffer import TextBuffer

Derived = TypeVar("Derived")
# For so few, going through Arrow takes longer than scoring them.
FEW_TEXTS = 200


class Corpus:
    """Texts that every method accepts. `corpus[rows]` is a part that shares the whole's work."""

    def __init__(self, texts: Any) -> None:
        self.buffer = texts if isinstance(texts, TextBuffer) else _as_buffer(texts)
        self._derived: dict[Hashable, Any] = {}
        self._part_of: tuple[Corpus, NDArray[np.int64]] | None = None

    def __len__(self) -> int:
        return len(self.buffer)

    @property
    def shape(self) -> tuple[int]:
        """With this, scikit-learn's folds are parts of the corpus too."""
        return (len(self),)

    def __getitem__(self, rows: Any) -> Self:
        """The texts at some positions, under a mask or in a slice."""
        part = type(self)(some_texts(self.buffer, rows))
        whole, positions = self._part_of or (self, np.arange(len(self)))
        part._part_of = whole, positions[rows]
        return part

    def derive(self, compute: Callable[..., Derived], *settings: Hashable) -> Derived:
        """These texts' rows of `compute(whole corpus, *settings)`, which is called only once.

        The result must take an array of rows as an index. A row must depend on its own text
        alone, or one fold would learn from another.
        """
        if self._part_of:
            whole, positions = self._part_of
            return whole.derive(compute, *settings)[positions]  # type: ignore[index]
        key = compute, settings
        if key not in self._derived:
            self._derived[key] = compute(self, *settings)
        return self._derived[key]

    @property
    def whole_bytes(self) -> int:
        """The size of all that `derive` would work on."""
        texts = self._part_of[0].buffer if self._part_of else self.buffer
        return int(texts.ends.sum() - texts.starts.sum())

    def texts(self) -> list[str]:
        return [self.buffer.text(row) for row in range(len(self))]


def some_texts(texts: TextBuffer, rows: Any) -> TextBuffer:
    return texts.spans(texts.starts[rows], texts.ends[rows])


def as_corpus(texts: Any) -> Corpus:
    return texts if isinstance(texts, Corpus) else Corpus(texts)


def _as_buffer(texts: Any) -> TextBuffer:
    if isinstance(texts, list) and len(texts) <= FEW_TEXTS:
        with suppress(TypeError, UnicodeError):
            encoded = list(map(str.encode, texts))
            offsets = np.array([0, *accumulate(map(len, encoded))], np.int64)
            return TextBuffer(np.frombuffer(b"".join(encoded), np.uint8), offsets[:-1], offsets[1:])
    if isinstance(texts, str | bytes) or len(getattr(texts, "shape", [0])) != 1:
        raise PlauditError("Give a list or one column of texts, such as ['Works well'].")
    try:
        if isinstance(texts, list | tuple) and all(map(isinstance, texts, repeat(str))):
            texts = pl.Series(texts, dtype=pl.String)  # Arrow would import pandas.
        elif not isinstance(texts, pl.Series):
            texts = pl.Series(pa.array(texts, from_pandas=True))
        if texts.dtype.is_numeric() and texts.null_count() < len(texts):
            raise TypeError(f"found {texts.dtype}")
        return TextBuffer.from_series(texts.cast(pl.String))
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise PlauditError(f"Each text must be a string or missing ({error}).") from error
