"""The crawl: take a page from the journal, fetch it, and record its reviews and links."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from scrapy.http import HtmlResponse

from plaudit.collect.addresses import site_of
from plaudit.collect.engine import Download
from plaudit.collect.fetching import Fetcher, PageFailed, PageSkipped, Stopped, Walled
from plaudit.collect.journal import Journal, Visit
from plaudit.collect.links import Link, Links, on_site
from plaudit.collect.page import Page
from plaudit.collect.profile import Profile
from plaudit.collect.review import squeezed
from plaudit.collect.sitemaps import sitemap_links
from plaudit.collect.walls import wall_on

_WALLS = {401: "login", 403: "refusal"}
_VISITED = ("done", "skipped", "failed", "stray")
_FAILURES_IN_A_ROW = 5
_SECONDS_BETWEEN_NOTES = 10


@dataclass(kw_only=True)
class Crawl:
    urls: list[str]
    profile: Profile
    journal: Journal
    delay: float
    max_pages: int
    note: Callable[[str], None]

    async def run(self, download: Download) -> None:
        journal = self.journal
        fetcher = Fetcher(download, journal, self.delay, self.note)
        journal.start_at(self.urls)
        failures, noted = 0, time.monotonic()
        for _ in range(self.max_pages - journal.count("pages", *_VISITED)):
            if not (visit := journal.next_visit()):
                return
            try:
                await self._visit(visit, fetcher)
                failures = 0
            except PageSkipped as cause:
                journal.close(visit, "skipped", str(cause))
            except PageFailed as cause:
                journal.close(visit, "failed", str(cause))
                if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                    raise Stopped(f"{failures} pages in a row failed. Try later.") from None
            except Stopped:
                journal.postpone(visit)
                raise
            if time.monotonic() - noted > _SECONDS_BETWEEN_NOTES:
                self.note(self.progress())
                noted = time.monotonic()

    def progress(self) -> str:
        count = self.journal.count
        return (
            f"pages read: {count('pages', 'done'):,}, waiting: {count('pages', 'waiting'):,}, "
            f"reviews: {count('reviews'):,}"
        )

    async def _visit(self, visit: Visit, fetcher: Fetcher) -> None:
        site = site_of(visit.url)
        # Links are checked as they are found, but the journal is a file that anyone may have made.
        if site not in map(site_of, self.urls):
            raise PageSkipped("off the site")
        if urlsplit(visit.url).path == "/robots.txt":
            return self.journal.record(visit, site, {}, await _sitemaps(visit.url, fetcher))
        response = await fetcher.fetch(visit.url)
        if response.status == 200 and (listed := sitemap_links(response)) is not None:
            return self.journal.record(visit, site, {}, listed)
        if response.status in (404, 410):  # Such a page is bare, and may well have a login box.
            raise PageSkipped(f"HTTP {response.status}")
        page = Page(response, self.profile) if isinstance(response, HtmlResponse) else None
        if wall := (page and wall_on(page)) or _WALLS.get(response.status):
            raise Walled(visit.url, wall)
        if response.status != 200:
            raise PageSkipped(f"HTTP {response.status}")
        if not page:
            raise PageSkipped("not HTML")
        if visit.kind == "doubtful" and _differ(page.product, visit.product):
            return self.journal.close(visit, "stray")
        inherited = visit.product if visit.kind in ("reviews", "doubtful") else None
        links = Links(page)
        is_new_product = inherited and page.product not in (None, inherited)
        onward = links.onward("product" if is_new_product else visit.kind)
        if links.is_home and visit.url in self.urls:
            onward += await _sitemaps(page.url, fetcher)
        self.journal.record(
            visit,
            site,
            page.reviews(inherited),
            onward,
            product=page.product or inherited or page.heading,
            remark=page.schema.fault,
        )


async def _sitemaps(url: str, fetcher: Fetcher) -> list[Link]:
    named = (await fetcher.rules(url)).sitemaps
    return [Link(sitemap, "listing") for sitemap in on_site(url, named)]


def _differ(product: str | None, other: str | None) -> bool:
    """A page of reviews may call "Kettle" "Kettle reviews"."""
    return squeezed(product) not in squeezed(other) and squeezed(other) not in squeezed(product)
