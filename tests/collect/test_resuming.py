"""Crawls that end early."""

import os
import signal
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from tests.collect.shop import REVIEWER, Answer, listing, product, wording

NAMES = ("Pan", "Cup", "Jug")
EVERY_REVIEW = [wording(name, number) for name in NAMES for number in range(6)]
MIDDLE = "/Cup?p=1"


@pytest.fixture
def shop(open_shop):
    pages = {
        f"/{name}?p={n}": product(name, [2 * n, 2 * n + 1], next=f"?p={min(n + 1, 2)}")
        for name in NAMES
        for n in range(3)
    }
    shop = open_shop({"/kitchen": listing(*(f"/{name}?p=0" for name in NAMES)), **pages})
    shop.kitchen = f"{shop.url}/kitchen"
    return shop


@pytest.fixture
def midway(shop, start):
    """A crawl that is waiting for its answer to the middle page, and the event that gives it."""
    reached, go_on, usual = threading.Event(), threading.Event(), shop.pages[MIDDLE]

    def stall():
        reached.set()
        go_on.wait(60)
        return usual

    shop.pages[MIDDLE] = [stall, usual]
    run = start(shop.kitchen)
    assert reached.wait(60)
    yield run, go_on
    go_on.set()


def test_a_killed_crawl_resumes(shop, midway, collect, written, tmp_path):
    run, _ = midway
    assert "Another crawl is using" in collect(shop.kitchen).said
    run.process.kill()
    assert run.wait().code != 0
    assert not (tmp_path / "out.jsonl").exists()
    assert REVIEWER.encode() not in (tmp_path / "out.jsonl.crawl").read_bytes()

    shop.hits.clear()
    assert "Resuming" in collect(shop.kitchen).said
    assert written() == EVERY_REVIEW
    assert shop.paths == ["/robots.txt", MIDDLE, "/Cup?p=2", "/Jug?p=0", "/Jug?p=1", "/Jug?p=2"]
    assert not list(tmp_path.glob("*.crawl*"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_crawl_ends_at_once_and_resumes(shop, midway, collect, written, number):
    run, _ = midway
    os.kill(run.process.pid, number)
    assert run.wait().code == 130 and "Interrupted" in run.said
    collect(shop.kitchen)
    assert written() == EVERY_REVIEW


def test_failed_pages_are_asked_for_again(shop, collect, written):
    shop.pages[MIDDLE] = [Answer(status=500)] * 4 + [shop.pages[MIDDLE]]
    assert f"{MIDDLE}: HTTP 500" in collect(shop.kitchen).said
    assert len(written()) == 14
    collect(shop.kitchen)
    assert sorted(written()) == sorted(EVERY_REVIEW)


def test_max_pages_bounds_a_crawl_and_can_be_raised(shop, collect, written):
    assert "Reached --max-pages" in collect(shop.kitchen, "--max-pages", 3).said
    assert written() == EVERY_REVIEW[:4] and len(shop.paths) == 4
    collect(shop.kitchen)
    assert written() == EVERY_REVIEW and shop.paths.count("/kitchen") == 1


def test_a_wall_spares_an_earlier_output_and_hides_no_other_page(shop, collect, written, tmp_path):
    (tmp_path / "out.jsonl").write_text("Last week's reviews")
    shop.pages[MIDDLE] = Answer(status=401)
    for count in (8, 14):
        assert collect(shop.kitchen).code == 2
        assert len(written(name="out.partial.jsonl")) == count
    assert (tmp_path / "out.jsonl").read_text() == "Last week's reviews"

    assert "unfinished crawl of other addresses" in collect(f"{shop.url}/Jug?p=0").said
    assert collect(f"{shop.url}/Jug?p=0", "--restart").code == 0
    assert written() == EVERY_REVIEW[12:]


def edit(journal, statement, *values):
    with closing(sqlite3.connect(journal)) as database, database:
        assert database.execute(statement, values).rowcount


def test_a_later_day_starts_afresh(shop, collect, tmp_path):
    collect(shop.kitchen, "--max-pages", 2)
    edit(
        tmp_path / "out.jsonl.crawl",
        "UPDATE facts SET value = value - 86400 WHERE name = 'expires'",
    )
    collect(shop.kitchen, "--max-pages", 2)
    assert shop.paths.count("/kitchen") == 2


def test_a_journal_cannot_lead_off_the_site(shop, open_shop, collect, tmp_path):
    other = open_shop({})
    collect(shop.kitchen, "--max-pages", 1)
    edit(
        tmp_path / "out.jsonl.crawl",
        "UPDATE pages SET url = ?1, identity = ?1 WHERE url LIKE '%Pan%'",
        f"{other.url}/pan",
    )
    assert "/pan: off the site" in collect(shop.kitchen).said
    assert other.hits == []


def test_a_file_that_is_no_journal_is_left_alone(shop, collect, tmp_path):
    (tmp_path / "out.jsonl.crawl").write_text("My notes on crawling. " * 10)
    run = collect(shop.kitchen)
    assert run.code == 2 and "delete that file" in run.said
    assert (tmp_path / "out.jsonl.crawl").read_text().startswith("My notes")
