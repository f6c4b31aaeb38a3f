"""Hu and Liu's 14 products: accuracy on their opinion sentences, over ten folds."""

from collections.abc import Iterator
from itertools import product

import plaudit
from benchmarks.replications.figures import Figure
from plaudit.models import Lexicon
from plaudit.reporting.comparison.narrative import chance
from plaudit.reporting.comparison.result import Comparison
from training.corpora import CORPORA

RAW = CORPORA / "raw"
LEARNERS = ("multinomial-nb", "bernoulli-nb", "maxent")
FEATURES = {"unigrams": "ngrams=1", "bigrams": "ngrams=2", "phrases": "ngrams=1:phrases=true"}
SELECTIONS = {"": "", ", top 2,000": ":select=2000"}
WINS, NO_GAIN = "ahead, p < 0.0001", "no gain"
# Each published finding, and the pairs that bear on it.
FINDINGS = [
    *(("maxent, bigrams", f"{bayes}, bigrams", WINS) for bayes in LEARNERS[:2]),
    ("maxent, bigrams", "multinomial-nb, unigrams", WINS),
    ("maxent, bigrams", "maxent, unigrams", WINS),
    ("maxent, bigrams", "lexicon", WINS),
    ("multinomial-nb, unigrams", "bernoulli-nb, unigrams", "barely differ, p = 0.048"),
    *((f"{learner}, phrases", f"{learner}, unigrams", NO_GAIN) for learner in LEARNERS),
    *((f"{learner}, bigrams, top 2,000", f"{learner}, bigrams", NO_GAIN) for learner in LEARNERS),
]


def run() -> Iterator[Figure]:
    files = [path for path in RAW.glob("product_reviews_*/*.txt") if path.stem != "README"]
    methods = {"lexicon": Lexicon(lexicon=RAW / "opinion_lexicon")}
    for learner, features, selection in product(LEARNERS, FEATURES, SELECTIONS):
        # The textbook methods keep the classes' own shares.
        spec = f"{learner}:balanced=false:{FEATURES[features]}{SELECTIONS[selection]}"
        methods[f"{learner}, {features}{selection}"] = spec
    result = plaudit.compare(sorted(files), methods, metric="accuracy")
    for name in methods:
        yield Figure(name, 100 * result[name].accuracy)
    for first, second, published in FINDINGS:
        yield Figure(f"{first} against {second}", _tested(result, first, second), published)


def _tested(result: Comparison, first: str, second: str) -> str:
    pair = next(pair for pair in result.experiment.pairs if {pair.a, pair.b} == {first, second})
    lead = 100 * pair.difference * (1 if pair.a == first else -1)
    plain, corrected = chance(pair.t_test_p_value), chance(pair.unadjusted_p_value)
    return f"{lead:+.1f}; p {plain}, corrected {corrected}"
