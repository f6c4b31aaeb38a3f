"""`predict` and `report` on a cluster, from the steps that they take on one machine."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from plaudit.cluster.connection import connected
from plaudit.cluster.spreading import Workers
from plaudit.io.reading import Batch, ReviewSource
from plaudit.models.contract import Model
from plaudit.models.loading import ModelSource
from plaudit.models.prediction import predict_batches
from plaudit.reporting.building import Watcher, conclude, plan_report
from plaudit.reporting.folding import keep_heap_small
from plaudit.reporting.result import Report
from plaudit.reporting.scope import Scope
from plaudit.reporting.summary import Summary, merge, summarise
from plaudit.reporting.views.words import known_language


def predict_on(
    address: str, source: ReviewSource, model: ModelSource, explain: bool, watch: Watcher
) -> Iterator[pl.DataFrame]:
    def prepare(batch: Batch, _: int) -> Batch:
        return batch._replace(reviews=batch.reviews.select("text", "title"))

    def score(batch: Batch, model: Model) -> pl.DataFrame:
        return next(predict_batches([batch], model, explain=explain))

    workers = Workers(model)
    with connected(address):
        for piece in watch(workers.spread(source, prepare, score), "Scoring"):
            yield piece.content


def report_on(
    address: str,
    source: ReviewSource,
    model: ModelSource,
    scope: Scope,
    topics_file: str | Path | None,
    language: str | None,
    watch: Watcher,
) -> Report:
    """The first pass stays here: it takes little longer than the reading."""

    def summarised(rows: pl.DataFrame, model: Model) -> Summary:
        keep_heap_small()
        return summarise(rows, plan, model)

    language, workers = language and known_language(language), Workers(model)
    with connected(address):
        plan = plan_report(source, scope, topics_file, watch)
        pieces = workers.spread(source, scope.rows, summarised)
        summary = merge(piece.content for piece in watch(pieces, "Reading reviews"))
    return conclude(summary, plan, source, language)
