"""One HTML page, and the reviews on it."""

from functools import cached_property

from parsel import Selector
from scrapy.http import HtmlResponse

from plaudit.collect.addresses import folder_of, resolve
from plaudit.collect.markup import first_at, select, texts_at
from plaudit.collect.profile import Profile
from plaudit.collect.review import Review, fingerprinted, squeezed
from plaudit.collect.schema import Schema

# Two people may well write the same few words, but not the same paragraph.
_SHORT_TEXT = 50


class Page:
    def __init__(self, response: HtmlResponse, profile: Profile) -> None:
        self.url = response.url
        self.base = response.base_url
        self.profile = profile
        self.html = Selector(text=response.text or "<html></html>", type="html")
        self.schema = Schema(self.html.root, self.url)

    @cached_property
    def heading(self) -> str | None:
        return first_at(self.html, ("main h1", "h1:not(header *)", "h1", "title"))

    @cached_property
    def product(self) -> str | None:
        """The one product that the page says it is about."""
        if named := first_at(self.html, self.profile.product):
            return named
        declared = self.schema.products()
        for product in declared:
            if squeezed(product.name) == squeezed(self.heading):
                return product.name
        # A card in a list links to its product's own page.
        own = {product.name for product in declared if self._is_here(product.url)}
        is_list = len(set(self.schema.listed_urls())) > 1
        for names in (own, set() if is_list else self._subjects - {None}):
            if len(names) == 1:
                return next(iter(names))
        return None

    @property
    def is_product(self) -> bool:
        return bool(self.product) or None in self._subjects

    @property
    def has_reviews(self) -> bool:
        return bool(self._subjects)

    def reviews(self, product: str | None = None) -> dict[bytes, Review]:
        """By fingerprint. `product` is that of the page which led here, should this name none."""
        product = self.product or product or self.heading
        return {
            fingerprint: review
            for reviews in self._lists
            for fingerprint, review in fingerprinted(
                review._replace(
                    product=review.product or product, scale=self.profile.scale or review.scale
                )
                for review in reviews
            )
        }

    @cached_property
    def _subjects(self) -> set[str | None]:
        """What is reviewed here, but for the shop itself, whose reviews may stand on every page."""
        named = {review.product for reviews in self._lists for review in reviews}
        return named - self.schema.shop_names()

    @cached_property
    def _lists(self) -> list[list[Review]]:
        if not self.profile.review:
            return self.schema.review_lists()
        reviews = map(self._selected, select(self.html, self.profile.review))
        return [[review for review in reviews if not review.is_empty]]

    def _selected(self, block: Selector) -> Review:
        profile = self.profile
        ignored = {match.root for selector in profile.ignore for match in block.css(selector)}
        text = "\n".join(texts_at(block, profile.text, ignored))
        counted = len(select(block, profile.count_stars))
        mark = first_at(block, profile.id)
        return Review(
            text=text or None,
            title=next(iter(texts_at(block, profile.title, ignored)), None),
            stars=first_at(block, profile.stars) or (str(counted) if counted else None),
            scale=None,
            date=first_at(block, profile.date),
            product=None,
            mark=mark or (block.xpath("string()").get() if len(text) < _SHORT_TEXT else None),
        )

    def _is_here(self, reference: str | None) -> bool:
        url = resolve(self.url, reference or "")
        return not url or folder_of(self.url).startswith(folder_of(url))
