"""Text out of HTML."""

import re
from collections.abc import Container

from lxml.etree import iterwalk
from lxml.html import HtmlElement
from parsel import Selector

from plaudit.collect.profile import Selectors

_UNSEEN = frozenset(("script", "style", "noscript", "template", "button", "svg"))
_BLOCKS = frozenset(
    ("br", "p", "div", "li", "tr", "dd", "dt", "blockquote", "h1", "h2", "h3", "h4")
)


def text_of(element: HtmlElement, ignored: Container[HtmlElement] = ()) -> str:
    """What a reader sees, a line a block. Inline tags add no space: Japanese has none."""
    pieces = []
    walk = iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if node.tag in _BLOCKS:
            pieces.append("\n")
        if event != "start":
            piece = None if node is element else node.tail
        elif node.tag in _UNSEEN or node in ignored:
            walk.skip_subtree()
            continue
        else:
            piece = node.text
        pieces.append(re.sub(r"[\r\n\t]", " ", piece or ""))
    lines = (re.sub(" +", " ", line).strip() for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))


def select(scope: Selector, selectors: Selectors) -> list[Selector]:
    """The matches of the first selector that has any."""
    return next(filter(None, map(scope.css, selectors)), [])


def texts_at(
    scope: Selector, selectors: Selectors, ignored: Container[HtmlElement] = ()
) -> list[str]:
    """The text of each match, or its value where the selector ends in `::attr(name)`."""
    found = (match.root for match in select(scope, selectors))
    texts = (node.strip() if isinstance(node, str) else text_of(node, ignored) for node in found)
    return list(filter(None, texts))


def first_at(scope: Selector, selectors: Selectors) -> str | None:
    return next((" ".join(text.split()) for text in texts_at(scope, selectors)), None)
