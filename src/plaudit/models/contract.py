"""What `predict`, `opinions` and `report` need of a model."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.corpus import as_corpus
from plaudit.text.buffer import TextBuffer

#: What a model's `token_weights(texts)` gives, if it can explain itself. Spans are in bytes from
#: the start of each text, and weights in log-odds.
TOKEN_WEIGHTS = pl.Schema(
    {"row": pl.Int64, "start": pl.Int64, "end": pl.Int64, "weight": pl.Float64}
)
LARGEST_EXPONENT = 700.0  # Beyond about this, `exp` overflows.


def logistic(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """SciPy's `expit`, which would take longer to import than `predict` takes to run."""
    return np.reciprocal(np.exp(np.minimum(-log_odds, LARGEST_EXPONENT)) + 1.0)


def logit(chances: NDArray[np.float64], least: float) -> NDArray[np.float64]:
    """Undo `logistic`, taking no chance to be nearer than `least` to 0 or 1."""
    chances = chances.clip(least, 1 - least)
    return np.log(chances / (1 - chances))


class Verdicts(NamedTuple):
    """A model's answers, one for each text."""

    p_positive: NDArray[np.float64]
    neutral: NDArray[np.bool_]


@runtime_checkable
class Model(Protocol):
    #: False for the built-in models, which leave reviews in other languages unscored.
    scores_any_language: bool

    def judge(self, texts: TextBuffer) -> Verdicts: ...


class ReadyModel(ABC):
    """A model that needs no fitting, with the scoring calls of a scikit-learn classifier.

    These are two-class and score any text. `plaudit.predict` adds `neutral` and the language.
    """

    classes_ = np.array([0, 1])

    @abstractmethod
    def judge(self, texts: TextBuffer) -> Verdicts: ...

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self.judge(as_corpus(X).buffer).p_positive[:, None] * (-1.0, 1.0) + (1.0, 0.0)

    def predict(self, X: Any) -> NDArray[np.int64]:
        return (self.predict_proba(X)[:, 1] > 0.5).astype(np.int64)
