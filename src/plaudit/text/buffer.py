"""Texts as kernels see them: UTF-8 bytes and the span of each."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray


@dataclass(frozen=True)
class TextBuffer:
    """Text `i` is `data[starts[i]:ends[i]]`.

    Spans may overlap or leave gaps, so the clauses of a review share its bytes. Each must start
    and end on a character boundary.
    """

    data: NDArray[np.uint8]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def from_series(cls, texts: pl.Series) -> Self:
        """Read Arrow's buffers, making no Python string. A null becomes an empty text."""
        texts = texts.fill_null("") if texts.has_nulls() else texts
        array = texts.to_arrow(compat_level=pl.CompatLevel.oldest())
        assert array.type == pa.large_string()
        _, offset_buffer, data = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, array.offset * 8).copy()
        return cls(
            np.frombuffer(memoryview(data).toreadonly(), np.uint8), offsets[:-1], offsets[1:]
        )

    def __len__(self) -> int:
        return len(self.starts)

    def spans(self, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Self:
        """Other stretches of the same bytes."""
        return type(self)(self.data, starts, ends)

    def text(self, index: int) -> str:
        return self.data[self.starts[index] : self.ends[index]].tobytes().decode()
