"""Adapters and a head, with the place of their encoder, which is opened only when needed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from plaudit.models.storage import SavedModel

if TYPE_CHECKING:
    from plaudit.models.encoder.scoring import Scorer


@dataclass(eq=False)
class TunedEncoder:
    folder: Path
    #: The settings of a `Network`.
    shape: Mapping[str, int]
    arrays: Mapping[str, NDArray[np.float16]]

    @cached_property
    def _scorer(self) -> Scorer:
        from plaudit.models.encoder.scoring import tuned_scorer  # Importing torch takes seconds.

        return tuned_scorer(self.folder, self.shape, self.arrays)

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A row for each text, and a column for each output of the head."""
        return self._scorer(texts) if texts else np.empty((0, self.shape["outputs"]))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_scorer"}


def network_arrays(saved: SavedModel) -> dict[str, NDArray[np.float16]]:
    """The network's part of a saved model. Its shapes are checked against the encoder later."""
    return {
        name: saved.array(name, np.float16, *array.shape)
        for name, array in saved.arrays.items()
        if array.dtype == np.float16
    }
