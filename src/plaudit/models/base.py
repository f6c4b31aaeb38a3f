"""The contract of every trainable method: a classifier of raw text.

`estimators.py` makes each one a scikit-learn estimator.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform, get_args

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.io.meaning.labels import ZERO_ONE, parse_label
from plaudit.models.contract import Verdicts, logistic
from plaudit.models.corpus import Corpus, as_corpus
from plaudit.models.settings import annotations, check_setting
from plaudit.models.storage import SavedModel, write_model
from plaudit.text.buffer import TextBuffer

Arrays = dict[str, NDArray[Any]]
SIGNS = np.array([-1.0, 1.0])


@dataclass_transform(kw_only_default=True, eq_default=False)
class Method(ABC):
    """A subclass lists its settings as annotated fields, and supplies the four abstract methods.

    Labels and probabilities all come from `_log_odds`, so they cannot disagree.
    """

    name: ClassVar[str]
    needs_labels: ClassVar[bool] = True
    #: Whether `train` can afford to fit it once for each fold.
    trains_quickly: ClassVar[bool] = False
    scores_any_language = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        dataclass(cls, kw_only=True, repr=False, eq=False)

    @abstractmethod
    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        """Set the learned attributes, whose names end in `_`. Both classes are present."""

    @abstractmethod
    def _log_odds(self, corpus: Corpus) -> NDArray[np.floating[Any]]:
        """Above 0 for a positive text. A text's score must not depend on the others."""

    @abstractmethod
    def _arrays(self) -> Arrays:
        """All that was learned."""

    @abstractmethod
    def _restore(self, saved: SavedModel) -> None:
        """Undo `_arrays`, through `saved.array`. Raise `ValueError` for what cannot be right."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from texts and any two labels.

        Words such as "good" and "差评" mean what they say. Otherwise the higher is positive.
        """
        self.check_settings()
        corpus = as_corpus(X)
        if y is None and not self.needs_labels:
            classes, is_last = np.array([0, 1]), np.zeros(len(corpus), bool)
        else:
            classes, is_last = _two_classes(y, len(corpus))
        self._positive_is_first = _first_means_positive(*classes)
        self._fit(corpus, is_last ^ self._positive_is_first)
        self.classes_ = classes
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The log-odds of `classes_[1]`."""
        log_odds = self._checked_log_odds(X)
        return -log_odds if self._positive_is_first else log_odds

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return logistic(self.decision_function(X)[:, None] * SIGNS)

    def predict(self, X: Any) -> NDArray[Any]:
        is_last = self.predict_proba(X)[:, 1] > 0.5
        return self.classes_[is_last.astype(np.intp)]

    def judge(self, texts: TextBuffer) -> Verdicts:
        return Verdicts(logistic(self._checked_log_odds(texts)), np.zeros(len(texts), bool))

    def save(self, path: str | Path) -> None:
        """Write one file, which `plaudit.load` reads and `--model` takes."""
        self._check_fitted()
        # A model may be passed on, and the names of its maker's folders should not be.
        names = {name: "+".join(p.name for p in paths) for name, paths in self._paths().items()}
        settings = {
            "options": self.settings() | names,
            "classes": self.classes_.tolist(),
            "positive_is_first": self._positive_is_first,
        }
        write_model(SavedModel(self.name, settings, self._arrays()), path)

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        options = dict(saved.settings["options"])
        model = cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in options.items()})
        model.check_settings()
        model._restore(saved)
        model.classes_ = np.array(saved.settings["classes"]).reshape(2)
        model._positive_is_first = bool(saved.settings["positive_is_first"])
        return model

    def input_files(self) -> list[Path]:
        """The files that its settings name, which no output may replace."""
        paths = (path.expanduser() for some in self._paths().values() for path in some)
        return [file for path in paths for file in (path, *path.glob("*")) if file.is_file()]

    def _paths(self) -> dict[str, list[Path]]:
        return {
            name: [Path(path) for path in (value if isinstance(value, tuple | list) else [value])]
            for name, value in self.settings().items()
            if value and Path in get_args(annotations(type(self))[name])
        }

    def settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def check_settings(self) -> None:
        """Refuse a setting that does not fit its annotation. A subclass may refuse more."""
        for name, value in self.settings().items():
            check_setting(f"{self.name}'s {name}", value, annotations(type(self))[name])

    def _checked_log_odds(self, texts: Any) -> NDArray[np.float64]:
        self._check_fitted()
        corpus = as_corpus(texts)
        return np.asarray(self._log_odds(corpus) if len(corpus) else [], np.float64)

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")


def _first_means_positive(first: Any, last: Any) -> bool:
    if not isinstance(first, str) or not isinstance(parse_label(first), str | None):
        return False
    return ZERO_ONE.label(first) == 1 or ZERO_ONE.label(last) == 0


def _two_classes(y: Any, count: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    labels = np.asarray(y)
    if labels.shape != (count,):
        raise PlauditError(f"Give one label for each of the {count:,} texts.")
    try:
        has_gaps = labels.dtype.kind in "fO" and pa.array(labels, from_pandas=True).null_count
    except pa.ArrowException:
        raise PlauditError("The labels mix types. Give all as numbers or all as words.") from None
    if has_gaps:
        raise PlauditError("Some labels are missing. Leave those rows out.")
    classes = np.unique(labels)
    if len(classes) != 2:
        found = ", ".join(map(repr, classes[:5].tolist())) + ", ..." * (len(classes) > 5)
        raise PlauditError(
            f"Training needs two classes, positive and negative, but the labels hold "
            f"{len(classes)} ({found}). Give reviews of both kinds, and no others."
        )
    return classes, labels == classes[1]
