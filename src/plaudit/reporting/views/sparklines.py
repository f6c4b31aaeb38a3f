"""Each group's course over time, as a small line."""

from typing import NamedTuple

import numpy as np

from plaudit.reporting.findings import Group
from plaudit.reporting.views.narrative import Narrative
from plaudit.reporting.views.words import percent

FEWEST_POINTS = 3
# Each point pools the periods within this share of the whole span, or the line would be noise.
REACH = 0.08
# The least span of the scale, as a share of the widest, so that a steady line looks steady.
LEAST_SPAN = 0.25


class Sparkline(NamedTuple):
    label: str
    #: From the left and from the bottom, between 0 and 1.
    points: list[tuple[float, float]]


def draw_sparklines(story: Narrative, fewest_reviews: int) -> list[Sparkline | None]:
    """Each group's mean rating, or else its positive share, on one scale. Or no line at all."""
    findings, say = story.findings, story.words
    uses_stars = findings.impact_basis == "stars"
    places = {period.start: at for at, period in enumerate(findings.periods)}
    apart = np.subtract.outer(range(len(places)), range(len(places)))
    is_near = np.abs(apart) <= max(REACH * len(places), 1)

    def course_of(group: Group) -> dict[int, float]:
        sums = np.zeros((len(places), 2))
        for point in group.timeline:
            if not uses_stars:
                scored = point.positive + point.neutral + point.negative
                sums[places[point.start]] = point.positive, scored
            elif point.mean_stars is not None:
                sums[places[point.start]] = point.mean_stars * point.rated, point.rated
        totals, counts = (is_near @ sums).T
        drawn = np.flatnonzero((counts >= fewest_reviews) & (sums[:, 1] > 0))
        return {int(at): totals[at] / counts[at] for at in drawn}

    courses = [course_of(group) for group in findings.groups]
    levels = [y for course in courses if len(course) >= FEWEST_POINTS for y in course.values()]
    if not levels:
        return []
    low = min(levels)
    span = max(max(levels) - low, LEAST_SPAN * (4 if uses_stars else 1))

    def draw(course: dict[int, float]) -> Sparkline:
        ends = course[min(course)], course[max(course)]
        change = " → ".join(f"{end:.1f}" if uses_stars else percent(end) for end in ends)
        label = say("label.mean_stars" if uses_stars else "label.positive")
        points = [(x / (len(places) - 1), (y - low) / span) for x, y in course.items()]
        return Sparkline(f"{label} {change}", points)

    return [draw(course) if len(course) >= FEWEST_POINTS else None for course in courses]
