"""Every method on the same split, ranked, and each pair tested."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.evaluation.contenders import Contender
from plaudit.evaluation.labelled import Labelled, read_labelled
from plaudit.evaluation.metrics import is_right
from plaudit.evaluation.options import SplitOptions
from plaudit.evaluation.significance import SIGNIFICANCE_LEVEL, holm, mcnemar_test, paired_t_test
from plaudit.evaluation.splits import DEV, TEST, TRAIN, UNUSED, Split, make_split
from plaudit.evaluation.trials import Measurement, run_trial
from plaudit.io.reading import ReviewSource

METRICS = ("macro_f1", "accuracy")

#: Is told which method is running, and the share of all the work that is done.
OnProgress = Callable[[str, float], None]


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    #: By how much `a` leads, in the experiment's metric, on average over the folds.
    difference: float
    #: After Holm's adjustment. The verdict rests on this one.
    p_value: float
    #: Nadeau and Bengio's over folds, and McNemar's on one split.
    unadjusted_p_value: float
    #: The plain paired t-test over folds, which much published work reports.
    t_test_p_value: float | None

    @property
    def significant(self) -> bool:
        return self.p_value < SIGNIFICANCE_LEVEL

    @property
    def verdict(self) -> str:
        if self.significant:
            return f"{self.a} is better than {self.b}"
        return f"{self.a} and {self.b} cannot be told apart"


@dataclass(frozen=True)
class Design:
    """What was measured on. The counts of rows are those of one fold, on average."""

    kind: str
    column: str | None
    folds: int
    train: int
    dev: int
    test: int
    seed: int
    #: Left out of training, because a held-out row has the same text.
    withheld: int
    #: In no part of a given split.
    unused: int


@dataclass(frozen=True)
class Experiment:
    name: str
    #: The files of the reviews and of saved models.
    inputs: list[Path]
    reviews: Labelled
    design: Design
    #: What the ranking and the tests are based on.
    metric: str
    #: Best first.
    methods: list[Measurement]
    pairs: list[Pair]
    #: The `row`, `fold` and `label` of each tested review, and each method's `p_positive`.
    predictions: pl.DataFrame


def run_experiment(
    source: ReviewSource,
    contenders: Sequence[Contender],
    options: SplitOptions,
    metric: str | None = None,
    progress: OnProgress = lambda *_: None,
) -> Experiment:
    reviews = read_labelled(source, options.split_column)
    for_training = not all(contender.is_ready_made for contender in contenders)
    split = make_split(reviews, options, for_training=for_training)
    metric = _choose_metric(metric, split, reviews.positive)
    methods, answers = [], {}
    for number, contender in enumerate(contenders):

        def on_fold(done: float, name: str = contender.name, earlier: int = number) -> None:
            progress(name, (earlier + done) / len(contenders))

        measurement, answers[contender.name] = run_trial(contender, reviews, split, on_fold)
        methods.append(measurement)
    methods.sort(key=lambda method: -getattr(method, metric))

    is_tested = split.parts == TEST
    predictions = reviews.table.select("row", pl.Series("fold", is_tested.argmax(axis=0)), "label")
    chances = [pl.Series(f"p_{m.name}", answers[m.name], nan_to_null=True) for m in methods]
    return Experiment(
        source.name,
        input_files(source, contenders),
        reviews,
        _design(split, options.seed),
        metric,
        methods,
        _test_pairs(methods, answers, metric, reviews, split),
        predictions.hstack(chances).filter(is_tested.any(axis=0)),
    )


def input_files(source: ReviewSource, contenders: Sequence[Contender]) -> list[Path]:
    return [*source.paths, *(path for contender in contenders for path in contender.paths)]


def _choose_metric(metric: str | None, split: Split, positive: NDArray[np.bool_]) -> str:
    """Macro F1 where the folds allow it, since accuracy rewards ignoring a rare class."""
    if metric not in (None, *METRICS):
        raise PlauditError(f"There is no metric {metric!r}. Use {' or '.join(METRICS)}.")
    if metric == "macro_f1" and len(split) == 1:
        raise PlauditError("With no folds, McNemar's test compares accuracy. Leave out --metric.")
    have_both = all(0 < positive[fold == TEST].mean() < 1 for fold in split.parts)
    return metric or ("macro_f1" if len(split) > 1 and have_both else "accuracy")


def _design(split: Split, seed: int) -> Design:
    train, dev, test, left_out = (round(split.count(part)) for part in (TRAIN, DEV, TEST, UNUSED))
    unused = left_out - split.withheld if split.kind == "column" else 0
    return Design(
        split.kind, split.column, len(split), train, dev, test, int(seed), split.withheld, unused
    )


def _test_pairs(
    methods: list[Measurement],
    answers: dict[str, NDArray[np.float64]],
    metric: str,
    reviews: Labelled,
    split: Split,
) -> list[Pair]:
    def test(a: Measurement, b: Measurement) -> Pair:
        difference, plain_p = getattr(a, metric) - getattr(b, metric), None
        if len(split) == 1:
            first, second = (is_right(reviews.positive, answers[m.name]) for m in (a, b))
            p_value = mcnemar_test(first, second, reviews.text_ids)
        else:
            leads = np.subtract([f[metric] for f in a.folds], [f[metric] for f in b.folds])
            p_value, plain_p = paired_t_test(leads, test_to_train), paired_t_test(leads)
            if leads.mean() < 0:  # Folds of unequal size can contradict the ranking.
                a, b = b, a
            difference = abs(float(leads.mean()))
        return Pair(a.name, b.name, difference, p_value, p_value, plain_p)

    test_to_train = split.count(TEST) / max(split.count(TRAIN), 1)
    pairs = [test(a, b) for a, b in combinations(methods, 2)]
    adjusted = holm([pair.p_value for pair in pairs])
    return [replace(pair, p_value=p) for pair, p in zip(pairs, adjusted, strict=True)]
