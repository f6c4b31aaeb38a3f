"""Profiles: where things are on the pages of a site that does not publish schema.org."""

import tomllib
from dataclasses import dataclass, fields
from importlib.resources import files
from typing import Any

from cssselect import SelectorError
from parsel import Selector

from plaudit.errors import PlauditError
from plaudit.io.atomic import expand_home
from plaudit.io.meaning.dates import ORDERS
from plaudit.io.meaning.stars import parse_scale
from plaudit.io.options import DateOrder

#: CSS selectors, of which the first that matches is used.
Selectors = tuple[str, ...]
_SHIPPED = files("plaudit.collect") / "profiles"


@dataclass(frozen=True, kw_only=True)
class Profile:
    """docs/collecting.md explains each key. Whatever is left out is guessed."""

    url: str | None = None
    saved_only: bool = False
    scale: str | None = None
    date_order: DateOrder | None = None

    products: Selectors = ()
    reviews: Selectors = ()
    next: Selectors = ()
    product: Selectors = ()

    review: Selectors = ()
    text: Selectors = ()
    title: Selectors = ()
    stars: Selectors = ()
    count_stars: Selectors = ()
    date: Selectors = ()
    id: Selectors = ()
    ignore: Selectors = ()


def shipped_names() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in _SHIPPED.iterdir())


def load_profile(name: str) -> Profile:
    """A shipped profile by its name, or a TOML file."""
    file = _SHIPPED / f"{name}.toml" if name in shipped_names() else expand_home(name)
    if not file.is_file():
        raise PlauditError(
            f"There is no profile {name}. Give a TOML file, or {' or '.join(shipped_names())}."
        )
    try:
        given = tomllib.loads(file.read_text("utf-8-sig"))
        profile = Profile(**{key: _checked(key, value) for key, value in given.items()})
        if bool(profile.review) != bool(profile.text):
            raise ValueError("`review` and `text` go together, so give both")
    except ValueError as error:
        cause = str(error).rstrip(".")
        raise PlauditError(f"In the profile {name}: {cause}. See docs/collecting.md.") from None
    return profile


def _checked(key: str, value: Any) -> Any:
    kinds = {field.name: field.type for field in fields(Profile)}
    if key not in kinds:
        raise ValueError(f"there is no key `{key}`, only {', '.join(kinds)}")
    if kinds[key] == Selectors:
        selectors = tuple(value) if isinstance(value, list) else (value,)
        for selector in selectors:
            try:
                Selector(text="<p></p>").css(selector)
            except (SelectorError, TypeError, ValueError):
                raise ValueError(f"`{key}` holds {selector!r}, which is no CSS selector") from None
        return selectors
    if key == "scale":
        return str(parse_scale(value))
    if key == "url" and not (str(value).startswith(("http://", "https://")) and "{id}" in value):
        raise ValueError("`url` must start with http:// or https:// and hold {id}")
    if key == "date_order" and value not in ORDERS:
        raise ValueError(f"`date_order` must be one of {', '.join(ORDERS)}")
    if key == "saved_only" and not isinstance(value, bool):
        raise ValueError("`saved_only` must be true or false")
    return value
