"""From the merged summary to findings."""

from collections import Counter, defaultdict
from dataclasses import fields

import polars as pl

from plaudit.reporting.findings import (
    FEWEST_FOR_CONCLUSIONS,
    FEWEST_VOICES,
    Agreement,
    Coverage,
    Findings,
    Period,
    Review,
    Topic,
    Trend,
    recent,
)
from plaudit.reporting.impact import estimate_impacts, shared_complaints
from plaudit.reporting.significance import find_shift
from plaudit.reporting.summary import Summary
from plaudit.reporting.survey import Plan
from plaudit.reporting.tallies import Tallies, latest_change, list_groups, list_periods, mix_shifts
from plaudit.reporting.voices import Verdicts, Voices

MOST_HIGHLIGHTS = 3
# Where a report draws conclusions, a highlight needs so many reviews, and such a share of them.
FEWEST_FOR_HIGHLIGHT, HIGHLIGHT_SHARE = 4, 0.005
FEWEST_FOR_INTERVAL = 5
# A complaint that so often comes with a dearer one, as "leaks" does with "lid", is the same one.
SAME_COMPLAINT = 0.75


def analyse(summary: Summary, plan: Plan, name: str) -> Findings:
    verdicts = _ranked_verdicts(summary)
    names = {topic: plan.topics[topic] for topic in verdicts}
    by_period = Tallies.split(summary, "period", names)
    by_group = Tallies.split(summary, "compared", names)
    overall = by_period.pooled(list(by_period.totals))
    periods = list_periods(by_period, plan)
    groups = list_groups(summary, by_group, plan, overall)
    topics = _topics(summary, plan, verdicts, recent(periods), overall.searched)

    starts, named = list(plan.periods.starts), list(overall.complaints)
    versions = [group.name for group in groups if plan.groups_are_versions]
    changes = [
        latest_change(by_group, "version", range(len(versions)), versions, named),
        latest_change(by_period, "period", starts, starts, named, 1 + _ends_early(plan)),
    ]
    fewest = _fewest_for_highlight(overall.searched)
    fix_first = _fix_first(topics, summary, plan, fewest)
    ratings = _counts(summary, "rating")
    return Findings(
        name=name,
        reviews=overall.reviews,
        sentiment={side: getattr(overall, side) for side in ("positive", "neutral", "negative")},
        overall=overall,
        stars={stars: ratings.get(stars, 0) for stars in range(1, 6)},
        dates=plan.dates,
        fix_first=fix_first,
        loved=_loved(topics, fix_first, fewest),
        impact_basis="stars" if plan.uses_stars else "sentiment",
        topics=topics,
        period_unit=plan.periods.unit,
        periods=periods,
        by=plan.scope.by,
        groups=groups,
        groups_are_versions=plan.groups_are_versions,
        mix_shifts=bool(groups) and not versions and mix_shifts(summary, recent(periods)),
        changes=[change for change in changes if change],
        agreement=_agreement(summary),
        coverage=_coverage(summary, plan),
    )


def _ends_early(plan: Plan) -> bool:
    """Whether the reviews stop in the first half of the last period, which then says little."""
    if not plan.periods.starts or plan.dates is None:
        return False
    before_last, last = plan.periods.starts[-2:]
    return 2 * ((plan.dates[1] - last).days + 1) < (last - before_last).days


def _ranked_verdicts(summary: Summary) -> Verdicts:
    """Reviews by verdict, the topics that are judged most coming first."""
    verdicts: Verdicts = defaultdict(Counter)
    for topic, verdict, n in summary.mentions.group_by("topic", "verdict").agg(pl.sum("n")).rows():
        verdicts[topic][verdict] = n
    ranked = sorted(verdicts, key=lambda t: (-verdicts[t][1] - verdicts[t][-1], -verdicts[t][0], t))
    return {topic: verdicts[topic] for topic in ranked}


