"""From what the user gave to a file of reviews."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from plaudit.collect import engine
from plaudit.collect.addresses import resolve
from plaudit.collect.crawling import Crawl
from plaudit.collect.fetching import Stopped
from plaudit.collect.journal import Journal, open_journal
from plaudit.collect.profile import Profile, load_profile
from plaudit.collect.saved import read_saved, saved_pages
from plaudit.collect.table import review_batches
from plaudit.errors import PlauditError
from plaudit.io.atomic import check_output, expand_home
from plaudit.io.writing import write_table

_FORMATS = (".xml", ".jsonl", ".parquet", ".csv", ".xlsx")
# After its output is written, a crawl can be added to for this long. A daily job starts afresh.
_HOURS_KEPT = 12
_NONE_FOUND = (
    "Found no reviews. If the pages show some, the site may not publish them as schema.org data: "
    "name their CSS selectors in a --profile, or check those that you gave. If JavaScript loads "
    "them, save the pages in your browser and collect from their folder. See docs/collecting.md."
)
_NONE_READ = (
    "Found no reviews, as no page could be read. Check the address in a browser, and give the one "
    "that it ends at. If the site forbids crawling, ask it for an export."
)


def collect_reviews(
    sources: Sequence[str],
    output: Path,
    *,
    profile_name: str | None,
    delay: float,
    max_pages: int,
    restart: bool,
    note: Callable[[str], None],
) -> None:
    """Crawl the addresses and ids among `sources`, read the saved pages, and write `output`."""
    given = load_profile(profile_name) if profile_name else None
    profile = given or Profile()
    urls, paths = _sorted_out(sources, profile)
    output = expand_home(output)
    if output.suffix.lower() not in _FORMATS:
        raise PlauditError(f"Cannot write {output}. End its name in one of {', '.join(_FORMATS)}.")
    check_output(output, inputs=paths)
    progress = output.with_name(f"{output.name}.crawl") if urls else None

    with open_journal(progress, repr((sorted(urls), profile)), restart=restart) as journal:
        for reviews in read_saved(paths, given, note):
            journal.add("the saved pages", reviews)
        crawl = Crawl(
            urls=urls, profile=profile, journal=journal, delay=delay, max_pages=max_pages, note=note
        )
        problem = _crawl(crawl) if urls else None
        if count := journal.count("reviews"):
            if problem and output.exists():  # Part of the reviews must not replace all of them.
                output = output.with_suffix(f".partial{output.suffix}")
            write_table(review_batches(journal, profile.date_order, note), output, inputs=paths)
            note(f"Wrote {count:,} review{'s' * (count != 1)} to {output}.")
        if not problem:
            _wind_up(journal, note)
            if not count:
                problem = _NONE_FOUND if paths or journal.count("pages", "done") else _NONE_READ
        elif count:
            problem += f" {output} has only the reviews so far; the same command goes on from here."
    if problem:
        raise PlauditError(problem)


def _sorted_out(sources: Sequence[str], profile: Profile) -> tuple[list[str], list[Path]]:
    """Addresses to crawl, and saved pages."""
    urls, paths = [], []
    for source in sources:
        is_address = bool(re.match(r"\w\w+://", source))
        if not is_address and expand_home(source).exists():
            paths += saved_pages(expand_home(source))
        elif is_address and profile.saved_only:
            raise PlauditError(
                "This profile is for saved pages only, since the site needs a login. "
                "Save each page of reviews in your browser, and give their folder."
            )
        elif is_address or profile.url:
            filled = source if is_address else str(profile.url).replace("{id}", quote(source, ""))
            if not (url := resolve("", filled)):
                raise PlauditError(
                    "An address must start with http:// or https://, name a host, and hold no "
                    "user name or password."
                )
            urls.append(url)
        else:
            raise PlauditError(
                f"{source} is no file or folder. Start an address with https://, or for a bare id "
                "give a --profile that has a `url`."
            )
    if not sources:
        raise PlauditError("Give the address of a category, product or sitemap, or saved pages.")
    return urls, paths


def _crawl(crawl: Crawl) -> str | None:
    """Why the crawl stopped early, if it did."""
    if crawl.journal.count("pages", "done"):
        crawl.note(f"Resuming ({crawl.progress()}). To start again, add --restart.")
    problem = None
    try:
        engine.run(crawl.run)
    except Stopped as stop:
        problem = f"Stopped: {stop}"
    except KeyboardInterrupt:
        crawl.note(f"Interrupted ({crawl.progress()}). The same command goes on from here.")
        raise
    for remark, count, url in crawl.journal.remarks():
        crawl.note(f"Could not read {url}{f' and {count - 1:,} more' * (count > 1)}: {remark}.")
    return problem


def _wind_up(journal: Journal, note: Callable[[str], None]) -> None:
    """Keep the journal only where another run could add to it."""
    waiting, failed = journal.count("pages", "waiting"), journal.count("pages", "failed")
    if waiting:
        note(f"Reached --max-pages with {waiting:,} still to read. Raise it to go on from here.")
    if failed:
        note("The same command asks again for the pages that failed.")
    journal.remember("expires", time.time() + _HOURS_KEPT * 3600)
    journal.is_spent = not (waiting or failed)
