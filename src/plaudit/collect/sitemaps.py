"""Sitemaps, plain or compressed."""

import zlib

from lxml import etree
from scrapy.http import Response

from plaudit.collect.fetching import SITEMAP_BYTES, PageSkipped
from plaudit.collect.links import Link, on_site


def sitemap_links(response: Response) -> list[Link] | None:
    """The site's own pages and further sitemaps, or None if this is no sitemap."""
    body = response.body
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, SITEMAP_BYTES + 1)
        if len(body) > SITEMAP_BYTES:
            raise PageSkipped("too large")
        if b"<urlset" not in body[:4096] and b"<sitemapindex" not in body[:4096]:
            return None
        parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
        root = etree.fromstring(body.lstrip(), parser)
    except (zlib.error, etree.XMLSyntaxError):
        root = None
    if root is None:
        raise PageSkipped("a damaged sitemap")
    urls = on_site(response.url, (place.text for place in root.iterfind("*/{*}loc")))
    return [Link(url, "listing" if root.tag.endswith("index") else "product") for url in urls]
