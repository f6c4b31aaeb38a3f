"""Links between the pages, and the files that the pages name."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, parse


def links(page):
    inline = (child for token in parse(page) for child in token.children or ())
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in inline)
    return [link for link in map(urlsplit, filter(None, addresses)) if not link.scheme]


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    tokens = parse(page)
    headings = (tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open")
    words = ("".join(child.content for child in heading.children) for heading in headings)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in words}


def target(page, link):
    return ((ROOT / page).parent / unquote(link.path)).resolve() if link.path else ROOT / page


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    broken = [
        link.geturl()
        for link in links(page)
        if not target(page, link).exists()
        or (link.fragment and unquote(link.fragment) not in anchors(target(page, link)))
    ]
    assert not broken


@pytest.mark.parametrize("page", PAGES)
def test_modules_that_a_page_runs_exist(page):
    named = re.findall(
        r"python -m ((?:benchmarks|training)[\w.]*\w)", (ROOT / page).read_text("utf-8")
    )
    paths = [ROOT / name.replace(".", "/") for name in named]
    assert [p for p in paths if not (p.is_dir() or p.with_suffix(".py").is_file())] == []


def test_the_readme_leads_to_every_page_of_the_manual():
    linked = {target("README.md", link) for link in links("README.md")}
    assert set((ROOT / "docs").glob("*.md")) <= linked
