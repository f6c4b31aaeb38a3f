"""1,000 Chinese hotel reviews, by words: accuracy over ten folds, with copies in one fold."""

from collections.abc import Iterator

import plaudit
from benchmarks.replications.figures import Figure
from benchmarks.replications.pool_vectors import on_pool_vectors
from plaudit.models import CNN, LSTM
from training.corpora import corpus

# The published accuracy, on test rows and on training rows.
PUBLISHED = {
    "naive Bayes": ("69", "91"),
    "logistic regression": ("57", "93"),
    "CNN": ("85", "99"),
}
TARGETS = {"CNN": 85, "LSTM": 80}


def run() -> Iterator[Figure]:
    vectors = on_pool_vectors("zh", "words")
    methods = {
        "rules": "rules",
        "naive Bayes": "multinomial-nb:ngrams=1:segmentation=words",
        "logistic regression": "maxent:ngrams=1:segmentation=words",
        "CNN": CNN(**vectors),
        "LSTM": LSTM(**vectors),
        "CNN, default options": CNN(),
    }
    result = plaudit.compare(corpus("zh/hotels_1000"), methods, metric="accuracy")
    for name in methods:
        published, _ = PUBLISHED.get(name, ("", ""))
        yield Figure(name, 100 * result[name].accuracy, published, TARGETS.get(name))
    for name, (_, published) in PUBLISHED.items():
        yield Figure(f"{name}, on its training rows", 100 * result[name].train_accuracy, published)
