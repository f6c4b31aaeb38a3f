"""Spreading a kernel over the cores.

A pool of plain threads is used because Numba's own `parallel=True` layers either kill a forked
child or abort when two threads call at once.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
import polars as pl

from plaudit.text.buffer import TextBuffer

Part = TypeVar("Part")
Result = TypeVar("Result")

# About 150 microseconds of work: less is not worth waking a thread for.
SMALLEST_SHARE_BYTES = 50_000
SHARES_PER_THREAD = 4


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(pl.thread_pool_size(), thread_name_prefix="plaudit")


if hasattr(os, "register_at_fork"):  # A forked child has none of its parent's threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def map_shares(work: Callable[[slice], Result], texts: TextBuffer) -> list[Result]:
    """Call `work` on consecutive runs of rows of about equal bytes. Results keep their order."""
    if len(texts) < 2:
        return [work(slice(0, len(texts)))]
    sizes = np.cumsum(texts.ends - texts.starts)
    count = min(int(sizes[-1]) // SMALLEST_SHARE_BYTES, SHARES_PER_THREAD * pl.thread_pool_size())
    if count < 2:
        return [work(slice(0, len(texts)))]
    cuts = np.searchsorted(sizes, np.arange(1, count) * sizes[-1] / count).tolist()
    waiting = enumerate(list(map(slice, [0, *cuts], [*cuts, len(texts)])))
    results: dict[int, Result] = {}

    def take_shares() -> None:
        for number, rows in waiting:
            results[number] = work(rows)

    # The caller works too. If it slept, the threads that it woke would often share one core.
    helpers = [_pool().submit(take_shares) for _ in range(pl.thread_pool_size() - 1)]
    take_shares()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[number] for number in range(count)]


def map_ahead(work: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """`map`, which works on the next part while the caller uses this one's result."""
    if pl.thread_pool_size() == 1:
        yield from map(work, parts)
        return
    ahead = None
    for number, part in enumerate(parts):
        # Work that a busy pool has not begun is done here, so nothing waits on the pool's queue.
        result = work(part) if ahead is None or ahead.cancel() else ahead.result()
        if number + 1 < len(parts):
            ahead = _pool().submit(work, parts[number + 1])
        yield result
