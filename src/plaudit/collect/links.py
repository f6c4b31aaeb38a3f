"""Where to go from a page: to products, to their reviews, and to the next page of either."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from parsel import Selector

from plaudit.collect.addresses import folder_of, has_step, identity, resolve, site_of
from plaudit.collect.clues import clue
from plaudit.collect.markup import select
from plaudit.collect.page import Page
from plaudit.collect.profile import Selectors
from plaudit.io.meaning.vocabulary import fold

#: A `listing` may turn out to be a product or a sitemap. `doubtful` is `reviews` that may be
#: another product's.
Kind = Literal["listing", "product", "reviews", "doubtful"]

#: An XPath test for the site's own menus, as against the page's content.
IN_MENUS = (
    "ancestor::*[self::nav or self::aside or @role='navigation'"
    " or ((self::header or self::footer) and not(ancestor::main or ancestor::article))]"
)
_FILES = re.compile(r"(?i)\.(?:jpe?g|png|gif|webp|avif|svg|pdf|zip|mp[34]|css|js|json|rss|atom)$")
_ARROWS = " <>«»‹›→▶▸►.…"


class Link(NamedTuple):
    url: str
    kind: Kind
    #: Whether it goes on with the same list.
    is_paging: bool = False


class _Anchor(NamedTuple):
    url: str
    label: str
    is_next: bool
    is_in_menus: bool


class Links:
    """A page's links within its site, chosen by the profile or else by their look."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.folder = folder_of(page.url)

    def onward(self, kind: Kind) -> list[Link]:
        page = self.page
        if kind in ("reviews", "doubtful"):
            return self._to_reviews(self._paging(), is_paging=True)
        if kind == "listing" and self._is_listing():
            paging = self._paging()
            products = [link for link in self._products() if link.url not in paging]
            return products + [Link(url, "listing", is_paging=True) for url in paging]
        paging = self._paging() if page.has_reviews else []
        return self._to_reviews(paging, is_paging=True) + self._to_reviews(self._review_pages())

    def _is_listing(self) -> bool:
        page = self.page
        if page.profile.products:
            return not page.has_reviews and bool(self._chosen(page.profile.products))
        if page.profile.review or page.profile.product:
            return not page.has_reviews and not self._chosen(page.profile.reviews)
        return self.is_home or not page.is_product

    @property
    def is_home(self) -> bool:
        return self.folder == "/" and not urlsplit(self.page.url).query

    def _products(self) -> list[Link]:
        if self.page.profile.products:
            return [Link(url, "product") for url in self._chosen(self.page.profile.products)]
        links = [Link(url, "product") for url in self._on_site(self.page.schema.listed_urls())]
        for url, label, _, is_in_menus in self._anchors:
            folder = folder_of(url)
            is_below = self.is_home or (folder != self.folder and folder.startswith(self.folder))
            is_above = self.folder.startswith(folder) and not urlsplit(url).query
            if not _is_idle(url, label) and (is_below or not (is_in_menus or is_above)):
                links.append(Link(url, "listing" if is_below else "product"))
        return links

    def _review_pages(self) -> list[str]:
        if self.page.profile.reviews:
            return self._chosen(self.page.profile.reviews)
        found = [
            anchor
            for anchor in self._anchors
            if clue("reviews").search(f"{anchor.label} {unquote(urlsplit(anchor.url).path)}")
            and not _is_idle(anchor.url, anchor.label)
        ]
        # Related products have such links too, but this one's tend to repeat its own name.
        slug = self.folder.split("/")[-2]
        own = [anchor.url for anchor in found if slug in re.split(r"[/=&?.]", anchor.url)[3:]]
        return own or [anchor.url for anchor in found if not anchor.is_in_menus]

    def _paging(self) -> list[str]:
        if self.page.profile.next:
            return self._chosen(self.page.profile.next)
        following = [anchor.url for anchor in self._anchors if anchor.is_next]
        numbered = [
            anchor.url
            for anchor in self._anchors
            if anchor.label.isdigit() and anchor.label in re.findall("[0-9]+", anchor.url)
        ]
        return following or numbered

    def _to_reviews(self, urls: list[str], *, is_paging: bool = False) -> list[Link]:
        """Some shops mark the next product, rather than the next reviews, as `next`."""
        profile = self.page.profile
        is_sure = not self.page.product or bool(profile.next if is_paging else profile.reviews)
        return [
            Link(url, "reviews" if is_sure or self._is_within(url) else "doubtful", is_paging)
            for url in urls
        ]

    def _is_within(self, url: str) -> bool:
        return folder_of(url).startswith(self.folder)

    def _chosen(self, selectors: Selectors) -> list[str]:
        """A match may be a link, an element around one, or an attribute."""
        return self._on_site(
            match.root
            if isinstance(match.root, str)
            else match.xpath("descendant-or-self::*/@href").get("")
            for match in select(self.page.html, selectors)
        )

    @cached_property
    def _anchors(self) -> list[_Anchor]:
        return [
            _anchor(url, element)
            for element in self.page.html.css("a[href], link[rel~=next][href]")
            for url in self._on_site([element.attrib["href"]])
            if not _FILES.search(urlsplit(url).path)
        ]

    def _on_site(self, references: Iterable[str]) -> list[str]:
        here = identity(self.page.url)
        urls = on_site(self.page.url, references, self.page.base)
        return [url for url in urls if identity(url) != here]


def on_site(here: str, references: Iterable[str], base: str | None = None) -> list[str]:
    urls = (resolve(base or here, reference) for reference in references if reference)
    return [url for url in urls if url and site_of(url) == site_of(here)]


def _anchor(url: str, element: Selector) -> _Anchor:
    attributes = element.attrib
    shown = " ".join(fold(element.xpath("string()").get("")).split())
    label = shown.strip(_ARROWS) or fold(attributes.get("aria-label", attributes.get("title", "")))
    is_next = (
        "next" in f"{attributes.get('rel')} {attributes.get('class')}".lower().split()
        or bool(clue("next").fullmatch(label))
        or (not label and shown in (">", "›", "»", "→"))
    )
    return _Anchor(url, label, is_next, bool(element.xpath(IN_MENUS)))


def _is_idle(url: str, label: str) -> bool:
    """Whether the link fills a basket, opens a form or sorts the same list again."""
    parameters = (name.lower() for name, _ in parse_qsl(urlsplit(url).query))
    return (
        has_step(url, "idle_steps", "login_steps")
        or any(map(clue("idle_parameters").fullmatch, parameters))
        or bool(clue("writing").search(label))
    )
