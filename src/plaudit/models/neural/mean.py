"""The `embedding-mean` method."""

from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from plaudit.models.base import Arrays
from plaudit.models.corpus import Corpus
from plaudit.models.neural.classifiers import LSTM
from plaudit.models.neural.embedded import Embedded
from plaudit.models.neural.vectors import NO_WORD
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import stop_word_hashes


class EmbeddingMean(Embedded):
    """Logistic regression on the mean of a review's vectors, from word2vec or from an LSTM."""

    name: ClassVar[str] = "embedding-mean"

    vectors: Literal["word2vec", "lstm"] = "word2vec"
    stop_words: bool = False
    C: float = 0.01

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self.stop_words_ = stop_word_hashes()[: None if self.stop_words else 0]
        if self.vectors == "lstm":
            shared = {name: getattr(self, name) for name in Embedded._get_param_names()}
            self.vectors_ = LSTM(**shared).fit(corpus, positive).word_vectors()
        else:
            self.vectors_ = self._word2vec(corpus)
        scaler, linear = StandardScaler(), LogisticRegression(C=self.C, max_iter=1000)
        means = (self._shares(corpus) @ self.vectors_.matrix).astype(np.float64)
        linear.fit(scaler.fit_transform(means), positive, self._weights(positive))
        weights = linear.coef_[0] / scaler.scale_
        # The score of a mean is the mean of its words' scores.
        self.word_scores_ = self.vectors_.matrix @ weights
        self.bias_ = linear.intercept_ - scaler.mean_ @ weights

    def _shares(self, corpus: Corpus) -> csr_array:
        """Each word's share of the known words of each text."""
        rows = self._rows(corpus)
        rows = rows.keep(rows.values != NO_WORD)
        shares = np.repeat(1 / rows.lengths.clip(1), rows.lengths)
        return csr_array((shares, rows.values, rows.offsets), (len(corpus), len(self.vectors_)))

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return self._shares(corpus) @ self.word_scores_ + self.bias_

    def _arrays(self) -> Arrays:
        return super()._arrays() | {"word_scores": self.word_scores_, "bias": self.bias_}

    def _restore(self, saved: SavedModel) -> None:
        super()._restore(saved)
        self.word_scores_ = saved.array("word_scores", np.float64, len(self.vectors_))
        self.bias_ = saved.array("bias", np.float64, 1)
