"""Asking a site for a page, politely, and never leaving that site."""

import asyncio
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import HtmlResponse, Response

from plaudit.collect.addresses import resolve, site_of
from plaudit.collect.engine import AGENT, Download
from plaudit.collect.journal import Journal
from plaudit.collect.page import Page
from plaudit.collect.profile import Profile
from plaudit.collect.walls import wall_at, wall_on

PAGE_BYTES = 20_000_000
SITEMAP_BYTES = 52_428_800  # The most that the sitemap protocol allows.
_ATTEMPTS = 4
_REDIRECTS = 10
_LONGEST_WAIT = 600
_PASSING = (408, 425, 429)


class PageSkipped(Exception):
    """A page that asking again would not bring."""


class PageFailed(Exception):
    """A page that may come another time."""


class Stopped(Exception):
    """A reason to ask for nothing more."""


class Walled(Stopped):
    def __init__(self, url: str, wall: str) -> None:
        cause = "refuses crawlers (HTTP 403)" if wall == "refusal" else f"asks for a {wall}"
        super().__init__(
            f"{url} {cause}, and plaudit does not work around that. Export the reviews "
            "from the site, or save the pages in your browser and collect from their folder."
        )


class Fetcher:
    def __init__(
        self, download: Download, journal: Journal, delay: float, note: Callable[[str], None]
    ) -> None:
        self.download, self.journal, self.delay, self.note = download, journal, delay, note
        self._rules: dict[str, Protego] = {}
        self._delays: dict[str, float] = {}
        self._last_answer: dict[str, float] = {}

    async def fetch(self, url: str, *, is_robots: bool = False) -> Response:
        """Follows redirects, holding each step to the site and to its robots.txt."""
        site = site_of(url)
        for _ in range(_REDIRECTS):
            if not is_robots and not (await self.rules(url)).can_fetch(url, AGENT):
                raise PageSkipped("forbidden by robots.txt")
            response = await self._insist(url)
            location = response.headers.get("Location")
            if not (300 <= response.status < 400 and location):
                return response
            target = resolve(url, location.decode("utf-8", "replace"))
            if target and (wall := wall_at(target)) and not wall_at(url):
                if is_robots:
                    return response
                raise Walled(url, wall)
            if not target or site_of(target) != site:
                where = site_of(target) if target else "an address that is not a web page's"
                raise PageSkipped(f"redirected off the site, to {where}")
            url = target
        raise PageSkipped("redirected in a loop")

    async def rules(self, url: str) -> Protego:
        """As RFC 9309 has it, a missing robots.txt allows all and one out of reach allows none."""
        address = urljoin(url, "/robots.txt")
        if address not in self._rules:
            try:
                response = await self.fetch(address, is_robots=True)
            except (PageFailed, PageSkipped) as cause:
                raise Stopped(
                    f"Could not read {address} ({cause}), so it is not known what may be "
                    "collected. Check the address in a browser, and give the one that it ends at."
                ) from None
            body = response.body if response.status == 200 else b""
            rules = self._rules[address] = Protego.parse(body.decode("utf-8-sig", "replace"))
            self._delays[site_of(url)] = max(self.delay, rules.crawl_delay(AGENT) or 0)
        return self._rules[address]

    async def _insist(self, url: str) -> Response:
        is_sitemap = urlsplit(url).path.endswith((".xml", ".gz"))
        meta = {"download_maxsize": SITEMAP_BYTES if is_sitemap else PAGE_BYTES}
        for attempt in range(_ATTEMPTS):
            await self._wait(site_of(url), 2**attempt)
            try:
                response = await self.download(Request(url, meta=meta))
            except Exception as error:  # Each layer down to TLS has errors of its own.
                # Scrapy cancels for size and for a shutdown alike, but only the first is final.
                is_cancelled = isinstance(error, DownloadCancelledError | IgnoreRequest)
                if is_cancelled and "shut" not in str(error).split("<")[0]:
                    raise PageSkipped("too large") from None
                cause = _plainly(error)
                continue
            finally:
                self._last_answer[site_of(url)] = time.monotonic()
            if response.status < 500 and response.status not in _PASSING:
                return response
            cause = f"HTTP {response.status}"
            if until := _retry_time(response):
                self.journal.remember(f"wait {site_of(url)}", until)
            if isinstance(response, HtmlResponse) and (wall := wall_on(Page(response, Profile()))):
                raise Walled(url, wall)
        raise PageFailed(cause)

    async def _wait(self, site: str, times: int) -> None:
        """Rest for `times` the delay, and for as long as the site asked, in an earlier run too."""
        delay = self._delays.get(site, self.delay)
        asked = (self.journal.recall(f"wait {site}") or 0) - time.time()
        if (longest := max(asked, delay if delay > self.delay else 0)) > _LONGEST_WAIT:
            raise Stopped(f"{site} asks for a wait of {longest / 60:,.0f} minutes. Try later.")
        if asked > 5:
            self.note(f"Waiting {asked:.0f} s, as {site} asked.")
        rested = time.monotonic() - self._last_answer.get(site, float("-inf"))
        await asyncio.sleep(max(0, asked, delay * times - rested))


def _retry_time(response: Response) -> float | None:
    """Retry-After holds seconds or a date."""
    given = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    try:
        date = parsedate_tz(given)
        return mktime_tz(date) if date else time.time() + max(0, min(float(given), 1e9))
    except (ValueError, OverflowError):
        return None


def _plainly(error: Exception) -> str:
    if "certificate" in str(error).lower():
        return "its certificate is not trusted"
    causes = {
        "CannotResolveHostError": "no such host",
        "DownloadConnectionRefusedError": "connection refused",
        "DownloadTimeoutError": "no answer in time",
    }
    return causes.get(type(error).__name__, "the connection broke")
