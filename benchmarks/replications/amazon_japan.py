"""Amazon Japan without its duplicates, by JUMAN's words: macro F1 over ten folds."""

from collections.abc import Iterator

import plaudit
from benchmarks.replications.figures import Figure
from benchmarks.replications.pool_vectors import on_pool_vectors
from plaudit.models import LSTM, EmbeddingMean
from training.corpora import corpus

LSTM_MEAN, BEST = "mean of the LSTM's embeddings", "nbsvm, from nothing, by characters"
PUBLISHED = {LSTM_MEAN: "92.8, with duplicates"}
TARGETS = {"LSTM": 90, "LSTM, adversarial": 90, LSTM_MEAN: 90, BEST: 92.8}


def run() -> Iterator[Figure]:
    vectors = on_pool_vectors("ja", "juman")
    methods = {
        "mean of word2vec's vectors": EmbeddingMean(**vectors),
        LSTM_MEAN: EmbeddingMean(vectors="lstm", **vectors),
        "LSTM": LSTM(**vectors),
        "LSTM, adversarial": LSTM(adversarial=0.7, **vectors),
        BEST: "nbsvm",
    }
    result = plaudit.compare(corpus("ja/amazon"), methods)
    for name in methods:
        yield Figure(name, 100 * result[name].macro_f1, PUBLISHED.get(name, ""), TARGETS.get(name))
