"""Merging the results of many batches in bounded memory."""

import ctypes
import platform
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from typing import TypeVar

import polars as pl

Part = TypeVar("Part")

PARTS_PER_MERGE = 6
_M_MMAP_THRESHOLD, _MAPPED_BYTES = -3, 1 << 20


def fold(parts: Iterable[Part], merge: Callable[[list[Part]], Part]) -> Part:
    """Merge a few parts at a time, so that only those few are ever in memory."""
    parts = iter(parts)
    merged: list[Part] = []
    while few := list(islice(parts, PARTS_PER_MERGE)):
        if merged:
            keep_heap_small()
        merged = [merge(merged + few)]
    return merged[0]


@cache
def keep_heap_small() -> None:
    """For long jobs: have glibc map large arrays apart, and give them back when they are freed.

    Left alone it puts them among small, lasting blocks, and its heap grows with every batch.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _MAPPED_BYTES)


def detached(table: pl.DataFrame) -> pl.DataFrame:
    """With its strings copied. A string in Polars is a view, and keeps its whole batch alive."""
    return table.with_columns(pl.col(pl.String) + "")
