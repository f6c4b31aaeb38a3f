"""Accuracy, precision, recall and F1, with intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CLASSES = ("negative", "positive")
ANSWERS = (*CLASSES, "unanswered")
CONFIDENCE = 0.95
DRAWS = 4000
#: Jeffreys' prior, for the cells of the confusion matrix that hold an answer.
PRIOR = np.array([[0.5, 0.5, 0], [0.5, 0.5, 0]])

Floats = NDArray[np.float64]
Interval = tuple[float, float]


@dataclass(frozen=True)
class ClassQuality:
    support: int
    precision: float
    recall: float
    f1: float
    intervals: dict[str, Interval]


@dataclass(frozen=True)
class Quality:
    n: int
    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    intervals: dict[str, Interval]
    #: The classes that some review has or was given. The macro averages are over these.
    classes: dict[str, ClassQuality]
    #: By the true class, and then by the answer.
    confusion: dict[str, dict[str, int]]


def outcomes(positive: NDArray[np.bool_], p_positive: Floats) -> NDArray[np.int64]:
    """Each row's cell of the flattened confusion matrix. NaN is no answer."""
    answers = np.where(np.isnan(p_positive), ANSWERS.index("unanswered"), p_positive > 0.5)
    return positive * len(ANSWERS) + answers


def is_right(positive: NDArray[np.bool_], p_positive: Floats) -> NDArray[np.bool_]:
    return np.where(positive, p_positive > 0.5, p_positive <= 0.5)


def headline_figures(positive: NDArray[np.bool_], p_positive: Floats) -> dict[str, float]:
    """Accuracy and the macro averages, with no intervals."""
    matrix = _confusion(outcomes(positive, p_positive))
    return {name: float(value) for name, value in _overall(matrix, _present(matrix)).items()}


def quality(
    positive: NDArray[np.bool_], p_positive: Floats, text_ids: NDArray[np.int64]
) -> Quality:
    cells = outcomes(positive, p_positive)
    matrix, draws = _confusion(cells), _plausible_matrices(cells, text_ids)
    present = _present(matrix)

    def estimates(seen: dict[str, Floats], drawn: dict[str, Floats]) -> dict:
        intervals = {name: _interval(float(seen[name]), drawn[name]) for name in seen}
        return {**{name: float(value) for name, value in seen.items()}, "intervals": intervals}

    return Quality(
        n=len(cells),
        **estimates(_overall(matrix, present), _overall(draws, present)),
        classes={
            CLASSES[side]: ClassQuality(
                int(matrix[side].sum()),
                **estimates(_of_class(matrix, side), _of_class(draws, side)),
            )
            for side in present
        },
        confusion={
            truth: dict(zip(ANSWERS, map(int, counts), strict=True))
            for truth, counts in zip(CLASSES, matrix, strict=True)
        },
    )


def _confusion(cells: NDArray[np.int64]) -> Floats:
    return np.bincount(cells, minlength=PRIOR.size).reshape(PRIOR.shape).astype(float)


def _present(matrix: Floats) -> list[int]:
    return [side for side in range(len(CLASSES)) if matrix[side].any() or matrix[:, side].any()]


def _of_class(matrices: Floats, side: int) -> dict[str, Floats]:
    hits = matrices[..., side, side]
    actual, answered = matrices[..., side, :].sum(-1), matrices[..., side].sum(-1)
    bases = {"precision": answered, "recall": actual, "f1": (answered + actual) / 2}
    return {name: hits / np.where(base, base, 1) for name, base in bases.items()}


def _overall(matrices: Floats, present: list[int]) -> dict[str, Floats]:
    classes = [_of_class(matrices, side) for side in present]
    return {
        "accuracy": matrices.trace(axis1=-2, axis2=-1) / matrices.sum((-2, -1)),
        **{f"macro_{name}": np.mean([c[name] for c in classes], axis=0) for name in classes[0]},
    }


def _plausible_matrices(cells: NDArray[np.int64], text_ids: NDArray[np.int64]) -> Floats:
    """The Bayesian bootstrap over distinct texts, so that copies do not narrow an interval.

    Texts that fill the same cells are drawn together, since their weights add up to one gamma.
    """
    by_text = np.zeros((text_ids.max() + 1, PRIOR.size), np.int64)
    np.add.at(by_text, (text_ids, cells), 1)
    is_repeated = by_text.sum(axis=1) > 1
    kinds, counts = np.unique(by_text[is_repeated], axis=0, return_counts=True)
    shapes = np.concatenate([by_text[~is_repeated].sum(axis=0) + PRIOR.ravel(), counts])
    weights = np.random.default_rng(0).standard_gamma(shapes, (DRAWS, len(shapes)))
    return (weights @ np.vstack([np.eye(PRIOR.size), kinds])).reshape(DRAWS, *PRIOR.shape)


def _interval(seen: float, draws: Floats) -> Interval:
    low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return min(low, seen), max(high, seen)
