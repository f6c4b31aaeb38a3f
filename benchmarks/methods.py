"""The accuracy of the linear and label-free methods.

python -m benchmarks.methods [nbsvm folds few unlabelled]
"""

import sys

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.utils.class_weight import compute_sample_weight

import plaudit
from benchmarks import peers
from benchmarks.measuring import show
from benchmarks.samples import sample
from plaudit.models import NBSVM, Adapted
from plaudit.models.corpus import Corpus
from plaudit.models.estimators import estimator_class
from training.corpora import corpus

OWN_SPLITS = ("en/imdb", "en/amazon24", "zh/shopping", "zh/chnsenticorp", "ja/amazon", "ja/webis")
UNSEEN_SETS = (
    *("en/yelp", "en/steam", "en/alexa", "en/cr", "en/sst2"),
    *("zh/waimai", "zh/eprstmt", "zh/openrice"),
)
QUICK_METHODS = (
    *("adapted", "nbsvm", "maxent", "multinomial-nb", "bernoulli-nb"),
    *("lexicon", "rules", "pmi"),
)


def labelled(name, split=None):
    rows = corpus(name).drop_nulls("label")
    rows = (rows.filter(split=split) if split else rows).sample(fraction=1, shuffle=True, seed=0)
    return rows["text"].to_list(), rows["label"].to_numpy()


def nbsvm():
    """Accuracy on each set's own split, beside fastText."""
    for name in OWN_SPLITS:
        train, (texts, labels) = labelled(name, "train"), labelled(name, "test")
        theirs = peers.fasttext_labels(peers.train_fasttext(*train)[0], texts)
        yield {
            "set": name,
            "nbsvm %": 100 * NBSVM().fit(*train).score(texts, labels),
            "fastText %": 100 * np.mean(theirs == labels),
        }


def folds():
    """Accuracy over ten folds of sets that nothing built in has learned from."""
    sets = {name: labelled(name) for name in ("en/cr", "en/mr", "zh/waimai")}
    corpora = {name: Corpus(texts) for name, (texts, _) in sets.items()}
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    for method in QUICK_METHODS:
        row, estimator = {"method": method}, estimator_class(method)()
        for name, (_, labels) in sets.items():
            scores = cross_val_score(estimator, corpora[name], labels, cv=splitter)
            row[name] = 100 * scores.mean()
        yield row


def calibration_error(chances, labels):
    """Expected calibration error over ten bins, with the two classes weighing the same."""
    bins, weights = (chances * 10).astype(int), compute_sample_weight("balanced", labels)
    return np.abs(np.bincount(bins, weights * (chances - labels))).sum() / len(labels)


def few():
    """`adapted` on 200 random labels, five times, beside the built-in model on the other rows."""
    for name in UNSEEN_SETS:
        texts, labels = labelled(name)
        texts, trials = Corpus(texts), []
        built_in = plaudit.load().judge(texts.buffer).p_positive
        for seed in range(5):
            train, test = np.split(np.random.default_rng(seed).permutation(len(labels)), [200])
            adapted = Adapted().fit(texts[train], labels[train]).predict_proba(texts[test])[:, 1]
            scores = (
                balanced_accuracy_score(labels[test], p > 0.5) for p in (built_in[test], adapted)
            )
            trials.append([*scores, calibration_error(adapted, labels[test])])
        before, after, errors = 100 * np.transpose(trials)
        yield {
            "set": name,
            "built-in %": before.mean(),
            "adapted %": after.mean(),
            "worst change": (after - before).min(),
            "calibration error %": errors.mean(),
        }


def unlabelled():
    """Accuracy with no labels, on the balanced samples of sets that are not in the pool."""
    models = {name: plaudit.load(name) for name in ("lexicon", "rules", "pmi")}
    for name in UNSEEN_SETS:
        rows = sample(name).select("text", "label")
        yield {"set": name} | {method: 100 * model.score(*rows) for method, model in models.items()}


def main(names):
    subjects = (nbsvm, folds, few, unlabelled)
    for subject in subjects:
        if subject.__name__ in names or not names:
            print(f"{subject.__name__}\n")
            show(list(subject()), decimals=1)


if __name__ == "__main__":
    main(sys.argv[1:])
