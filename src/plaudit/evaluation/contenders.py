"""What can be measured: our methods, ready-made models, and any scikit-learn classifier."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import logit

from plaudit.errors import PlauditError
from plaudit.io.columns import distinct_names
from plaudit.models.base import Method
from plaudit.models.contract import Model
from plaudit.models.corpus import Corpus
from plaudit.models.loading import ModelSource, load
from plaudit.models.methods import METHODS, make_method, split_specs
from plaudit.models.prediction import score_reviews
from plaudit.text.spans import span_strings

DEFAULT_METHODS = ("fast", "adapted", "nbsvm", "maxent", "multinomial-nb", "lexicon")
BUILT_IN_MODELS = ("fast", "accurate")
MOST_METHODS = 50

#: Gives each text's log-odds of being positive, or NaN for no answer.
Scorer = Callable[[Corpus], NDArray[np.float64]]


@dataclass(frozen=True)
class Contender:
    name: str
    fit: Callable[[Corpus, NDArray[np.bool_]], Scorer]
    is_ready_made: bool = False
    fits_quickly: bool = False
    #: The files that it reads, which no output may replace.
    paths: Sequence[Path] = ()


def contenders(
    methods: str | Iterable[Any] | Mapping[str, Any] | None, lexicon: Any = None
) -> list[Contender]:
    """From specs, estimators and models: in a list, between commas, or by name in a mapping."""
    if methods is None or isinstance(methods, str):
        methods = DEFAULT_METHODS if methods is None else split_specs(methods)
    pairs = list(methods.items() if isinstance(methods, Mapping) else ((None, m) for m in methods))
    if not 0 < len(pairs) <= MOST_METHODS:
        raise PlauditError(f"Give 1 to {MOST_METHODS} methods, such as --methods maxent,nbsvm.")
    names = distinct_names(str(name or _name_of(method)) for name, method in pairs)
    chosen = [method for _, method in pairs]
    return [
        (trainable if _is_trainable(method) else ready_made)(method, name)
        for name, method in zip(names, _using(lexicon, chosen) if lexicon else chosen, strict=True)
    ]


def sole_contender(model: ModelSource | None, method: Any, lexicon: Any = None) -> Contender:
    if model is not None and method is not None:
        raise PlauditError("Give --model to measure a model or --method to train one, not both.")
    if lexicon:
        return contenders([method or model or "lexicon"], lexicon)[0]
    return ready_made("fast" if model is None else model) if method is None else trainable(method)


def ready_made(given: ModelSource, name: str | None = None) -> Contender:
    model = load(given)
    if not isinstance(model, Model):
        raise PlauditError(f"{_name_of(given)} is neither a model nor a classifier.")

    def score(corpus: Corpus) -> NDArray[np.float64]:
        reviews = pl.DataFrame({"text": span_strings(corpus.buffer)})
        return logit(score_reviews(reviews, model)["p_positive"].to_numpy().astype(float))

    paths = [Path(str(given)).expanduser()] if _is_saved(given) else []
    paths += model.input_files() if hasattr(model, "input_files") else []
    return Contender(name or _name_of(given), lambda *_: score, True, True, paths)


def trainable(given: Any, name: str | None = None) -> Contender:
    """An estimator is copied unfitted for each fold, so that nothing it knew can leak."""
    name = name or _name_of(given)
    if isinstance(given, str) and not _is_trainable(given):
        raise PlauditError(f"{given} is a model, not a method. Give --model {given}.")
    if isinstance(given, str | Method):
        method = make_method(given)
        return Contender(
            name,
            lambda corpus, positive: make_method(method).fit(corpus, positive).decision_function,
            fits_quickly=method.trains_quickly,
            paths=method.input_files(),
        )

    from sklearn.base import clone

    def fit(corpus: Corpus, positive: NDArray[np.bool_]) -> Scorer:
        fitted = clone(given).fit(corpus.texts(), positive.astype(int))
        if hasattr(fitted, "predict_proba"):
            return lambda corpus: logit(fitted.predict_proba(corpus.texts())[:, 1])
        return lambda corpus: fitted.decision_function(corpus.texts())

    return Contender(name, fit)


def _using(lexicon: Any, methods: list[Any]) -> list[Any]:
    """The methods, with the user's word lists in those that take them and name none."""
    takers = [isinstance(m, str) and m.partition(":")[0] in ("lexicon", "rules") for m in methods]
    if not any(takers):
        raise PlauditError("--lexicon serves the methods lexicon and rules. Choose one of them.")
    return [
        make_method(method, lexicon=lexicon) if takes else method
        for method, takes in zip(methods, takers, strict=True)
    ]


def _is_trainable(given: Any) -> bool:
    if not isinstance(given, str):
        return hasattr(given, "fit")
    name = given.partition(":")[0]
    if name in (*BUILT_IN_MODELS, "hf"):
        return False
    if name.strip().lower() in METHODS:
        return True
    if not _is_saved(given):
        raise PlauditError(
            f"There is no method or model {given!r}. Choose from {', '.join(METHODS)}, "
            f"{', '.join(BUILT_IN_MODELS)}, hf:NAME or a saved model's path."
        )
    return False


def _is_saved(given: Any) -> bool:
    is_path = isinstance(given, str | Path) and given not in BUILT_IN_MODELS
    return is_path and os.path.isfile(os.path.expanduser(given))  # noqa: PTH111, PTH113


def _name_of(given: Any) -> str:
    """An estimator of ours is named by the spec that would make it."""
    if isinstance(given, str | Path):
        return str(given)
    if not isinstance(given, Method):
        return type(given).__name__
    defaults = type(given)().settings()
    changed = (
        f"{key}={'+'.join(map(str, value)) if isinstance(value, tuple | list) else value}"
        for key, value in given.settings().items()
        if value != defaults[key]
    )
    return ":".join([given.name, *changed])
