"""Learning word vectors from text, with gensim."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from plaudit.errors import PlauditError
from plaudit.extras import require
from plaudit.io.memory import texts_as_table
from plaudit.io.reading import Batch, open_aloud
from plaudit.models.corpus import Corpus
from plaudit.models.neural.limits import check_ranges
from plaudit.models.neural.vectors import NO_WORD, WordVectors
from plaudit.models.prediction import whole_texts
from plaudit.models.settings import annotations, check_setting
from plaudit.models.tokenising import Ragged, Segmentation, token_hashes, vocabulary

# A word seen once teaches little, and is left out unless there are few others.
FEWEST_WORDS = 1000
# gensim drops the rest of a longer text without saying so.
LONGEST_SENTENCE = 10_000
# Unless told, it reads the text often enough to meet this many tokens, within these limits.
ENOUGH_TOKENS, FEWEST_EPOCHS, MOST_EPOCHS = 3_000_000, 3, 20


def common_words(corpus: Corpus, segmentation: Segmentation) -> pl.DataFrame:
    """The rows of `vocabulary` that get a vector."""
    words = vocabulary(corpus, segmentation)
    if words.is_empty():
        raise PlauditError("The training reviews hold no words. Check the text column.")
    return words.head(max(FEWEST_WORDS, int((words["count"] > 1).sum())))


def blank_vectors(words: pl.DataFrame, dimensions: int) -> WordVectors:
    matrix = np.zeros((len(words), dimensions), np.float32)
    return WordVectors(words["word"], matrix, words["hash"].to_numpy())


@dataclass(frozen=True, kw_only=True)
class Word2Vec:
    """docs/neural.md describes the settings."""

    segmentation: Segmentation = "characters"
    dimensions: int = 100
    algorithm: Literal["skip-gram", "cbow"] = "skip-gram"
    window: int = 5
    epochs: int | None = None
    threads: int = 1
    random_state: int = 0

    def __post_init__(self) -> None:
        require("neural", "gensim", "tqdm")
        for name, value in asdict(self).items():
            check_setting(f"word2vec's {name}", value, annotations(Word2Vec)[name])
        check_ranges("word2vec", asdict(self))

    def read(self, batches: Iterable[Batch]) -> WordVectors:
        return self.learn(Corpus(pl.concat(whole_texts(batch.reviews) for batch in batches)))

    def learn(self, corpus: Corpus) -> WordVectors:
        import gensim

        from plaudit.models.progress import progress

        words = common_words(corpus, self.segmentation)
        vectors = blank_vectors(words, self.dimensions)
        hashes = corpus.derive(token_hashes, self.segmentation)
        rows = vectors.rows(hashes.values)
        texts = Ragged(rows, hashes.offsets).keep(rows != NO_WORD)
        enough = ENOUGH_TOKENS // len(texts.values)
        epochs = self.epochs or min(max(enough, FEWEST_EPOCHS), MOST_EPOCHS)

        model = gensim.models.Word2Vec(
            vector_size=self.dimensions,
            sg=self.algorithm == "skip-gram",
            window=self.window,
            min_count=1,
            workers=self.threads,
            seed=self.random_state,
        )
        model.build_vocab_from_freq(dict(enumerate(words["count"])))
        with progress(epochs * len(corpus), "Word vectors") as bar:
            sentences = _sentences(texts, epochs, self.random_state, bar)
            model.train(sentences, total_words=epochs * len(texts.values), epochs=1)
        vectors.matrix[model.wv.index_to_key] = model.wv.vectors
        return vectors


def _sentences(texts: Ragged, epochs: int, seed: int, bar: Any) -> Iterator[list[int]]:
    """Every epoch in one stream, each in a new order: exports come sorted by product or stars."""
    random, bounds = np.random.default_rng(seed), texts.offsets.tolist()
    for _ in range(epochs):
        for row in random.permutation(len(bounds) - 1).tolist():
            for start in range(bounds[row], bounds[row + 1], LONGEST_SENTENCE):
                yield texts.values[start : min(start + LONGEST_SENTENCE, bounds[row + 1])].tolist()
            bar.update()


def word_vectors(reviews: Any, **options: Any) -> WordVectors:
    """Train word2vec on the reviews of a file, a folder or a table, or on a list of texts.

    `options` are `segmentation`, `dimensions`, `algorithm`, `window`, `epochs`, `threads` and
    `random_state`, and those of `plaudit.read`.
    """
    settings = {name: options.pop(name) for name in annotations(Word2Vec) if name in options}
    source = reviews if isinstance(reviews, str) else texts_as_table(reviews)
    return Word2Vec(**settings).read(open_aloud(source, options).batches())
