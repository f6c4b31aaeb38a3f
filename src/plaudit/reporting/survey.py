"""The first pass: what must be known of the whole input before a batch can be summarised."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from plaudit.errors import PlauditError
from plaudit.reporting.folding import detached, fold
from plaudit.reporting.masking import mask_contacts
from plaudit.reporting.periods import Periods
from plaudit.reporting.scope import Scope
from plaudit.topics.catalogue import TopicCatalogue, discover_topics
from plaudit.topics.sampling import is_full, sample_reviews

MOST_TOPICS = 60
MOST_GROUPS = 30
# Strangers often write the same few words ("too many ads"), but not the same sentence.
SHORTEST_COPY_BYTES = 30
# Past this many distinct texts or groups, the rarest are forgotten.
MOST_REMEMBERED = 1_000_000

_VERSION_HEADER = re.compile("version|release|build|版本|バージョン", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    days: pl.DataFrame
    groups: pl.DataFrame
    texts: pl.DataFrame
    sample: pl.DataFrame
    rows_outside: int


@dataclass(frozen=True)
class Plan:
    """What every batch is summarised against."""

    scope: Scope
    catalogue: TopicCatalogue
    topics: tuple[str, ...]
    #: The commonest in the sample.
    language: str | None
    periods: Periods
    groups: tuple[str, ...]
    groups_are_versions: bool
    #: The hash of each repeated text, and the first row that holds it.
    repeated: pl.DataFrame
    #: False where too few reviews have stars, and predicted sentiment stands in for them.
    uses_stars: bool
    dates: tuple[date, date] | None
    groups_found: int
    sample_size: int
    is_sampled: bool
    rows_outside: int


def text_hash() -> pl.Expr:
    """Equal for copies of one text, and null for texts too short to be taken for copies."""
    text = pl.col("text").str.strip_chars()
    return pl.when(text.str.len_bytes() >= SHORTEST_COPY_BYTES).then(text.hash()).alias("hash")


def survey(rows: pl.DataFrame) -> Survey:
    """Survey one batch, as `Scope.rows` gives it."""
    inside = rows.filter("inside").with_columns(n=pl.lit(1, pl.Int64))
    written = pl.col("text").is_not_null()
    return Survey(
        days=inside.group_by("date").agg(
            pl.sum("n"),
            written=written.sum().cast(pl.Int64),
            rated=(written & pl.col("stars").is_not_null()).sum().cast(pl.Int64),
        ),
        groups=detached(inside.drop_nulls("group").group_by("group").agg(pl.sum("n"))),
        texts=inside.select(text_hash(), "n", first_row="row").drop_nulls(),
        sample=detached(sample_reviews([inside])),
        rows_outside=len(rows) - len(inside),
    )


def merge_surveys(surveys: Iterable[Survey]) -> Survey:
    return fold(surveys, _merge)


def _merge(surveys: list[Survey]) -> Survey:
    texts = pl.concat(part.texts for part in surveys)
    groups = pl.concat(part.groups for part in surveys)
    samples = [part.sample for part in surveys]
    return Survey(
        days=pl.concat(part.days for part in surveys).group_by("date").sum(),
        groups=_commonest(groups.group_by("group").sum(), "group"),
        texts=_commonest(texts.group_by("hash").agg(pl.sum("n"), pl.min("first_row")), "hash"),
        sample=samples[0] if len(samples) == 1 else detached(sample_reviews(samples)),
        rows_outside=sum(part.rows_outside for part in surveys),
    )


def _commonest(counts: pl.DataFrame, key: str) -> pl.DataFrame:
    if len(counts) <= MOST_REMEMBERED:
        return counts
    return counts.top_k(MOST_REMEMBERED, by=["n", key])


def make_plan(whole: Survey, scope: Scope, topics_file: str | Path | None = None) -> Plan:
    if whole.days.is_empty():
        raise PlauditError(_why_empty(whole, scope))
    sample = whole.sample.with_columns(mask_contacts(whole.sample["text"]))
    catalogue = discover_topics(sample, topics_file=Path(topics_file) if topics_file else None)
    versions = scope.by is not None and _are_versions(whole.groups["group"], scope.by)
    dates = whole.days["date"].drop_nulls().sort()
    return Plan(
        scope=scope,
        catalogue=catalogue,
        topics=catalogue.names[:MOST_TOPICS],
        language=next(iter(sample["language"].drop_nulls().mode().sort()), None),
        periods=Periods.covering(whole.days),
        groups=_latest_versions(whole.groups) if versions else _largest_groups(whole.groups),
        groups_are_versions=versions,
        repeated=whole.texts.filter(pl.col("n") > 1).drop("n"),
        uses_stars=whole.days.select(2 * pl.sum("rated") > pl.sum("written")).item(),
        dates=(dates[0], dates[-1]) if len(dates) else None,
        groups_found=len(whole.groups),
        sample_size=len(sample),
        is_sampled=is_full(whole.sample),
        rows_outside=whole.rows_outside,
    )


def _why_empty(whole: Survey, scope: Scope) -> str:
    if whole.rows_outside:
        return (
            "No review is dated within --since and --until. Widen them, or name the dates "
            "with --date-column."
        )
    if scope.only is not None:
        return (
            f"No review has {scope.only!r} as its {scope.by or 'product'}. Give --only a whole "
            "name from that column, or name another column with --by."
        )
    return "There are no reviews to report on. Check that the file has rows."


def _are_versions(names: pl.Series, header: str) -> bool:
    # A column of "4.5" and "19.99" holds versions only if its header says so.
    pattern = r"\d" if _VERSION_HEADER.search(header) else r"(?i)^(?:v\d+|\d+\.\d+)\.\d"
    return 2 * names.str.contains(pattern).sum() > len(names)


def _largest_groups(groups: pl.DataFrame) -> tuple[str, ...]:
    return tuple(groups.sort("n", "group", descending=[True, False])["group"].head(MOST_GROUPS))


def _latest_versions(groups: pl.DataFrame) -> tuple[str, ...]:
    """Oldest first. Where they cannot all be shown, little-used builds give way."""
    groups = groups.filter(pl.col("group").str.contains(r"\d"))
    if len(groups) > MOST_GROUPS:
        groups = groups.filter(pl.col("n") >= pl.col("n").median().clip(upper_bound=10))
    return tuple(sorted(groups["group"], key=_version_order)[-MOST_GROUPS:])


def _version_order(version: str) -> tuple[list[int], bool, str]:
    """2.9 comes before 2.10-beta, and that before 2.10."""
    release = re.search(r"\d{1,18}(?:\.\d{1,18})*", version)
    assert release
    is_final = not re.search("[a-zA-Z]", version[release.end() :])
    return [int(number) for number in release[0].split(".")], is_final, version