def _topics(
    summary: Summary, plan: Plan, verdicts: Verdicts, periods: list[Period], searched: int
) -> list[Topic]:
    voices = Voices(summary.evidence, verdicts)
    fitted = int(summary.cross_products[:, 0, 0].sum())
    impacts = estimate_impacts(summary.cross_products)
    # Ratings with no words are part of the mean, and nothing is known that would raise them.
    rated = _total(summary, pl.col("rating").is_not_null() & ~pl.col("copy"))
    dilution = fitted / max(rated, 1) if plan.uses_stars else 1
    can_estimate = fitted >= FEWEST_FOR_CONCLUSIONS
    can_trend = searched >= FEWEST_FOR_CONCLUSIONS
    topics = []
    for topic, counts in verdicts.items():
        name = plan.topics[topic]
        estimate, margin = (dilution * float(values[topic]) for values in impacts)
        interval = (round(estimate - margin, 4), round(estimate + margin, 4))
        praise, complaints = voices.side(topic, 1, counts), voices.side(topic, -1, counts)
        sides = [praise, complaints] if counts[1] > counts[-1] else [complaints, praise]
        topics.append(
            Topic(
                name=name,
                terms=voices.terms(topic),
                mentions=counts.total(),
                positive=counts[1],
                neutral=counts[0],
                negative=counts[-1],
                star_impact=round(estimate, 4) + 0.0 if can_estimate else None,
                star_impact_interval=(
                    interval if can_estimate and counts[-1] >= FEWEST_FOR_INTERVAL else None
                ),
                trend=_trend(name, periods, len(verdicts)) if can_trend else None,
                quotes=[quote.text for side in sides for quote in side.quotes],
                praise=praise,
                complaints=complaints,
            )
        )
    return topics


def _trend(name: str, periods: list[Period], topics: int) -> Trend | None:
    complaints = [period.complaints.get(name, 0) for period in periods]
    shift = find_shift(complaints, [period.searched for period in periods], topics)
    if shift is None:
        return None
    since = next(period.start for period in periods[shift.since :] if period.searched)
    return Trend(shift.kind, since, shift.before.rate, shift.after.rate)


def _fewest_for_highlight(searched: int) -> float:
    if searched < FEWEST_FOR_CONCLUSIONS:
        return FEWEST_VOICES
    return max(FEWEST_FOR_HIGHLIGHT, HIGHLIGHT_SHARE * searched)


def _fix_first(topics: list[Topic], summary: Summary, plan: Plan, fewest: float) -> list[str]:
    """Complaints that surely cost stars, dearest first; then the commonest of the others."""
    ranked = sorted(
        (t for t in topics if t.costs_stars or t.negative >= max(fewest, t.positive / 2)),
        key=lambda topic: ((topic.star_impact or 0) * topic.costs_stars, topic.negative),
        reverse=True,
    )
    shared = shared_complaints(summary.cross_products)
    chosen: list[int] = []
    for topic in (plan.topics.index(topic.name) for topic in ranked):
        if (shared[topic, chosen] < SAME_COMPLAINT).all():
            chosen.append(topic)
    return [plan.topics[topic] for topic in chosen[:MOST_HIGHLIGHTS]]


def _loved(topics: list[Topic], fix_first: list[str], fewest: float) -> list[str]:
    """The largest topics lead both lists, so only the very best loved may be in both."""
    ranked = sorted(
        (topic for topic in topics if topic.positive >= max(fewest, 2 * topic.negative)),
        key=lambda topic: topic.negative - topic.positive,
    )
    names = [topic.name for topic in ranked if topic is ranked[0] or topic.name not in fix_first]
    return names[:MOST_HIGHLIGHTS]


def _agreement(summary: Summary) -> Agreement | None:
    agrees = _counts(summary, "agrees")
    if not agrees:
        return None
    examples = summary.evidence.disagreements.select(field.name for field in fields(Review))
    return Agreement(
        compared=sum(agrees.values()),
        agreed=agrees.get(True, 0),
        at_odds=_total(summary, pl.col("at_odds")),
        examples=[Review(*row) for row in examples.iter_rows()],
    )


def _coverage(summary: Summary, plan: Plan) -> Coverage:
    unscored, unknown = pl.col("sentiment").is_null(), pl.col("language").is_null()
    return Coverage(
        since=plan.scope.since,
        until=plan.scope.until,
        outside_dates=plan.rows_outside,
        no_text=_total(summary, unscored & unknown),
        other_language=_total(summary, unscored & ~unknown),
        copies=_total(summary, pl.col("copy")),
        languages=_counts(summary, "language"),
        groups_found=plan.groups_found,
        topic_sample=plan.sample_size,
        is_sampled=plan.is_sampled,
        listed=len(summary.evidence.listed),
        listable=_total(summary, ~(unscored & unknown) & ~pl.col("copy")),
    )


def _total(summary: Summary, rows: pl.Expr) -> int:
    return int(summary.reviews.filter(rows)["n"].sum())


def _counts(summary: Summary, column: str) -> dict:
    """Rows by the column's value, commonest first."""
    counts = summary.reviews.drop_nulls(column).group_by(column).agg(pl.sum("n"))
    return dict(counts.sort("n", column, descending=[True, False]).iter_rows())
