"""Ten folds of naive Bayes and MaxEnt: `compare` beside scikit-learn's `cross_validate`.

python -m benchmarks.comparing
"""

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import plaudit
from benchmarks.measuring import show, timed
from training.corpora import corpus

ANALYZERS = {"en/mr": "word", "zh/waimai": "char"}


def with_scikit_learn(reviews, analyzer):
    texts, labels = reviews["text"].to_list(), reviews["label"].to_numpy()
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    for learner, binary in ((MultinomialNB(), False), (LogisticRegression(max_iter=1000), True)):
        features = CountVectorizer(analyzer=analyzer, ngram_range=(1, 2), binary=binary)
        cross_validate(make_pipeline(features, learner), texts, labels, cv=folds, n_jobs=-1)


def measure(name):
    reviews = corpus(name).drop_nulls("label")
    _, ours = timed(plaudit.compare, reviews, "multinomial-nb,maxent", runs=3)
    _, theirs = timed(with_scikit_learn, reviews, ANALYZERS[name], runs=2)
    _, default = timed(plaudit.compare, reviews, runs=2)
    times = {"plaudit, s": ours, "scikit-learn, s": theirs, "ratio": theirs / ours}
    return {"set": name, "reviews": len(reviews), **times, "the six defaults, s": default}


if __name__ == "__main__":
    show([measure(name) for name in ANALYZERS], decimals=2)
