"""A review as a page gave it, and how one met twice is known."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plaudit.io.meaning.dates import parse_date
from plaudit.io.meaning.stars import parse_rating
from plaudit.io.meaning.vocabulary import fold


class Review(NamedTuple):
    text: str | None
    title: str | None
    stars: str | None
    #: The ends of the scale, such as `1-10`, where the page or the profile states them.
    scale: str | None
    date: str | None
    product: str | None
    #: Tells apart two people who wrote the same. It may be a name, so it is never stored.
    mark: str | None

    @property
    def is_empty(self) -> bool:
        return not (self.text or self.title or self.stars)

    @property
    def wording(self) -> str:
        return squeezed(self.text or self.title)


def squeezed(text: str | None) -> str:
    return "".join(fold(text or "").split())


def fingerprinted(reviews: Iterable[Review]) -> Iterator[tuple[bytes, Review]]:
    """Each review of one list, with a digest that is the same wherever else the site shows it.

    Twins within a list are two reviews, so the digest counts them.
    """
    seen: Counter[str] = Counter()
    for review in reviews:
        rating = parse_rating(review.stars or "")
        day = min(parse_date(review.date or "").values(), default=None)
        traits = [review.wording, squeezed(review.product), squeezed(review.mark)]
        key = json.dumps([*traits, rating and rating.value, str(day)])
        seen[key] += 1
        yield hashlib.sha256(f"{key}{seen[key]}".encode()).digest()[:16], review
