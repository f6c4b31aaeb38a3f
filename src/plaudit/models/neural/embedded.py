"""What the methods that read a review as word vectors share."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.models.base import Arrays, Method
from plaudit.models.corpus import Corpus
from plaudit.models.neural.limits import check_ranges
from plaudit.models.neural.vectors import NO_WORD, WordVectors, unit_rows
from plaudit.models.neural.word2vec import Word2Vec
from plaudit.models.storage import SavedModel, pack_strings
from plaudit.models.tokenising import Ragged, Segmentation, token_hashes, vocabulary, without_words

#: A model keeps this many of a file's commonest words, besides those of its training reviews.
SPARE_WORDS = 50_000
LOW_COVERAGE = 0.5
# Vectors from the training reviews alone gain from full whitening. Better ones lose a little.
OWN_WHITENING, FILE_WHITENING = 1.0, 0.5


class Embedded(Method):
    """docs/neural.md describes the settings."""

    segmentation: Segmentation = "characters"
    vector_file: str | Path | None = None
    dimensions: int = 100
    balanced: bool = True
    random_state: int = 0

    def check_settings(self) -> None:
        super().check_settings()
        check_ranges(self.name, self.settings())

    def word_vectors(self) -> WordVectors:
        """The vectors that this model reads reviews with, as training left them."""
        self._check_fitted()
        return self.vectors_

    def _word2vec(self, corpus: Corpus) -> WordVectors:
        """The vectors of `vector_file`, or else new ones, whitened and of length 1."""
        if self.vector_file:
            found = _useful_part(self.vector_file, vocabulary(corpus, self.segmentation))
        else:
            found = Word2Vec(
                segmentation=self.segmentation,
                dimensions=self.dimensions,
                random_state=self.random_state,
            ).learn(corpus)
        strength = FILE_WHITENING if self.vector_file else OWN_WHITENING
        return replace(found, matrix=unit_rows(_whitened(found.matrix, strength)))

    def _rows(self, corpus: Corpus) -> Ragged:
        """Each text as rows of `vectors_`."""
        hashes = without_words(corpus.derive(token_hashes, self.segmentation), self.stop_words_)
        return Ragged(self.vectors_.rows(hashes.values), hashes.offsets)

    def _weights(self, positive: NDArray[np.bool_]) -> NDArray[np.float64]:
        share = positive.mean() if self.balanced else 0.5
        return 0.5 / np.where(positive, share, 1 - share)

    def _arrays(self) -> Arrays:
        return {
            "words": pack_strings(self.vectors_.words),
            "vectors": self.vectors_.matrix,
            "hashes": self.vectors_.hashes,
            "stop_words": self.stop_words_,
        }

    def _restore(self, saved: SavedModel) -> None:
        words = pl.Series("word", saved.strings("words"), pl.String)
        matrix = saved.array("vectors", np.float32, len(words), None)
        if not matrix.size:
            raise ValueError("there are no vectors")
        self.vectors_ = WordVectors(words, matrix, saved.array("hashes", np.uint32, len(words)))
        self.stop_words_ = saved.array("stop_words", np.uint32, None)


def _useful_part(path: str | Path, words: pl.DataFrame) -> WordVectors:
    vectors = WordVectors.load(path)
    rows = vectors.rows(words["hash"].to_numpy())
    coverage = np.average(rows != NO_WORD, weights=words["count"]) if len(words) else 0
    problem = (
        f"{path} has vectors for only {coverage:.0%} of the reviews' words. "
        "Check that it is for their language, and that segmentation splits them as it does."
    )
    if not coverage:
        raise PlauditError(problem)
    if coverage < LOW_COVERAGE:
        logging.getLogger("plaudit").warning(problem)
    spare = vectors.rows(vectors.hashes[:SPARE_WORDS])
    kept = np.setdiff1d(np.concatenate([rows, spare]), [NO_WORD])
    return WordVectors(vectors.words[kept], vectors.matrix[kept], vectors.hashes[kept])


def _whitened(matrix: NDArray[np.float32], strength: float) -> NDArray[np.float32]:
    """Spread vectors evenly in all directions. The less text word2vec had, the fewer it uses."""
    centred = unit_rows(matrix).astype(np.float64)
    centred -= centred.mean(axis=0)
    spreads, axes = np.linalg.eigh(centred.T @ centred)
    return (centred @ (axes / spreads.clip(1e-9) ** (strength / 2)) @ axes.T).astype(np.float32)
