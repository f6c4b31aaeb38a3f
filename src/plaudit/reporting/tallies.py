"""Counts by period and by group, and the differences between them that are more than chance."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import polars as pl

from plaudit.reporting.findings import Change, Group, Move, Period, Point, Tally
from plaudit.reporting.impact import HUNDREDTHS
from plaudit.reporting.masking import shown_names
from plaudit.reporting.significance import Share, direction
from plaudit.reporting.summary import Summary
from plaudit.reporting.survey import Plan

FEWEST_TO_COMPARE = 20
SLICES_IN_BASELINE = 3
# Overall sentiment matters at a smaller ratio than one topic does.
SMALLEST_OVERALL_RATIO = 1.1
FEWEST_FOR_MIX = 100
# The share of a period's reviews that would have to change group to match the usual mix.
LARGE_MIX_SHIFT = 0.3


@dataclass(frozen=True)
class Tallies:
    """A summary's counts split by one column: `period`, or `compared` (the group's position)."""

    totals: dict[Any, Counter[str]]
    complaints: dict[Any, Counter[str]]

    @classmethod
    def split(cls, summary: Summary, column: str, topics: dict[int, str]) -> "Tallies":
        rows = _totals(summary, column)
        totals = {row.pop(column): Counter(row) for row in rows.iter_rows(named=True)}
        complaints: dict[Any, Counter[str]] = {value: Counter() for value in totals}
        cells = summary.mentions.filter(verdict=-1).group_by(column, "topic").agg(pl.sum("n"))
        for value, topic, count in cells.sort("topic").iter_rows():
            if topic in topics:
                complaints[value][topics[topic]] = count
        return cls(totals, complaints)

    def pooled(self, values: Sequence[Any]) -> Tally:
        totals, complaints = (
            sum((counts[value] for value in values if value in counts), Counter[str]())
            for counts in (self.totals, self.complaints)
        )
        counts = ("reviews", "positive", "neutral", "negative", "rated", "searched")
        return Tally(
            **{name: totals[name] for name in counts},
            mean_stars=_mean_stars(totals),
            complaints=dict(sorted(complaints.items())),
        )


def _totals(summary: Summary, *columns: str) -> pl.DataFrame:
    n, sentiment = pl.col("n"), pl.col("sentiment")
    return summary.reviews.group_by(columns).agg(
        pl.sum("hundredths"),
        reviews=n.sum(),
        rated=n.filter(pl.col("rating").is_not_null()).sum(),
        searched=n.filter(sentiment.is_not_null() & ~pl.col("copy")).sum(),
        **{side: n.filter(sentiment == side).sum() for side in ("positive", "neutral", "negative")},
    )


def _mean_stars(totals: Mapping[str, int]) -> float | None:
    rated = totals["rated"]
    return round(totals["hundredths"] / HUNDREDTHS / rated, 3) if rated else None


def list_periods(tallies: Tallies, plan: Plan) -> list[Period]:
    return [Period(**vars(tallies.pooled([start])), start=start) for start in plan.periods.starts]


def list_groups(summary: Summary, tallies: Tallies, plan: Plan, overall: Tally) -> list[Group]:
    if plan.groups_found < 2 and (plan.scope.by is None or plan.scope.only is not None):
        return []
    timelines, comparisons = _timelines(summary), len(plan.groups) * len(overall.complaints)
    groups = []
    for position, name in enumerate(shown_names(pl.Series(plan.groups, dtype=pl.String))):
        tally = tallies.pooled([position])
        stands_out = [
            topic
            for topic, hits in tally.complaints.items()
            if _exceeds_the_rest(
                Share(hits, tally.searched),
                Share(overall.complaints[topic], overall.searched),
                comparisons,
            )
        ]
        own, whole = (Share(counts.negative, counts.scored) for counts in (tally, overall))
        groups.append(
            Group(
                **vars(tally),
                name=name,
                is_behind=_exceeds_the_rest(own, whole, len(plan.groups)),
                stands_out=stands_out,
                timeline=timelines[position],
            )
        )
    return groups


def _exceeds_the_rest(part: Share, whole: Share, comparisons: int) -> bool:
    return direction(Share(whole.hits - part.hits, whole.total - part.total), part, comparisons) > 0


def _timelines(summary: Summary) -> dict[int, list[Point]]:
    timelines, names = defaultdict(list), [field.name for field in fields(Point)]
    for cell in _totals(summary, "compared", "period").drop_nulls().sort("period").to_dicts():
        cell |= {"start": cell["period"], "mean_stars": _mean_stars(cell)}
        timelines[cell["compared"]].append(Point(*[cell[name] for name in names]))
    return timelines


def mix_shifts(summary: Summary, periods: list[Period]) -> bool:
    """Whether some period's reviews come from quite other groups than reviews usually do."""
    starts = [period.start for period in periods if period.reviews >= FEWEST_FOR_MIX]
    n = pl.col("n")
    excess = n / n.sum().over("period") - n.sum().over("compared") / n.sum()
    cells = summary.reviews.filter(
        pl.col("period").is_in(pl.Series(starts, dtype=pl.Date).implode())
    )
    cells = cells.group_by("period", "compared").agg(n.sum()).with_columns(excess=excess.clip(0))
    return (cells.group_by("period").agg(pl.sum("excess"))["excess"] > LARGE_MIX_SHIFT).any()


def latest_change(
    tallies: Tallies,
    of: str,
    values: Sequence[Any],
    names: list[Any],
    topics: list[str],
    latest: int = 1,
) -> Change | None:
    """Compare the `latest` few `values` with those before, widening a side until it has enough."""

    def reach_back(end: int, slices: int) -> int | None:
        for start in range(max(end - slices, 0), -1, -1):
            if tallies.pooled(values[start:end]).searched >= FEWEST_TO_COMPARE:
                return start
        return None

    middle = reach_back(len(values), latest)
    first = None if middle is None else reach_back(middle, SLICES_IN_BASELINE)
    if middle is None or first is None:
        return None
    before, after = tallies.pooled(values[first:middle]), tallies.pooled(values[middle:])
    moves = []
    for topic in topics:
        old, new = (Share(t.complaints.get(topic, 0), t.searched) for t in (before, after))
        if direction(old, new, len(topics) + 1):
            moves.append(Move(topic, old.rate, new.rate))
    moves.sort(key=lambda move: -abs(move.after - move.before))
    old, new = (Share(tally.negative, tally.scored) for tally in (before, after))
    if direction(old, new, len(topics) + 1, SMALLEST_OVERALL_RATIO):
        moves.insert(0, Move(None, old.rate, new.rate))
    return Change(of, names[first:middle], names[middle:], before, after, moves)
