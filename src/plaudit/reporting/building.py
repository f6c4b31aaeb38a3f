"""Reviews in, a report out: survey every batch, plan, summarise every batch, merge, analyse."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from plaudit.io.reading import Batch, ReviewSource, open_aloud, texts_as_table
from plaudit.models.contract import Model
from plaudit.models.loading import ModelSource, load
from plaudit.reporting.analysis import analyse
from plaudit.reporting.result import Report
from plaudit.reporting.scope import Day, Scope
from plaudit.reporting.summary import Summary, merge, summarise
from plaudit.reporting.survey import Plan, make_plan, merge_surveys, survey
from plaudit.reporting.views.words import LANGUAGES, known_language

#: Sees the batches of one pass, with a word for what the pass does, and hands them on.
Watcher = Callable[[Iterable[Batch], str], Iterable[Batch]]


def report(
    reviews: Any,
    *,
    model: ModelSource = "fast",
    by: str | None = None,
    since: Day = None,
    until: Day = None,
    topics: str | Path | None = None,
    report_language: str | None = None,
    **read_options: Any,
) -> Report:
    """Say how customers feel, what they praise, what they complain about and what that costs.

    `reviews` is anything that `read` takes, or a list of texts. `by` names the column to compare
    by (the product, by default). `since` and `until` are dates, months or years, both included.
    `topics` is a file that names, merges and hides topics. The report's own words are in
    `report_language` (`en`, `zh` or `ja`), or else in the language of most reviews.
    """
    scope = Scope.parse(by, since, until)
    is_files = isinstance(reviews, str) or _lists_files(reviews)
    source = open_aloud(reviews if is_files else texts_as_table(reviews), read_options)
    return build_report(source, load(model), scope, topics, report_language)


def _lists_files(reviews: Any) -> bool:
    """A list of strings holds texts, unless it starts with the name of a file."""
    first = reviews[0] if isinstance(reviews, list | tuple) and reviews else None
    # Unlike `Path.is_file`, this does not raise on a text too long to be a name.
    return isinstance(first, str) and os.path.isfile(first)  # noqa: PTH113


def build_report(
    source: ReviewSource,
    model: Model,
    scope: Scope,
    topics_file: str | Path | None = None,
    language: str | None = None,
    watch: Watcher = lambda batches, _: batches,
) -> Report:
    language = language and known_language(language)
    first_pass = _numbered(watch(source.batches(), "Finding topics"), scope)
    plan = make_plan(merge_surveys(map(survey, first_pass)), scope, topics_file)
    second_pass = _numbered(watch(source.batches(), "Reading reviews"), scope)
    summary = merge(summarise(rows, plan, model) for rows in second_pass)
    return conclude(summary, plan, source, language)


def conclude(summary: Summary, plan: Plan, source: ReviewSource, language: str | None) -> Report:
    findings = analyse(summary, plan, source.name)
    commonest = (code for code in findings.coverage.languages if code in LANGUAGES)
    language = known_language(language or next(commonest, "en"))
    return Report(findings, language, summary.evidence.listed, plan.topics, source.paths)


def _numbered(batches: Iterable[Batch], scope: Scope) -> Iterator[pl.DataFrame]:
    first_row = 0
    for batch in batches:
        yield scope.rows(batch, first_row)
        first_row += len(batch.reviews)
