"""Findings as data frames."""

from collections.abc import Sequence
from dataclasses import asdict

import polars as pl

from plaudit.reporting.findings import Findings, Tally

_SPLIT = dict.fromkeys(["positive", "neutral", "negative"], pl.Int64)
_TALLY = {"reviews": pl.Int64, **_SPLIT, "mean_stars": pl.Float64}
_ORIGIN = {"stars": pl.Float64, "date": pl.Date}


def _table(rows: list[dict], **schema: pl.DataType | type[pl.DataType]) -> pl.DataFrame:
    return pl.DataFrame({name: [row[name] for row in rows] for name in schema}, schema)


def topic_table(findings: Findings) -> pl.DataFrame:
    rows = [
        vars(topic)
        | {
            "topic": topic.name,
            "impact_low": topic.star_impact_interval and topic.star_impact_interval[0],
            "impact_high": topic.star_impact_interval and topic.star_impact_interval[1],
            "trend": topic.trend and topic.trend.kind,
            "since": topic.trend and topic.trend.since,
            "said_against": topic.complaints.phrases,
            "said_for": topic.praise.phrases,
        }
        for topic in findings.topics
    ]
    return _table(
        rows,
        topic=pl.String,
        mentions=pl.Int64,
        **_SPLIT,
        **dict.fromkeys(["star_impact", "impact_low", "impact_high"], pl.Float64),
        trend=pl.String,
        since=pl.Date,
        **dict.fromkeys(["said_against", "said_for", "terms"], pl.List(pl.String)),
    )


def quote_table(findings: Findings) -> pl.DataFrame:
    rows = [
        vars(quote) | {"topic": topic.name, "sentiment": sentiment}
        for topic in findings.topics
        for sentiment, side in (("negative", topic.complaints), ("positive", topic.praise))
        for quote in side.quotes
    ]
    strings = dict.fromkeys(["topic", "sentiment", "text"], pl.String)
    return _table(rows, **strings, **_ORIGIN, group=pl.String)


def period_table(findings: Findings) -> pl.DataFrame:
    return _tally_table(findings, findings.periods, start=pl.Date)


def group_table(findings: Findings) -> pl.DataFrame:
    return _tally_table(findings, findings.groups, name=pl.String).rename({"name": "group"})


def timeline_table(findings: Findings) -> pl.DataFrame:
    rows = [
        vars(point) | {"group": group.name} for group in findings.groups for point in group.timeline
    ]
    return _table(rows, group=pl.String, start=pl.Date, **_TALLY)


def _tally_table(
    findings: Findings, tallies: Sequence[Tally], **key: type[pl.DataType]
) -> pl.DataFrame:
    """`complaints` has a field for each topic: the share of the row's reviews that complain."""
    names = [topic.name for topic in findings.topics if topic.negative]
    table = _table([vars(tally) for tally in tallies], **key, **_TALLY)
    if not names:
        return table
    shares = [
        [tally.complaints.get(name, 0) / (tally.searched or 1) for tally in tallies]
        for name in names
    ]
    complaints = pl.DataFrame(shares, dict.fromkeys(names, pl.Float64), orient="col")
    return table.with_columns(complaints.to_struct("complaints"))


def disagreement_table(findings: Findings) -> pl.DataFrame:
    rows = [asdict(review) for review in findings.agreement.examples] if findings.agreement else []
    strings = dict.fromkeys(["sentiment", "title", "text"], pl.String)
    return _table(rows, **strings, **_ORIGIN, product=pl.String)
