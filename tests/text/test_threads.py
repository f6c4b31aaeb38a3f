import threading

import polars as pl
import pytest

from plaudit.text import threads


@pytest.mark.parametrize("count", [0, 1, 5])
def test_working_ahead_keeps_the_order(count):
    assert list(threads.map_ahead(str, range(count))) == list(map(str, range(count)))


def test_working_ahead_adds_no_thread_where_one_is_asked_for(monkeypatch):
    monkeypatch.setattr(pl, "thread_pool_size", lambda: 1)
    workers = threads.map_ahead(lambda _: threading.get_ident(), range(5))
    assert set(workers) == {threading.get_ident()}


def test_working_ahead_does_not_wait_for_a_busy_pool():
    done = threading.Event()
    for _ in range(pl.thread_pool_size()):
        threads._pool().submit(done.wait)
    try:
        assert sum(threads.map_ahead(abs, range(-3, 1))) == 6
    finally:
        done.set()
