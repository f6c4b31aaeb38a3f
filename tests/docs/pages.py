"""The project's Markdown pages, parsed."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for folder in (".", "docs", "examples")
    for page in (ROOT / folder).glob("*.md")
)


def parse(page):
    return MarkdownIt("js-default").parse((ROOT / page).read_text("utf-8"))


def blocks(page):
    return [token for token in parse(page) if token.type == "fence"]
