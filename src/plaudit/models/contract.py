"""What `predict`, `opinions` and `report` need of a model."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer


class Verdicts(NamedTuple):
    """A model's answers, one for each text."""

    p_positive: NDArray[np.float64]
    neutral: NDArray[np.bool_]


@runtime_checkable
class Model(Protocol):
    #: False for the built-in models, which leave reviews in other languages unscored.
    scores_any_language: bool

    def judge(self, texts: TextBuffer) -> Verdicts: ...
