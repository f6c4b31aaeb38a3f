"""What every format is read into."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

import polars as pl

from plaudit.io.columns import with_literal_names

#: Some rows, and the share of the table that has been read with them.
Chunk = tuple[pl.DataFrame, float]

Item = TypeVar("Item")

# The texts of a larger chunk are copied into fresh memory each time, which slows scoring.
_SLICE_BYTES = 32_000_000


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


class ReadAhead:
    """Keeps the chunks that were read to choose the columns, so that they are parsed once."""

    def __init__(self, table: Table, room: int) -> None:
        self._table = table
        #: The bytes that may still be kept.
        self.room = room
        self._kept: deque[Chunk] = deque()
        self._rest: Iterator[Chunk] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadAhead, (self._table, 0)  # An open file cannot go to another process.

    def frames(self) -> Iterator[pl.DataFrame]:
        """The first pass, which may stop anywhere."""
        self._rest = chunks = self._from_the_start()
        for frame, share in chunks:
            self.room -= int(frame.estimated_size())
            if self.room < 0:
                self._kept, self._rest = deque(), None
            else:
                self._kept.append((frame, share))
                if share == 1:  # Or each file of a large folder would stay open.
                    self._rest = iter(list(chunks))
            yield frame

    @property
    def room_for_others(self) -> int:
        """0 if this one stopped midway: a reader that is left open holds more than its chunks."""
        return self.room if self._kept and self._kept[-1][1] == 1 else 0

    def chunks(self) -> Iterator[Chunk]:
        """Any later pass."""
        kept, rest = self._kept, self._rest
        self._kept, self._rest = deque(), None
        while kept:
            yield kept.popleft()
        yield from one_ahead(rest or self._from_the_start())

    def _from_the_start(self) -> Iterator[Chunk]:
        return ((with_literal_names(frame), share) for frame, share in self._table.chunks())


def one_ahead(items: Iterator[tuple[Item, float]]) -> Iterator[tuple[Item, float]]:
    """While one chunk or block is worked on, a thread gets the next, unless that was the last."""
    item = next(items, None)
    with ThreadPoolExecutor(1) as thread:
        while item is not None and item[1] < 1:
            following = thread.submit(next, items, None)
            yield item
            item = following.result()
    if item is not None:
        yield item
        yield from items


def slices(frame: pl.DataFrame, size: int = _SLICE_BYTES) -> Iterator[Chunk]:
    """Chunks of a table that is in memory already."""
    count = 1 + int(frame.estimated_size()) // size
    rows = -(-frame.height // count)
    for number in range(count):
        yield frame.slice(number * rows, rows), (number + 1) / count
