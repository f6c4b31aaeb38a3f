"""`predict` and `report`, run in this process or on a cluster."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from plaudit.extras import require
from plaudit.io.reading import ReviewSource, open_aloud, texts_as_table
from plaudit.models.loading import ModelSource, load
from plaudit.models.prediction import predict_batches

if TYPE_CHECKING:
    from plaudit.reporting.building import Watcher
    from plaudit.reporting.result import Report
    from plaudit.reporting.scope import Day, Scope


def predict(
    reviews: Any,
    *,
    model: ModelSource = "fast",
    explain: bool = False,
    cluster: str | None = None,
    **read_options: Any,
) -> pl.DataFrame:
    """The reviews as they were given, then `language`, `sentiment` and `p_positive`.

    `reviews` is a string or a list of them, a Polars, pandas or Arrow table or column, or the
    `Path` of a file. With `explain`, a last column, `evidence`, names the words that counted most.
    `cluster` is `local`, `auto` or the address of a Ray cluster to do the work.
    """
    source = open_aloud(texts_as_table(reviews), read_options, words_only=True)
    return pl.concat(run_predict(source, model, explain, cluster), rechunk=False)


def report(
    reviews: Any,
    *,
    model: ModelSource = "fast",
    by: str | None = None,
    only: str | None = None,
    since: Day = None,
    until: Day = None,
    topics: str | Path | None = None,
    report_language: str | None = None,
    cluster: str | None = None,
    **read_options: Any,
) -> Report:
    """Say how customers feel, what they praise, what they complain about and what that costs.

    `reviews` is anything that `read` takes, or a list of texts. `by` names the column to compare
    by (the product, by default), and `only` keeps one of its values. `since` and `until` are
    dates, months or years, both included. `topics` is a file that names, merges and hides topics.
    The report's own words are in `report_language` (`en`, `zh` or `ja`), or else in the language
    of most reviews. `cluster` is as for `predict`.
    """
    from plaudit.reporting.scope import Scope  # `predict` does not wait for reporting to load.

    scope = Scope.parse(by, since, until, only)
    is_files = isinstance(reviews, str) or _lists_files(reviews)
    source = open_aloud(reviews if is_files else texts_as_table(reviews), read_options)
    return run_report(source, model, scope, topics, report_language, cluster)


def _lists_files(reviews: Any) -> bool:
    """A list of strings holds texts, unless it starts with the name of a file."""
    first = reviews[0] if isinstance(reviews, list | tuple) and reviews else None
    # Unlike `Path.is_file`, this does not raise on a text too long to be a name.
    return isinstance(first, str) and os.path.isfile(first)  # noqa: PTH113


def run_predict(
    source: ReviewSource,
    model: ModelSource,
    explain: bool,
    cluster: str | None,
    watch: Watcher = lambda batches, _: batches,
) -> Iterator[pl.DataFrame]:
    if cluster is None:
        return predict_batches(watch(source.batches(), "Scoring"), load(model), explain=explain)
    require("cluster", "ray", "pandas")
    from plaudit.cluster.jobs import predict_on

    return predict_on(cluster, source, model, explain, watch)


def run_report(
    source: ReviewSource,
    model: ModelSource,
    scope: Scope,
    topics: str | Path | None,
    language: str | None,
    cluster: str | None,
    watch: Watcher = lambda batches, _: batches,
) -> Report:
    from plaudit.reporting.building import build_report

    if cluster is None:
        return build_report(source, load(model), scope, topics, language, watch)
    require("cluster", "ray", "pandas")
    from plaudit.cluster.jobs import report_on

    return report_on(cluster, source, model, scope, topics, language, watch)
