"""`plaudit collect`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from plaudit.cli.console import say
from plaudit.cli.parameters import Switch
from plaudit.extras import require


def collect(
    *sources: Annotated[str, Parameter(name="URL", allow_leading_hyphen=False)],
    output: Annotated[Path, Parameter(alias="-o")],
    profile: str | None = None,
    delay: Annotated[float, Parameter(validator=validators.Number(gte=0, lte=3600))] = 1.0,
    max_pages: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 2000,
    restart: Switch = False,
) -> None:
    """Collect reviews from a shop's site, or from pages that you saved.

    Parameters
    ----------
    sources
        Addresses of categories, products or sitemaps; saved pages or folders of them; or ids for
        a profile's URL template.
    output
        An .xml, .jsonl, .parquet, .csv or .xlsx file.
    profile
        A TOML file of CSS selectors, or amazon. Without it, schema.org reviews are read.
    delay
        Seconds to rest between requests to a site.
    max_pages
        The most pages to ask for.
    restart
        Start again rather than resume an unfinished crawl.
    """
    require("collect", "scrapy", "extruct")
    from plaudit.collect.collecting import collect_reviews

    collect_reviews(
        sources,
        output,
        profile_name=profile,
        delay=delay,
        max_pages=max_pages,
        restart=restart,
        note=say,
    )
