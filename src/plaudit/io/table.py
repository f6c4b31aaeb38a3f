"""What every format is read into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import polars as pl

#: Some rows, and the share of the table that has been read with them.
Chunk = tuple[pl.DataFrame, float]

_SLICE_BYTES = 64_000_000


@dataclass
class Table:
    """Rows of cells, with no meaning yet."""

    #: Starts again at each call, and gives at least one chunk. All have one schema.
    chunks: Callable[[], Iterator[Chunk]]
    #: Roles that the format itself settles. None says that no column has the role.
    roles: dict[str, str | None] = field(default_factory=dict)
    #: A second header, such as the question behind a survey's `Q3`.
    captions: dict[str, str] = field(default_factory=dict)
    sheet: str | None = None
    #: What to tell the user if this table turns out to hold the reviews.
    notes: list[str] = field(default_factory=list)


def slices(frame: pl.DataFrame) -> Iterator[Chunk]:
    """Chunks of a table that is in memory already."""
    count = 1 + int(frame.estimated_size()) // _SLICE_BYTES
    rows = -(-frame.height // count)
    for number in range(count):
        yield frame.slice(number * rows, rows), (number + 1) / count
