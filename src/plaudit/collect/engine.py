"""Running a job inside Scrapy."""

from collections.abc import AsyncIterator, Awaitable, Callable
from importlib.metadata import version
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

Download = Callable[[Request], Awaitable[Response]]

AGENT = "plaudit"
_SETTINGS = {
    "USER_AGENT": f"{AGENT}/{version('plaudit')} (collects customer reviews; obeys robots.txt)",
    # The default asks for English, which may bring translations of the reviews.
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xml;q=0.9,*/*;q=0.8"},
    "DOWNLOAD_TIMEOUT": 60,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    # `Fetcher` does these. Scrapy's own ignore Retry-After and Crawl-delay, take a robots.txt that
    # cannot be read for permission, and take every port and subdomain of a host for one site.
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": False,
    # Two of the extensions listen on a port for code to run.
    "EXTENSIONS_BASE": {},
    "LOG_ENABLED": False,
}


def run(job: Callable[[Download], Awaitable[None]]) -> None:
    """Raises what the job raises, or KeyboardInterrupt if a signal ended it.

    Twisted's reactor cannot start twice, so this works once in a process.
    """
    outcomes: list[Exception | None] = []

    class Collector(Spider):
        name = AGENT

        async def start(self) -> AsyncIterator[Any]:
            try:
                await job(self.crawler.engine.download_async)
                outcomes.append(None)
            except Exception as error:
                outcomes.append(error)
            return
            yield

    process = AsyncCrawlerProcess(_SETTINGS)
    crawl = process.crawl(Collector)
    process.start()
    if crawl.done() and not crawl.cancelled():
        crawl.result()
    if not outcomes:
        raise KeyboardInterrupt
    if outcomes[0]:
        raise outcomes[0]
