"""Web addresses: which site one is on, and when two are the same page."""

import re
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from plaudit.collect.clues import clue

_LONGEST = 2_000
_PORTS = {"http": 80, "https": 443}


def resolve(base: str, reference: str) -> str | None:
    """The address as it would be requested, or None unless it is plain HTTP or HTTPS."""
    try:
        parts = urlsplit(safe_url_string(urljoin(base, reference.strip())))
        if parts.scheme not in _PORTS or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    # Parsers disagree on which host an address with a user name or a backslash means.
    if not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc, re.ASCII):
        return None
    pairs = parts.query.split("&")
    kept = (pair for pair in pairs if not clue("tracking_parameters").fullmatch(pair.split("=")[0]))
    url = parts._replace(path=parts.path or "/", query="&".join(kept), fragment="").geturl()
    return url if len(url) <= _LONGEST else None


def site_of(url: str) -> str:
    """The host and any unusual port. `www.` and a move to HTTPS make no other site."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    return host if parts.port in (None, _PORTS[parts.scheme]) else f"{host}:{parts.port}"


def identity(url: str) -> str:
    return canonicalize_url(url)


def has_step(url: str, *lists: str) -> bool:
    """Whether a whole step of the path or query, such as `login` in `/login.php`, is listed."""
    parts = urlsplit(url)
    steps = re.split(r"[/&=]", unquote(f"{parts.path}/{parts.query}").lower())
    return any(clue(*lists).fullmatch(step.split(".")[0]) for step in steps)


def folder_of(url: str) -> str:
    """Where the pages below this one lie: `/tea/` for `/tea`, `/tea.html` or `/tea/index.php`."""
    return re.sub(r"(?:/index)?\.\w+$|/$", "", urlsplit(url).path) + "/"
