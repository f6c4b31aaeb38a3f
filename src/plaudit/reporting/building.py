"""Reviews in, a report out: survey every batch, plan, summarise every batch, merge, analyse."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from plaudit.io.escaping import without_surrogates
from plaudit.io.reading import Batch, ReviewSource
from plaudit.models.contract import Model
from plaudit.reporting.analysis import analyse
from plaudit.reporting.result import Report
from plaudit.reporting.scope import Scope
from plaudit.reporting.summary import Summary, merge, summarise
from plaudit.reporting.survey import Plan, make_plan, merge_surveys, survey
from plaudit.reporting.views.words import REPORT_LANGUAGES, known_language

#: Sees the batches of one pass, or anything else with their `progress`, and a word for what the
#: pass does. It hands them on.
Watcher = Callable[[Iterable[Any], str], Iterable[Any]]


def build_report(
    source: ReviewSource,
    model: Model,
    scope: Scope,
    topics_file: str | Path | None = None,
    language: str | None = None,
    watch: Watcher = lambda batches, _: batches,
) -> Report:
    language = language and known_language(language)
    plan = plan_report(source, scope, topics_file, watch)
    second_pass = _numbered(watch(source.batches(), "Reading reviews"), scope)
    summary = merge(summarise(rows, plan, model) for rows in second_pass)
    return conclude(summary, plan, source, language)


def plan_report(
    source: ReviewSource, scope: Scope, topics_file: str | Path | None, watch: Watcher
) -> Plan:
    first_pass = _numbered(watch(source.batches(), "Finding topics"), scope)
    return make_plan(merge_surveys(map(survey, first_pass)), scope, topics_file)


def conclude(summary: Summary, plan: Plan, source: ReviewSource, language: str | None) -> Report:
    name = " · ".join(filter(None, [without_surrogates(source.name), plan.scope.only]))
    findings = analyse(summary, plan, name)
    commonest = (code for code in findings.coverage.languages if code in REPORT_LANGUAGES)
    language = known_language(language or next(commonest, "en"))
    return Report(findings, language, summary.evidence.listed, plan.topics, source.paths)


def _numbered(batches: Iterable[Batch], scope: Scope) -> Iterator[pl.DataFrame]:
    first_row = 0
    for batch in batches:
        yield scope.rows(batch, first_row)
        first_row += len(batch.reviews)
