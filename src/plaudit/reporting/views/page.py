"""The report as one HTML file that needs nothing else."""

import html
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from math import ceil, floor, log10

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from plaudit.io.escaping import plain
from plaudit.reporting.findings import Findings, Period, Tally, Topic, recent
from plaudit.reporting.views.narrative import Narrative
from plaudit.reporting.views.sparklines import draw_sparklines
from plaudit.reporting.views.words import percent

TOPICS_UNFOLDED = 14
TOPICS_COMPARED = 7
TOPICS_CHARTED = 6
FEWEST_TO_CHART = 10
FEWEST_FOR_SOLID_COLUMN = 10
MOST_TICKS = 4


def render_page(story: Narrative, listed: pl.DataFrame, topics: Sequence[str]) -> str:
    """`topics` names the numbers in the listed reviews' marks."""
    findings = story.findings
    compared = _by_complaints(findings)[:TOPICS_COMPARED]
    chartable = [t for t in _by_complaints(findings) if t.trend or t.negative >= FEWEST_TO_CHART]
    script = asset("reviews.js")
    return (
        environment()
        .get_template("page.html")
        .render(
            findings=findings,
            story=story,
            say=story.words,
            style=Markup(asset("page.css") + asset("charts.css")),
            script=Markup(script),
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            reviews=Markup(_reviews_json(listed, findings.by is not None)),
            topic_names=list(topics),
            compared=compared,
            hottest=max((_highest_share(findings.groups, topic) for topic in compared), default=0),
            charted=sorted(chartable, key=_trend_order)[:TOPICS_CHARTED],
            sparklines=draw_sparklines(story, FEWEST_FOR_SOLID_COLUMN),
            recent=recent(findings.periods),
            unfolded=TOPICS_UNFOLDED,
            solid=FEWEST_FOR_SOLID_COLUMN,
        )
    )


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("plaudit.reporting.views", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        optimized=False,  # A page is rendered once, so folding constants only costs time.
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    templates.filters.update(
        percent=percent, count="{:,}".format, of=_ratio, size=_size, tidy=_tidy
    )
    templates.globals.update(
        axis_top=_axis_top, highest_share=_highest_share, tick_places=_tick_places
    )
    return templates


def asset(name: str) -> str:
    return (files("plaudit.reporting.views") / "assets" / name).read_text(encoding="utf-8")


def _reviews_json(listed: pl.DataFrame, has_own_groups: bool) -> str:
    """Newest first. With no `<` in it, no review can end the element that holds it."""
    rows = listed.sort("date", descending=True, nulls_last=True, maintain_order=True)
    rows = rows.drop("key", "bytes", *([] if has_own_groups else ["product"]))
    return rows.write_json().replace("<", "\\u003c")


def _by_complaints(findings: Findings) -> list[Topic]:
    return sorted(
        (topic for topic in findings.topics if topic.negative > 1),
        key=lambda topic: (topic.name not in findings.fix_first, -topic.negative),
    )


def _trend_order(topic: Topic) -> tuple[bool, bool]:
    return not topic.is_growing, topic.trend is None


def _highest_share(tallies: Sequence[Tally], topic: Topic) -> float:
    """What a scale must reach. One complaint in two reviews must not flatten all the others."""
    solid = [tally for tally in tallies if tally.searched >= FEWEST_FOR_SOLID_COLUMN] or tallies
    return max((_ratio(t.complaints.get(topic.name, 0), t.searched) for t in solid), default=0)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _size(share: float) -> str:
    return f"{100 * min(max(share, 0), 1):.4g}%"


def _axis_top(highest: float) -> float:
    """The round number at which an axis that reaches `highest` ends."""
    step = 10.0 ** floor(log10(highest)) if highest else 1
    return max(ceil(highest / step), 1) * step


def _tick_places(periods: Sequence[Period]) -> list[int]:
    """The periods to label, short of the edge: years' beginnings where there are a few."""
    places = [at for at in range(len(periods)) if 6 * (len(periods) - at) > len(periods)]
    years = [at for at in places if periods[at].start.timetuple().tm_yday == 1]
    places = years if len(years) > 1 else places
    return places[:: ceil(len(places) / MOST_TICKS)]


def _tidy(text: str) -> str:
    """Show the line breaks and entities of scraped text as their writer saw them."""
    text = re.sub(r"(?i)<br ?/?>", "\n", text)
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
