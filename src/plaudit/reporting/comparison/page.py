"""An evaluation or a comparison as one HTML file that needs nothing else, and has no script."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Self

import numpy as np
import polars as pl
from markupsafe import Markup

from plaudit.evaluation.experiment import Experiment
from plaudit.evaluation.metrics import CLASSES
from plaudit.evaluation.trials import Measurement
from plaudit.reporting.comparison import narrative
from plaudit.reporting.masking import mask_contacts
from plaudit.reporting.views.page import asset, environment

MOST_STEPS = 6
CHANCE_BINS = 20


@dataclass(frozen=True)
class Axis:
    """Evenly spaced labels from `low` to `high`."""

    low: float
    high: float
    labels: list[str]
    is_logarithmic: bool = False

    @classmethod
    def of_shares(cls, shares: Iterable[float | None]) -> Self:
        percents = [100 * share for share in shares if share is not None]
        for step in (1, 2, 5, 10, 20):
            last = max(ceil(max(percents) / step), 1)
            first = min(floor(min(percents) / step), last - 1)
            if last - first <= MOST_STEPS:
                break
        labels = [f"{step * tick}%" for tick in range(first, last + 1)]
        return cls(first * step / 100, last * step / 100, labels)

    @classmethod
    def of_times(cls, times: Iterable[float]) -> Self:
        powers = [log10(seconds) for seconds in times if seconds]
        first, last = floor(min(powers)), floor(max(powers)) + 1
        labels = (
            f"{10**p:g} s" if p >= 0 else f"{10 ** (p + 3):g} ms" for p in range(first, last + 1)
        )
        return cls(first, last, list(labels), is_logarithmic=True)

    def place(self, value: float) -> float:
        return ((log10(value) if self.is_logarithmic else value) - self.low) / (
            self.high - self.low
        )


def render_page(experiment: Experiment) -> str:
    methods, metric = experiment.methods, experiment.metric
    scores = [s for m in methods for s in (*m.intervals[metric], *(f[metric] for f in m.folds))]
    template = environment().get_template("comparison.html")
    return template.render(
        experiment=experiment,
        words=narrative,
        style=Markup("".join(map(asset, ("page.css", "charts.css", "comparison.css")))),
        score_axis=Axis.of_shares(scores),
        accuracy_axis=Axis.of_shares(s for m in methods for s in (m.accuracy, m.train_accuracy)),
        time_axis=Axis.of_times(t for m in methods for t in (m.fit_seconds, m.score_seconds)),
        pairs={(p.a, p.b): p for p in experiment.pairs} | {(p.b, p.a): p for p in experiment.pairs},
        histograms={m.name: _histograms(experiment.predictions, m) for m in methods},
        masked=lambda text: mask_contacts(pl.Series([text]))[0],
    )


def _histograms(predictions: pl.DataFrame, method: Measurement) -> dict[str, list[int]]:
    """How many reviews of each class got each chance. An even chance is a negative answer."""
    answered = predictions.select("label", predictions[f"p_{method.name}"].alias("p")).drop_nulls()
    bins = (np.ceil(answered["p"].to_numpy() * CHANCE_BINS).astype(int) - 1).clip(0)
    return {
        name: np.bincount(bins[answered["label"] == label], minlength=CHANCE_BINS).tolist()
        for label, name in enumerate(CLASSES)
    }
