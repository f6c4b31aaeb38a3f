"""schema.org products and reviews, from JSON-LD and microdata."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from extruct.jsonld import JsonLdExtractor
from extruct.w3cmicrodata import MicrodataExtractor
from lxml.html import HtmlElement

from plaudit.collect.markup import text_of
from plaudit.collect.review import Review, squeezed
from plaudit.io.limits import NESTING

Node = dict[str, Any]

_REVIEWS = {"Review", "UserReview", "CriticReview", "EmployerReview", "Recommendation"}
_PRODUCTS = {"Product", "ProductGroup", "ProductModel", "IndividualProduct", "Book", "Vehicle"}
_SHOPS = {"Organization", "OnlineStore", "OnlineBusiness", "Store", "WebSite", "CollectionPage"}
_HOLDS_REVIEWS = ("review", "reviews")
_HOLDS_OTHERS = ("itemListElement", "isRelatedTo", "isSimilarTo", "hasVariant", "isVariantOf")
_WORDED = ("reviewBody", "description", "text", "name", "headline", "author")
_PROPERTIES = 20_000
_ENTITY = re.compile(r"&(?:\w{2,8}|#[0-9]{1,7}|#x[0-9a-fA-F]{1,6});")


class Product(NamedTuple):
    name: str
    url: str | None


class _Place(NamedTuple):
    node: Node
    parent: Node
    #: The property of `parent` that holds the node.
    key: str
    #: Whether it lies in a list of things other than the page's subject.
    is_aside: bool


class Schema:
    """What one page declares."""

    def __init__(self, root: HtmlElement, url: str) -> None:
        #: What the user should know, if part of it could not be read.
        self.fault: str | None = None
        self._blocks = [list(_walk(block)) for block in self._read(root, url)]
        self._places = [place for block in self._blocks for place in block]
        # JSON-LD may define a thing in one place and refer to it from another.
        self._defined: dict[str, Node] = {}
        self._owners: dict[str, Node] = {}
        for node, parent, key, _ in self._places:
            if isinstance(name := node.get("@id"), str):
                self._defined.setdefault(name, {}).update(node)
                if key in _HOLDS_REVIEWS:
                    self._owners[name] = parent

    def products(self) -> list[Product]:
        """Those that could be the page's subject."""
        return [
            Product(name, _text(node.get("url")))
            for node, _, _, is_aside in self._places
            if _types(node) & _PRODUCTS and not is_aside and (name := _text(node.get("name")))
        ]

    def listed_urls(self) -> list[str]:
        return [
            url
            for node, parent, key, _ in self._places
            if _types(node) & _PRODUCTS
            or (key == "itemListElement" and "BreadcrumbList" not in _types(parent))
            if (url := _text(node.get("url")) or _text(node.get("item"), "@id", "url"))
        ]

    def shop_names(self) -> set[str | None]:
        nodes = (place.node for place in self._places)
        return {_text(node.get("name")) for node in nodes if _types(node) & _SHOPS} - {None}

    def review_lists(self) -> list[list[Review]]:
        """A list for each JSON-LD block, then those that only the microdata has."""
        *scripts, microdata = (
            [review for place in block if (review := self._review(place))] for block in self._blocks
        )
        repeated = Counter(review.wording for script in scripts for review in script)
        others = []
        for review in microdata:
            repeated[review.wording] -= 1
            if repeated[review.wording] < 0:
                others.append(review)
        return [*scripts, others]

    def _read(self, root: HtmlElement, url: str) -> Iterator[object]:
        for script in root.xpath("//script[@type='application/ld+json'][normalize-space()]"):
            try:
                yield JsonLdExtractor().extract_items(script)
            except (ValueError, IndexError, RecursionError):
                self.fault = "some schema.org data is not valid, or past the limits"
        try:
            _check_size(root)
            yield _from_microdata(MicrodataExtractor().extract_items(_prepared(root), url))
        except (ValueError, RecursionError):
            self.fault = "some schema.org data is not valid, or past the limits"
            yield []

    def _review(self, place: _Place) -> Review | None:
        node, parent, key, _ = place
        types = _types(node)
        if not (types & _REVIEWS or (key in _HOLDS_REVIEWS and not types)):
            return None
        owner = parent if key in _HOLDS_REVIEWS else self._owners.get(str(node.get("@id")))
        subjects = (self._follow(subject) for subject in (owner, node.get("itemReviewed")))
        author = _text(self._follow(node.get("author")), "name")
        rating = self._follow(node.get("reviewRating")) or node
        best, worst = (_text(rating, end) for end in ("bestRating", "worstRating"))
        # Shops often put the writer's name where the title belongs.
        titles = map(_text, [*_listed(node.get("name")), node.get("headline")])
        review = Review(
            text=_text(node, "reviewBody", "description", "text"),
            title=next((title for title in titles if title and not _names(title, author)), None),
            stars=_text(rating, "ratingValue"),
            scale=_scale(best, worst) if isinstance(rating, dict) else None,
            date=_text(node, "datePublished", "dateCreated"),
            product=next(filter(None, (_text(subject, "name") for subject in subjects)), None),
            mark=author,
        )
        return None if review.is_empty else review

    def _follow(self, value: object) -> object:
        value = next(iter(_listed(value)), None)
        if isinstance(value, dict):
            return {**self._defined.get(str(value.get("@id")), {}), **value}
        return self._defined.get(str(value), value)


