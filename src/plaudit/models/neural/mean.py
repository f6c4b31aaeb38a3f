"""The `embedding-mean` method."""

from dataclasses import fields
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from plaudit.models.base import Arrays
from plaudit.models.corpus import Corpus
from plaudit.models.neural.classifiers import LSTM
from plaudit.models.neural.embedded import Embedded
from plaudit.models.neural.vectors import NO_WORD
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import Ragged, stop_word_hashes
from plaudit.text.compiling import kernel


@kernel
def _average(
    rows: NDArray[np.int32],
    offsets: NDArray[np.int64],
    table: NDArray[np.float64],
    means: NDArray[np.float64],
) -> None:
    for text in range(len(means)):
        known = 0
        for row in rows[offsets[text] : offsets[text + 1]]:
            if row != NO_WORD:
                known += 1
                for column in range(table.shape[1]):
                    means[text, column] += table[row, column]
        for column in range(table.shape[1]):
            means[text, column] /= max(known, 1)


def _means(rows: Ragged, table: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each text, the mean of the rows of `table` that its known words have."""
    means = np.zeros((len(rows.offsets) - 1, table.shape[1]))
    _average(rows.values, rows.offsets, table, means)
    return means


class EmbeddingMean(Embedded):
    """Logistic regression on the mean of a review's vectors, from word2vec or from an LSTM."""

    name: ClassVar[str] = "embedding-mean"

    vectors: Literal["word2vec", "lstm"] = "word2vec"
    stop_words: bool = False
    C: float = 0.01

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        # Not at the top: a saved model scores without scikit-learn.
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        self.stop_words_ = stop_word_hashes(self.stop_words)
        if self.vectors == "lstm":
            shared = {field.name: getattr(self, field.name) for field in fields(Embedded)}
            self.vectors_ = LSTM(**shared).fit(corpus, positive).word_vectors()
        else:
            self.vectors_ = self._word2vec(corpus)
        scaler, linear = StandardScaler(), LogisticRegression(C=self.C, max_iter=1000)
        means = _means(self._rows(corpus), self.vectors_.matrix.astype(np.float64))
        linear.fit(scaler.fit_transform(means), positive, self._weights(positive))
        weights = linear.coef_[0] / scaler.scale_
        # The score of a mean is the mean of its words' scores.
        self.word_scores_ = self.vectors_.matrix @ weights
        self.bias_ = linear.intercept_ - scaler.mean_ @ weights

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        return _means(self._rows(corpus), self.word_scores_.reshape(-1, 1))[:, 0] + self.bias_

    def _arrays(self) -> Arrays:
        return super()._arrays() | {"word_scores": self.word_scores_, "bias": self.bias_}

    def _restore(self, saved: SavedModel) -> None:
        super()._restore(saved)
        self.word_scores_ = saved.array("word_scores", np.float64, len(self.vectors_))
        self.bias_ = saved.array("bias", np.float64, 1)
