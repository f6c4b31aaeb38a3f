"""The `transformer` method: a pretrained encoder tuned on the user's own labels."""

# `os.path` raises no error for a name that is too long, or a home folder that is unknown.
# ruff: noqa: PTH111, PTH112

import os
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.encoder.accurate import built_in_encoder
from plaudit.models.encoder.download import ENCODER_VARIABLE, encoder_folder
from plaudit.models.encoder.tuned import TunedEncoder, network_arrays
from plaudit.models.storage import SavedModel, pack_strings

MOST_RANK = 256


class Transformer(Method):
    """Low-rank adapters on the upper layers of an encoder, and a head on its mean state.

    With no `encoder`, tuning starts from the built-in `accurate` model, which needs far fewer
    labels, unless `adapt` is false or the adapters have another `rank` or number of `layers`.
    """

    name: ClassVar[str] = "transformer"
    #: A folder, or a name on the Hugging Face hub with an optional `@revision`.
    encoder: str | Path | None = None
    adapt: bool = True
    epochs: int = 2
    learning_rate: float = 3e-4
    rank: int = 16
    layers: int = 8
    random_state: int = 0

    def check_settings(self) -> None:
        super().check_settings()
        for name in ("epochs", "learning_rate", "rank", "layers"):
            if not getattr(self, name):
                raise PlauditError(f"transformer's {name} must be above 0.")
        if self.rank > MOST_RANK:
            raise PlauditError(f"transformer's rank can be at most {MOST_RANK}.")

    def _shape(self) -> dict[str, int]:
        return {"outputs": 1, "rank": self.rank, "tuned_layers": self.layers}

    def _start(self, folder: Path) -> Arrays | None:
        if self.encoder or not self.adapt:
            return None
        built_in = built_in_encoder(folder)
        if {**built_in.shape, "outputs": 1} != self._shape():
            return None
        # The head's first output is polarity.
        return {n: a[:1] if n.startswith("head.") else a for n, a in built_in.arrays.items()}

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        folder = encoder_folder(self.encoder)
        from plaudit.models.encoder.tuning import tune  # Only now is torch known to be there.

        arrays = tune(
            folder,
            corpus.texts(),
            positive,
            shape=self._shape(),
            start=self._start(folder),
            epochs=self.epochs,
            rate=self.learning_rate,
            seed=self.random_state,
        )
        self.tuned_ = TunedEncoder(folder, self._shape(), arrays)
        is_folder = self.encoder and os.path.isdir(os.path.expanduser(self.encoder))
        self.source_ = _without_home(folder) if is_folder else str(self.encoder or "")

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return self.tuned_.log_odds(corpus.texts())[:, 0]

    def _arrays(self) -> Arrays:
        return {**self.tuned_.arrays, "source": pack_strings([self.source_])}

    def _restore(self, saved: SavedModel) -> None:
        (self.source_,) = saved.strings("source")
        self.encoder = source = os.path.expanduser(self.source_) or None
        if source and Path(source).is_absolute() and not os.path.isdir(source):
            source = os.environ.get(ENCODER_VARIABLE)
            if not source:
                raise PlauditError(
                    f"Its encoder was in {self.source_}, which is gone. "
                    f"Set {ENCODER_VARIABLE} to a folder that holds a copy."
                )
        self.tuned_ = TunedEncoder(encoder_folder(source), self._shape(), network_arrays(saved))


def _without_home(folder: Path) -> str:
    """A saved model must find its encoder again, but need not tell its maker's name."""
    home = Path.home()
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)
