"""One method's run over every fold."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit

from plaudit.errors import PlauditError
from plaudit.evaluation.contenders import Contender
from plaudit.evaluation.labelled import Labelled
from plaudit.evaluation.metrics import Quality, headline_figures, is_right, quality
from plaudit.evaluation.splits import Rows, Split
from plaudit.models.corpus import Corpus

ERRORS_LISTED = 10
#: Over all folds. Scoring every training row of every fold would take longer than the training.
MOST_TRAINING_ROWS_SCORED = 20_000
WARM_UP_ROWS = 50
#: Each holds its own copy of the training features.
MOST_FOLDS_AT_ONCE = 4


@dataclass(frozen=True)
class Mistake:
    #: In the source, from 0.
    row: int
    label: str
    p_positive: float
    text: str


@dataclass(frozen=True)
class Measurement(Quality):
    """A method's quality on all its held-out answers together."""

    name: str
    ready_made: bool
    #: Each fold's accuracy, macro precision, macro recall and macro F1.
    folds: list[dict[str, float]]
    train_accuracy: float | None
    dev_accuracy: float | None
    #: For one fit, without the tokenising that methods share.
    fit_seconds: float
    #: For all `n` rows, from raw text, at the first fold's rate.
    score_seconds: float
    #: The wrong answers that it was surest of.
    errors: list[Mistake]


class _FoldRun(NamedTuple):
    test: Rows
    log_odds: NDArray[np.float64]
    train_accuracy: float | None
    dev_accuracy: float | None
    fit_seconds: float
    score_seconds: float


def run_trial(
    contender: Contender, reviews: Labelled, split: Split, on_fold: Callable[[float], None]
) -> tuple[Measurement, NDArray[np.float64]]:
    """The measurement, and each row's held-out `p_positive`, or NaN."""
    on_fold(0)
    if contender.fits_quickly:
        _warm_up(contender, reviews)
    # The first fold gives the times, so it has the machine to itself.
    alone = 1 if contender.fits_quickly and not contender.is_ready_made else len(split)
    run_fold, runs = partial(_run_fold, contender, reviews, split), []
    with ThreadPoolExecutor(min(pl.thread_pool_size(), MOST_FOLDS_AT_ONCE)) as pool:
        for mapper, numbers in ((map, range(alone)), (pool.map, range(alone, len(split)))):
            for run in mapper(run_fold, numbers):
                runs.append(run)
                on_fold(len(runs) / len(split))

    positive, tested = reviews.positive, np.concatenate([run.test for run in runs])
    log_odds = np.full(len(positive), np.nan)
    log_odds[tested] = np.concatenate([run.log_odds for run in runs])
    p_positive, timed = expit(log_odds), runs[0]
    measurement = Measurement(
        **vars(quality(positive[tested], p_positive[tested], reviews.text_ids[tested])),
        name=contender.name,
        ready_made=contender.is_ready_made,
        folds=[headline_figures(positive[run.test], p_positive[run.test]) for run in runs],
        train_accuracy=_mean(run.train_accuracy for run in runs),
        dev_accuracy=_mean(run.dev_accuracy for run in runs),
        fit_seconds=0.0 if contender.is_ready_made else timed.fit_seconds,
        score_seconds=timed.score_seconds * len(tested) / len(timed.test),
        errors=_surest_errors(reviews, log_odds),
    )
    return measurement, p_positive


def _run_fold(contender: Contender, reviews: Labelled, split: Split, number: int) -> _FoldRun:
    corpus, positive = reviews.corpus, reviews.positive
    train, dev, test = split.fold(number)
    started = perf_counter()
    score = contender.fit(corpus[train], positive[train])
    fitted = perf_counter()
    # The first fold is scored from raw text, as new reviews would be, for the sake of its timing.
    log_odds = score(corpus[test] if number else Corpus(corpus[test].buffer))
    seconds = fitted - started, perf_counter() - fitted

    def accuracy(rows: Rows) -> float | None:
        return is_right(positive[rows], expit(score(corpus[rows]))).mean() if len(rows) else None

    seen = 0 if contender.is_ready_made else MOST_TRAINING_ROWS_SCORED // len(split)
    sample = np.random.default_rng(0).permutation(train)[:seen]
    return _FoldRun(test, log_odds, accuracy(sample), accuracy(dev), *seconds)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _warm_up(contender: Contender, reviews: Labelled) -> None:
    """So that the first method is not charged for the compiling and tokenising that all share."""
    positive = reviews.positive
    rows = np.concatenate([np.flatnonzero(side)[:WARM_UP_ROWS] for side in (positive, ~positive)])
    with suppress(PlauditError):  # These few rows may not suffice. A real fault recurs in a fold.
        contender.fit(reviews.corpus[rows], positive[rows])(reviews.corpus[rows[::5]])


def _surest_errors(reviews: Labelled, log_odds: NDArray[np.float64]) -> list[Mistake]:
    p_positive = expit(log_odds)
    wrong: Rows = np.flatnonzero(~is_right(reviews.positive, p_positive) & ~np.isnan(log_odds))
    wrong = wrong[np.unique(reviews.text_ids[wrong], return_index=True)[1]]
    surest = wrong[np.lexsort((wrong, -np.abs(log_odds[wrong])))][:ERRORS_LISTED]
    listed = reviews.table.select("row", "label", "text")[surest]
    return [
        Mistake(row, "positive" if label else "negative", chance, text)
        for (row, label, text), chance in zip(
            listed.rows(), p_positive[surest].tolist(), strict=True
        )
    ]
