"""Wang and Manning's baselines, and our defaults beside them: accuracy."""

from collections.abc import Iterator

import plaudit
from benchmarks.replications.figures import Figure
from training.corpora import corpus

# Each method's published figure, and our target for it.
SETS = {
    "en/mr": {"nbsvm": ("79.4", None), "multinomial-nb": ("79.0", None), "adapted": ("", None)},
    "en/cr": {
        "nbsvm": ("81.8", 81),
        "multinomial-nb": ("80.0", None),
        "adapted": ("", 85),
        "maxent": ("", 79),
        "lexicon": ("", 70),
    },
    # `adapted` starts from weights that have seen this set's training rows.
    "en/imdb": {"nbsvm": ("91.22", 92), "multinomial-nb": ("86.59", None)},
}


def run() -> Iterator[Figure]:
    for name, methods in SETS.items():
        split_column = "split" if name == "en/imdb" else None
        result = plaudit.compare(corpus(name), list(methods), split_column=split_column)
        for method, (published, target) in methods.items():
            yield Figure(f"{name}, {method}", 100 * result[method].accuracy, published, target)
