"""A finished evaluation or comparison."""

import json
from abc import abstractmethod
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import polars as pl

from plaudit.evaluation.experiment import Experiment
from plaudit.evaluation.trials import Measurement
from plaudit.reporting.comparison import narrative
from plaudit.reporting.presenting import Presentable

if TYPE_CHECKING:
    from rich.console import RenderableType

TABLE_COLUMNS = {
    "name": pl.String,
    **dict.fromkeys(["accuracy", "macro_precision", "macro_recall", "macro_f1"], pl.Float64),
    **dict.fromkeys(["train_accuracy", "dev_accuracy", "fit_seconds", "score_seconds"], pl.Float64),
}
PAIR_COLUMNS = {
    **dict.fromkeys(["a", "b"], pl.String),
    **dict.fromkeys(["difference", "p_value", "unadjusted_p_value", "t_test_p_value"], pl.Float64),
    "significant": pl.Boolean,
    "verdict": pl.String,
}


class Result(Presentable):
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self._inputs = experiment, experiment.inputs

    @abstractmethod
    def _figures(self) -> dict[str, Any]: ...

    @property
    def predictions(self) -> pl.DataFrame:
        """Each tested review's `row`, `fold` and `label`, and each method's chance as `p_NAME`."""
        return self.experiment.predictions

    def to_json(self) -> str:
        experiment = self.experiment
        fields = {
            **self._figures(),
            "labels": asdict(experiment.reviews.counts),
            "copies": experiment.reviews.copies,
            "split": asdict(experiment.design),
            "notes": narrative.cautions(experiment),
        }
        return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"

    def to_html(self) -> str:
        from plaudit.reporting.comparison.page import render_page

        return render_page(self.experiment)

    def __rich__(self) -> "RenderableType":
        from plaudit.reporting.comparison.terminal import render_summary

        return render_summary(self.experiment)


class Evaluation(Result):
    """Has the fields of its `Measurement`, such as `n`, `accuracy`, `macro_f1` and `errors`."""

    def __getattr__(self, name: str) -> Any:
        if name not in Measurement.__dataclass_fields__:
            raise AttributeError(f"'Evaluation' object has no attribute {name!r}")
        return getattr(self.experiment.methods[0], name)

    def _figures(self) -> dict[str, Any]:
        return asdict(self.experiment.methods[0])


class Comparison(Result):
    """`comparison["maxent"]` is that method's `Measurement`."""

    def __getitem__(self, name: str) -> Measurement:
        return {method.name: method for method in self.experiment.methods}[name]

    @property
    def methods(self) -> pl.DataFrame:
        """One row a method, best first."""
        return _frame(self.experiment.methods, TABLE_COLUMNS)

    @property
    def pairs(self) -> pl.DataFrame:
        return _frame(self.experiment.pairs, PAIR_COLUMNS)

    @property
    def verdict(self) -> str:
        return " ".join([narrative.headline(self.experiment), *narrative.findings(self.experiment)])

    def _figures(self) -> dict[str, Any]:
        return {
            "n": len(self.predictions),
            "verdict": self.verdict,
            "metric": self.experiment.metric,
            "methods": [asdict(method) for method in self.experiment.methods],
            "pairs": self.pairs.to_dicts(),
        }


def _frame(records: list[Any], columns: dict[str, Any]) -> pl.DataFrame:
    return pl.DataFrame({name: [getattr(r, name) for r in records] for name in columns}, columns)
