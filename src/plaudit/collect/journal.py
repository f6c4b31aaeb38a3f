"""A crawl's queue and reviews, in one SQLite file.

A page's reviews, its links and the fact that it is done are one transaction, so a crawl killed
at any moment resumes with nothing lost or doubled. Scrapy's own JOBDIR promises that only after a
clean stop, and holds pickles.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zlib import crc32

from plaudit.collect.addresses import identity
from plaudit.collect.links import Kind, Link
from plaudit.collect.review import Review
from plaudit.errors import PlauditError

#: A `failed` page is asked for again in the next run. A `stray` one belongs to another product.
State = Literal["done", "skipped", "failed", "stray"]

# Lists overlap, but one that brings nothing new for this many pages is taken to be endless.
_BARREN_PAGES = 30
_TABLES = """
CREATE TABLE IF NOT EXISTS facts (name PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS pages (
    identity PRIMARY KEY, url, kind, product, depth, barren, previous,
    state DEFAULT 'waiting', remark
);
CREATE INDEX IF NOT EXISTS queue ON pages (state, depth DESC);
CREATE TABLE IF NOT EXISTS reviews (
    fingerprint PRIMARY KEY, source, text, title, stars, scale, date, product
);
"""
_QUEUE = """
INSERT INTO pages (identity, url, kind, product, depth, barren, previous)
VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET state = 'waiting', kind = excluded.kind, product = excluded.product
WHERE (state = 'stray' OR (state = 'waiting' AND kind = 'doubtful'))
    AND (excluded.kind != 'doubtful' OR excluded.product IS NOT product)
"""


class Visit(NamedTuple):
    url: str
    kind: Kind
    #: The product of the page that led here.
    product: str | None
    depth: int
    #: How many pages of this list in a row have brought nothing new.
    barren: int
    #: A checksum of what the page before it in the list held.
    previous: int | None


@contextmanager
def open_journal(path: Path | None, task: str, *, restart: bool) -> Iterator["Journal"]:
    """Go on with the crawl in `path`, or start one. With no path, nothing outlasts the block."""
    try:
        with closing(sqlite3.connect(path or "", timeout=0)) as database:
            database.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA locking_mode = EXCLUSIVE;"
                f"BEGIN EXCLUSIVE; {_TABLES} COMMIT;"
            )
            journal = Journal(database)
            is_stale = (journal.recall("expires") or float("inf")) < time.time()
            is_other = journal.recall("task") != task
            if is_other and journal.count("reviews") and not (restart or journal.recall("expires")):
                raise PlauditError(
                    f"{path} holds an unfinished crawl of other addresses, or with another "
                    "profile. Finish that one, write to another file, or drop it with --restart."
                )
            journal.begin(task, afresh=restart or is_stale or is_other)
            yield journal
            is_spent = journal.is_spent or journal.is_blank()
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise PlauditError(f"Another crawl is using {path}. Wait for it to end.") from None
        raise PlauditError(
            f"Cannot keep the crawl's progress in {path}: {error}. "
            "Check that the folder can be written to, or delete that file to start again."
        ) from None
    if path and is_spent:
        path.unlink(missing_ok=True)


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        #: Set when no later run could add anything, so that the file is removed.
        self.is_spent = False

    def begin(self, task: str, *, afresh: bool) -> None:
        with self.database as database:
            if afresh:
                database.execute("DELETE FROM pages")
                database.execute("DELETE FROM reviews")
            database.execute("UPDATE pages SET state = 'waiting' WHERE state = 'failed'")
            database.execute("DELETE FROM facts WHERE name = 'expires'")
            self.remember("task", task)

    def is_blank(self) -> bool:
        """Whether nothing was read, and no site has asked for a wait."""
        waits = self.database.execute("SELECT 1 FROM facts WHERE name LIKE 'wait %'").fetchone()
        return not (waits or self.count("pages", "done"))

    def remember(self, name: str, value: float | str) -> None:
        with self.database as database:
            database.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def recall(self, name: str) -> Any:
        row = self.database.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row and row[0]

    def start_at(self, urls: Iterable[str]) -> None:
        with self.database:
            self._queue((Link(url, "listing") for url in urls), None, depth=0)

    def next_visit(self) -> Visit | None:
        """Deepest first, so that one product is finished before the next is begun."""
        row = self.database.execute(
            "SELECT url, kind, product, depth, barren, previous FROM pages"
            " WHERE state = 'waiting' ORDER BY depth DESC, rowid LIMIT 1"
        ).fetchone()
        return row and Visit(*row)

    def record(
        self,
        visit: Visit,
        source: str,
        reviews: Mapping[bytes, Review],
        links: list[Link],
        product: str | None = None,
        remark: str | None = None,
    ) -> None:
        with self.database:
            others = [link for link in links if not link.is_paging]
            found = self._add(source, reviews) + self._queue(others, product, visit.depth + 1)
            barren = 0 if found else visit.barren + 1
            held = crc32(repr((list(reviews), others)).encode())
            # Past its end, a list may repeat its last page, or an empty one, for ever.
            if barren < (2 if held == visit.previous else _BARREN_PAGES):
                paging = (link for link in links if link.is_paging)
                self._queue(paging, product, visit.depth + 1, barren, held)
            self.close(visit, "done", remark)

    def close(self, visit: Visit, state: State, remark: str | None = None) -> None:
        with self.database as database:
            database.execute(
                "UPDATE pages SET state = ?, remark = ? WHERE identity = ?",
                (state, remark, identity(visit.url)),
            )

    def postpone(self, visit: Visit) -> None:
        """Put a page last, so that one which stops every run does not hide the rest."""
        with self.database as database:
            database.execute(
                "UPDATE pages SET depth = (SELECT MIN(depth) FROM pages) - 1 WHERE identity = ?",
                (identity(visit.url),),
            )

    def add(self, source: str, reviews: Mapping[bytes, Review]) -> None:
        with self.database:
            self._add(source, reviews)

    def count(self, table: Literal["pages", "reviews"], *states: str) -> int:
        where = f"WHERE state IN ({', '.join('?' * len(states))})" if states else ""
        return self.database.execute(f"SELECT COUNT(*) FROM {table} {where}", states).fetchone()[0]

    def remarks(self) -> list[tuple[str, int, str]]:
        """What went amiss, on how many pages, and one of them."""
        return self.database.execute(
            "SELECT remark, COUNT(*), MIN(url) FROM pages WHERE remark NOT NULL"
            " AND state != 'waiting' GROUP BY remark ORDER BY COUNT(*) DESC LIMIT 10"
        ).fetchall()

    def tally(self, column: Literal["stars", "date"]) -> list[tuple[str, str | None, str, int]]:
        """How often each spelling occurs, by source and stated scale."""
        return self.database.execute(
            f"SELECT source, scale, {column}, COUNT(*) FROM reviews WHERE {column} NOT NULL"
            " GROUP BY 1, 2, 3"
        ).fetchall()

    def rows(self) -> sqlite3.Cursor:
        return self.database.execute(
            "SELECT source, text, title, stars, scale, date, product FROM reviews ORDER BY rowid"
        )

    def _add(self, source: str, reviews: Mapping[bytes, Review]) -> int:
        return self.database.executemany(
            "INSERT OR IGNORE INTO reviews VALUES"
            " (:fingerprint, :source, :text, :title, :stars, :scale, :date, :product)",
            (
                {"fingerprint": fingerprint, "source": source, **review._asdict()}
                for fingerprint, review in reviews.items()
            ),
        ).rowcount

    def _queue(
        self,
        links: Iterable[Link],
        product: str | None,
        depth: int,
        barren: int = 0,
        previous: int | None = None,
    ) -> int:
        rows = (
            (identity(url), url, kind, product, depth, barren, previous) for url, kind, _ in links
        )
        return self.database.executemany(_QUEUE, rows).rowcount
