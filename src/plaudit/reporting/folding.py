"""Merging the results of many batches in bounded memory."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

import polars as pl

Part = TypeVar("Part")

PARTS_PER_MERGE = 6


def fold(parts: Iterable[Part], merge: Callable[[list[Part]], Part]) -> Part:
    """Merge a few parts at a time, so that only those few are ever in memory."""
    parts = iter(parts)
    merged: list[Part] = []
    while few := list(islice(parts, PARTS_PER_MERGE)):
        merged = [merge(merged + few)]
    return merged[0]


def detached(table: pl.DataFrame) -> pl.DataFrame:
    """With its strings copied. A string in Polars is a view, and keeps its whole batch alive."""
    return table.with_columns(pl.col(pl.String) + "")
