"""The report in a screenful of text."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plaudit.io.escaping import plain
from plaudit.reporting.findings import FEWEST_VOICES, Topic
from plaudit.reporting.views.narrative import Highlights, Narrative
from plaudit.reporting.views.words import percent

TOPICS_SHOWN, DEAREST_SHOWN, GROUPS_SHOWN = 10, 6, 6
# Products with a review or two each are not worth comparing.
FEWEST_IN_A_GROUP = 5
BAR_CELLS = 12
_COLOURS = {"negative": "dark_orange3", "positive": "dodger_blue2"}


def render_summary(story: Narrative) -> Group:
    return Group(*_blocks(story))


def safe_text(words: str, style: str = "") -> Text:
    """Never read as markup, and on one line so that a quote cannot pose as a finding."""
    return Text(" ".join(plain(words).split()), style)


def _blocks(story: Narrative) -> Iterator[RenderableType]:
    findings = story.findings
    count = story.words("label.count", n=findings.reviews)
    yield safe_text(" · ".join(filter(None, [findings.name, count, story.dates()])), "dim")
    yield Text()
    yield safe_text(story.headline(), "bold")
    yield safe_text(story.words.paragraph([story.totals(), story.conclusions()]))
    for highlights in story.highlights():
        if highlights.items:
            yield Text()
            yield from _highlights(story, highlights)
    if findings.topics:
        yield Text()
        yield _topic_table(story, _worth_showing(findings.topics))
    if not findings.is_thin and any(g.reviews >= FEWEST_IN_A_GROUP for g in findings.groups):
        yield Text()
        yield _group_table(story)
        if laggard := story.laggard():
            yield safe_text(laggard)
    if footnote := story.footnote():
        yield Text()
        yield safe_text(footnote, "dim")


def _worth_showing(topics: list[Topic]) -> list[Topic]:
    """The dearest and the most judged, in their order."""
    costs = {topic.name: topic.star_impact or 0 for topic in topics if topic.costs_stars}
    dearest = sorted(costs, key=costs.__getitem__, reverse=True)[:DEAREST_SHOWN]
    shown = [*dearest, *(topic.name for topic in topics if topic.name not in dearest)]
    return [topic for topic in topics if topic.name in shown[:TOPICS_SHOWN]]


def _group_table(story: Narrative) -> Table:
    findings, say = story.findings, story.words
    is_rated = findings.overall.rated > 0
    table = Table(box=None, pad_edge=False)
    table.add_column(safe_text(story.group_label()), max_width=24, no_wrap=True)
    for label in ("reviews", *["stars"] * is_rated, "negative"):
        table.add_column(say(f"label.{label}"), justify="right")
    table.add_column(say("groups.main_complaint"), max_width=24, no_wrap=True)
    groups = findings.groups
    for group in groups[-GROUPS_SHOWN:] if findings.groups_are_versions else groups[:GROUPS_SHOWN]:
        stars = "–" if group.mean_stars is None else f"{group.mean_stars:.1f}"
        negative = percent(group.negative / group.scored) if group.scored else "–"
        voiced = {topic: n for topic, n in group.complaints.items() if n >= FEWEST_VOICES}
        complaint = max(voiced, key=voiced.__getitem__, default="–")
        cells = group.name, f"{group.reviews:,}", *[stars] * is_rated, negative, complaint
        table.add_row(*map(safe_text, cells))
    if len(table.rows) < findings.coverage.groups_found:
        table.add_row("…")
    return table


def _highlights(story: Narrative, highlights: Highlights) -> Iterator[RenderableType]:
    yield safe_text(highlights.heading, f"bold {_COLOURS[highlights.sentiment]}")
    for rank, item in enumerate(highlights.items, 1):
        alarm = safe_text(story.alarm(item), _COLOURS["negative"])
        yield Text.assemble(f"  {rank}. ", safe_text(item.name, "bold"), "  ", alarm)
        lines = [
            safe_text(story.words.format("{:q}", quote.text), "italic") for quote in item.quotes
        ]
        yield Padding(Group(safe_text(" · ".join(item.facts)), *lines), (0, 0, 0, 5), expand=False)


def _topic_table(story: Narrative, topics: list[Topic]) -> Table:
    say = story.words
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column(say("label.topic"), max_width=24, no_wrap=True)
    table.add_column(say("label.complaints"), justify="right", style=_COLOURS["negative"])
    table.add_column(say("label.praise"), style=_COLOURS["positive"])
    table.add_column(say("label.cost") if story.findings.has_costs else "")
    most = max(max(topic.negative, topic.positive, 1) for topic in topics)
    for topic in topics:
        against, favour = (
            "█" * round(BAR_CELLS * n / most) for n in (topic.negative, topic.positive)
        )
        table.add_row(
            safe_text(topic.name),
            safe_text(f"{topic.negative:,} {against}"),
            safe_text(f"{favour} {topic.positive:,}"),
            story.cost(topic).cost if topic.costs_stars else "",
        )
    return table