def _scale(best: str | None, worst: str | None) -> str | None:
    # Five stars are 1-5 even on a site that says its worst is 0.
    return f"{worst}-{best}" if best and worst and best not in ("5", "5.0") else best


def _names(title: str, author: str | None) -> bool:
    """Whether the title is the author's name, alone or as in "Review by Ann"."""
    if not author:
        return False
    name = re.escape(author.removeprefix("by ").removeprefix("By "))
    return squeezed(title) == squeezed(author) or bool(
        re.search(rf"(?i)(?:^|\b(?:by|from) ){name}$|^{name}(?:'s review|さん|様|的[评評])", title)
    )


def _check_size(root: HtmlElement) -> None:
    """extruct's time for an item grows with the square of the properties below it."""
    marked = "*[@itemscope or @itemprop]"
    sizes = (item.xpath("count(.//*[@itemprop])") for item in root.xpath("//*[@itemscope]"))
    is_deep = root.xpath(f"boolean(//{marked}[ancestor::{marked}[{NESTING}]])")
    if is_deep or sum(size**2 for size in sizes) > _PROPERTIES**2:
        raise ValueError("too much microdata")


def _prepared(root: HtmlElement) -> HtmlElement:
    """A copy in which worded properties state their text.

    extruct would put spaces around inline tags, take a linked title for its address, and leave
    a signature in a review's body.
    """
    root = deepcopy(root)
    authors = set(root.xpath("//*[@itemprop='author']"))
    for node in root.xpath("//*[@itemprop][not(@itemscope or @content)]"):
        if node.get("itemprop") in _WORDED:
            node.set("content", text_of(node, () if node in authors else authors))
            node.tag = "span"
    return root


def _from_microdata(value: Any) -> object:
    """extruct's items in the shape of JSON-LD."""
    if isinstance(value, list):
        return [_from_microdata(item) for item in value]
    if not isinstance(value, dict):
        return value
    properties = {key: _from_microdata(item) for key, item in value.get("properties", {}).items()}
    return {"@type": value.get("type"), "@value": value.get("value"), **properties}


def _walk(block: object) -> Iterator[_Place]:
    stack: list[tuple[object, Node, str, bool]] = [(block, {}, "", False)]
    while stack:
        value, parent, key, is_aside = stack.pop()
        if isinstance(value, list):
            stack += [(item, parent, key, is_aside) for item in reversed(value)]
        elif isinstance(value, dict):
            yield _Place(value, parent, key, is_aside)
            for name, item in reversed(value.items()):
                stack.append((item, value, name, is_aside or name in _HOLDS_OTHERS))


def _types(node: Node) -> set[str]:
    return {re.split("[/:#]", str(name))[-1] for name in _listed(node.get("@type"))}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: object, *keys: str) -> str | None:
    """A value as plain text. Of a node, it is that of the first of `keys` to have any."""
    value = next(iter(_listed(value)), None)
    if isinstance(value, dict):
        found = (_text(value.get(key)) for key in keys)
        value = next(filter(None, found), value.get("@value"))
    if not isinstance(value, str | int | float):
        return None
    # Templates leave line-break tags and entities in JSON. Any other tag is the writer's text.
    text = re.sub(r"(?i)(?:<br ?/?>|</?p>)+", "\n", str(value))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    # A text cut in the middle of an emoji ends in half of one, which UTF-8 cannot hold.
    return text.encode("utf-8", "ignore").decode().strip() or None
