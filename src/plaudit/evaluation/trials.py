"""One method's run over every fold."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from plaudit.evaluation.contenders import Contender
from plaudit.evaluation.labelled import Labelled
from plaudit.evaluation.metrics import Quality, headline_figures, is_right, quality
from plaudit.evaluation.splits import Rows, Split

ERRORS_LISTED = 10
#: Over all folds. Scoring every training row of every fold would take longer than the training.
MOST_TRAINING_ROWS_SCORED = 20_000
WARM_UP_ROWS = 50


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
    #: For one fit, on average.
    fit_seconds: float
    #: For all `n` rows.
    score_seconds: float
    #: The wrong answers that it was surest of.
    errors: list[Mistake]


def run_trial(
    contender: Contender, reviews: Labelled, split: Split, on_fold: Callable[[], None]
) -> tuple[Measurement, NDArray[np.float64]]:
    """The measurement, and each row's held-out `p_positive`, or NaN."""
    corpus, positive = reviews.corpus, reviews.positive
    log_odds, tested = np.full(len(corpus), np.nan), np.zeros(len(corpus), np.bool_)
    folds, fit_seconds, score_seconds = [], [], []
    accuracies: dict[str, list[float]] = {"train": [], "dev": []}
    if contender.fits_quickly:
        _warm_up(contender, reviews)
    for train, dev, test in map(split.fold, range(len(split))):
        started = perf_counter()
        score = contender.fit(corpus[train], positive[train])
        fitted = perf_counter()
        log_odds[test], tested[test] = score(corpus[test]), True
        score_seconds.append(perf_counter() - fitted)
        fit_seconds.append(fitted - started)
        folds.append(headline_figures(positive[test], expit(log_odds[test])))

        seen = 0 if contender.is_ready_made else MOST_TRAINING_ROWS_SCORED // len(split)
        sample = np.random.default_rng(0).permutation(train)[:seen]
        for part, rows in (("train", sample), ("dev", dev)):
            if len(rows):
                accuracies[part].append(is_right(positive[rows], expit(score(corpus[rows]))).mean())
        on_fold()

    p_positive = expit(log_odds)
    measurement = Measurement(
        **vars(quality(positive[tested], p_positive[tested], reviews.text_ids[tested])),
        name=contender.name,
        ready_made=contender.is_ready_made,
        folds=folds,
        train_accuracy=fmean(accuracies["train"]) if accuracies["train"] else None,
        dev_accuracy=fmean(accuracies["dev"]) if accuracies["dev"] else None,
        fit_seconds=0.0 if contender.is_ready_made else fmean(fit_seconds),
        score_seconds=sum(score_seconds),
        errors=_surest_errors(reviews, log_odds),
    )
    return measurement, p_positive


def _warm_up(contender: Contender, reviews: Labelled) -> None:
    """So that the first method is not charged for the compiling and tokenising that all share."""
    positive = reviews.positive
    rows = np.concatenate([np.flatnonzero(side)[:WARM_UP_ROWS] for side in (positive, ~positive)])
    contender.fit(reviews.corpus[rows], positive[rows])(reviews.corpus[rows[:2]])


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
