"""Pages that a browser saved."""

import email
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from scrapy.http import HtmlResponse

from plaudit.collect.fetching import PAGE_BYTES
from plaudit.collect.page import Page
from plaudit.collect.profile import Profile, load_profile, shipped_names
from plaudit.collect.review import Review
from plaudit.collect.walls import wall_on
from plaudit.errors import PlauditError

_ARCHIVES = (".mhtml", ".mht")
_SUFFIXES = (".html", ".htm", ".xhtml", *_ARCHIVES)
_ARCHIVE_BYTES = 10 * PAGE_BYTES  # An archive holds the page's pictures too.


def saved_pages(given: Path) -> list[Path]:
    """In the order a person would count them, without the `NAME_files` folders of their parts."""
    if not given.is_dir():
        return [given]
    found = [
        path
        for path in given.rglob("*")
        if path.suffix.lower() in _SUFFIXES and path.is_file()
        if not any(re.search(r"^\.|_files$", part) for part in path.relative_to(given).parts)
    ]
    if not found:
        raise PlauditError(f"{given} holds no saved page. Save them as .html or .mhtml files.")
    return sorted(found, key=lambda path: re.sub("[0-9]+", lambda n: n[0].zfill(12), str(path)))


def read_saved(
    paths: list[Path], profile: Profile | None, note: Callable[[str], None]
) -> Iterator[dict[bytes, Review]]:
    """Each page's reviews. With no profile, schema.org is tried and then each shipped one."""
    profiles = [profile] if profile else [Profile(), *map(load_profile, shipped_names())]
    for path in paths:
        response = _response(path)
        for page in (Page(response, candidate) for candidate in profiles):
            if reviews := page.reviews():
                break
        if page.schema.fault:
            note(f"In {path}, {page.schema.fault}.")
        if reviews:
            yield reviews
        else:
            wall = wall_on(page)
            note(f"{path} is a {wall} page. Save it again." if wall else f"No reviews in {path}.")


def _response(path: Path) -> HtmlResponse:
    is_archive = path.suffix.lower() in _ARCHIVES
    if path.stat().st_size > (limit := _ARCHIVE_BYTES if is_archive else PAGE_BYTES):
        raise PlauditError(
            f"{path} is larger than the limit of {limit // 10**6} MB. Save it as HTML only."
        )
    body, headers = path.read_bytes(), {}
    if is_archive:
        parts = email.message_from_bytes(body).walk()
        if part := next((part for part in parts if part.get_content_type() == "text/html"), None):
            body, headers = part.get_payload(decode=True), {"Content-Type": part["Content-Type"]}  # type: ignore[assignment]
    return HtmlResponse(path.resolve().as_uri(), body=body, headers=headers)
