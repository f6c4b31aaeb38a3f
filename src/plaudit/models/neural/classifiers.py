"""The `cnn` and `lstm` methods. torch is imported only when one is fitted or opened."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.extras import require
from plaudit.models.base import Arrays
from plaudit.models.corpus import Corpus
from plaudit.models.holdout import held_out_folds
from plaudit.models.neural.embedded import Embedded
from plaudit.models.neural.vectors import NO_WORD, WordVectors
from plaudit.models.neural.word2vec import blank_vectors, common_words
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import stop_word_hashes

if TYPE_CHECKING:
    from plaudit.models.neural.networks import Network

Vectors = Literal["random", "fixed", "tuned"]
PRESETS = {
    "narrow": {"widths": (2, 3, 4), "vectors": "tuned", "stop_words": False},
    "wide": {"widths": (8,), "vectors": "fixed", "stop_words": True},
}
DEVELOPMENT_FOLDS, FEWEST_DEVELOPMENT_ROWS = 10, 20
#: The root mean square of the numbers in a starting vector. Random ones start smaller.
VECTOR_SIZE, RANDOM_VECTOR_SIZE = 0.3, 0.1


class NetworkClassifier(Embedded):
    """A subclass supplies `_network`, and the settings `vectors` and `stop_words`."""

    dropout: float = 0.5
    word_dropout: float = 0.1
    batch_size: int = 50
    learning_rate: float = 1e-3
    vector_rate: float = 1e-3
    epochs: int = 25
    patience: int | None = 2

    @abstractmethod
    def _network(self) -> Network:
        """A new network on `vectors_`."""

    def _setting(self, name: str) -> Any:
        return getattr(self, name)

    def check_settings(self) -> None:
        super().check_settings()
        if self.vector_file and self._setting("vectors") == "random":
            raise PlauditError(
                f"{self.name} cannot have both random vectors and a vector_file. "
                "Set vectors to fixed or tuned."
            )

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        require("neural", "torch", "tqdm")
        from plaudit.models.neural.fitting import Examples, Trainer

        self.stop_words_ = stop_word_hashes(self._setting("stop_words"))
        self.vectors_ = self._starting_vectors(corpus)
        examples = Examples(self._rows(corpus), positive, self._weights(positive))
        held = self._development_rows(corpus, positive)
        self.network_, self.development_losses_ = Trainer(
            epochs=self.epochs,
            patience=self.patience,
            batch_size=self.batch_size,
            learning_rate=self.learning_rate,
            vector_rate=self.vector_rate,
            word_dropout=self.word_dropout,
            tunes_vectors=self._setting("vectors") != "fixed",
            seed=self.random_state,
        ).train(
            self._network,
            examples.part(np.flatnonzero(~held)),
            examples.part(np.flatnonzero(held)) if held.any() else None,
        )
        self.vectors_ = replace(self.vectors_, matrix=self.network_.embedding.weight.cpu().numpy())

    def _starting_vectors(self, corpus: Corpus) -> WordVectors:
        """Word2vec's vectors unless they are to be random, and random ones for other words."""
        words = common_words(corpus, self.segmentation)
        if self._setting("vectors") == "random":
            return self._random_vectors(words, self.dimensions)
        found = self._word2vec(corpus)
        dimensions = found.matrix.shape[1]
        others = words.filter(found.rows(words["hash"].to_numpy()) == NO_WORD)
        added = self._random_vectors(others, dimensions)
        return WordVectors(
            pl.concat([found.words, added.words]),
            np.concatenate([found.matrix * (VECTOR_SIZE * dimensions**0.5), added.matrix]),
            np.concatenate([found.hashes, added.hashes]),
        )

    def _random_vectors(self, words: pl.DataFrame, dimensions: int) -> WordVectors:
        vectors = blank_vectors(words, dimensions)
        random = np.random.default_rng(self.random_state)
        vectors.matrix[:] = random.normal(0, RANDOM_VECTOR_SIZE, vectors.matrix.shape)
        return vectors

    def _development_rows(self, corpus: Corpus, positive: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The reviews that decide when to stop, if there are enough to spare."""
        if self.patience:
            folds = held_out_folds(corpus.buffer, positive, self.random_state, DEVELOPMENT_FOLDS)
            for held in folds:
                if held.sum() >= FEWEST_DEVELOPMENT_ROWS and 0 < positive[held].mean() < 1:
                    return held
        return np.zeros(len(corpus), np.bool_)

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        from plaudit.models.neural.fitting import log_odds

        return log_odds(self.network_, self._rows(corpus))

    def _arrays(self) -> Arrays:
        return super()._arrays() | {
            name: weights.cpu().numpy() for name, weights in self.network_.layers().items()
        }

    def _restore(self, saved: SavedModel) -> None:
        require("neural", "torch", "tqdm")
        from plaudit.models.neural.fitting import restored

        super()._restore(saved)
        self.network_ = restored(self._network, saved)


class CNN(NetworkClassifier):
    """Kim's convolutional network: filters, ReLU, the maximum over time, and dropout.

    `widths`, `vectors` and `stop_words` come from the `preset` unless they are given.
    """

    name: ClassVar[str] = "cnn"

    preset: Literal["narrow", "wide"] = "narrow"
    widths: Sequence[int] | int | None = None
    vectors: Vectors | None = None
    stop_words: bool | None = None
    maps: int = 300
    max_norm: float = 3.0

    def _setting(self, name: str) -> Any:
        given = getattr(self, name)
        return PRESETS[self.preset][name] if given is None else given

    def _network(self) -> Network:
        from plaudit.models.neural.networks import Convolutional

        widths = np.ravel(self._setting("widths")).tolist()
        return Convolutional(self.vectors_.matrix, widths, self.maps, self.dropout, self.max_norm)


class LSTM(NetworkClassifier):
    """An LSTM over a review's vectors, the mean of its states, and a logistic output."""

    name: ClassVar[str] = "lstm"

    vectors: Vectors = "tuned"
    stop_words: bool = False
    units: int = 64
    learning_rate: float = 5e-3
    adversarial: float = 0.0

    def _network(self) -> Network:
        from plaudit.models.neural.networks import Recurrent

        return Recurrent(self.vectors_.matrix, self.units, self.dropout, self.adversarial)
