"""Training speed and accuracy of the linear and label-free methods, beside their peers.

python -m benchmarks.training [nbsvm classic nltk_maxent folds few unlabelled scoring scale]
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn import linear_model, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.class_weight import compute_sample_weight

import plaudit
from benchmarks import peers
from benchmarks.measuring import show, timed
from benchmarks.samples import sample
from plaudit.models import NBSVM, Adapted, MaxEnt
from plaudit.models.corpus import Corpus
from plaudit.models.methods import make_method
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
    for name in OWN_SPLITS:
        train, test = labelled(name, "train"), labelled(name, "test")
        model, seconds = timed(NBSVM().fit, *train, runs=2)
        peer, peer_seconds = peers.train_fasttext(*train)
        yield {
            "set": name,
            "nbsvm %": 100 * model.score(*test),
            "fastText %": 100 * np.mean(peers.fasttext_labels(peer, test[0]) == test[1]),
            "nbsvm s": seconds,
            "fastText s": peer_seconds,
            "ratio": peer_seconds / seconds,
        }


def classic():
    twins = {
        "multinomial-nb": naive_bayes.MultinomialNB(),
        "bernoulli-nb": naive_bayes.BernoulliNB(),
        "maxent": linear_model.LogisticRegression(max_iter=1000),
    }
    for name, analyzer in (("en/blitzer", "word"), ("zh/shopping", "char"), ("ja/amazon", "char")):
        train, test = labelled(name, "train"), labelled(name, "test")
        for ngrams in (1, 2):
            for method, peer in twins.items():
                features = CountVectorizer(
                    analyzer=analyzer, ngram_range=(1, ngrams), binary=method != "multinomial-nb"
                )
                ours = make_method(method, ngrams=ngrams, balanced=False)
                ours, seconds = timed(ours.fit, *train, runs=2)
                theirs, peer_seconds = timed(make_pipeline(features, peer).fit, *train)
                yield {
                    "set": name,
                    "method": f"{method}:ngrams={ngrams}",
                    "plaudit %": 100 * ours.score(*test),
                    "sklearn %": 100 * theirs.score(*test),
                    "plaudit s": seconds,
                    "sklearn s": peer_seconds,
                    "ratio": peer_seconds / seconds,
                }


def nltk_maxent():
    """NLTK's trainer is slow, so the set is small and it gets only ten iterations."""
    from nltk.classify import MaxentClassifier

    texts, labels = labelled("en/cr")

    def fit():
        features = (dict.fromkeys(text.split(), True) for text in texts)
        return MaxentClassifier.train(
            list(zip(features, labels, strict=True)), max_iter=10, trace=0
        )

    seconds, peer_seconds = timed(MaxEnt(ngrams=1).fit, texts, labels, runs=2)[1], timed(fit)[1]
    yield {"maxent s": seconds, "NLTK s": peer_seconds, "ratio": peer_seconds / seconds}


def folds():
    """Accuracy over ten folds of sets that nothing built in has learned from."""
    sets = {name: labelled(name) for name in ("en/cr", "en/mr", "zh/waimai")}
    corpora = {name: Corpus(texts) for name, (texts, _) in sets.items()}
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    for method in QUICK_METHODS:
        row = {"method": method}
        for name, (_, labels) in sets.items():
            scores = cross_val_score(make_method(method), corpora[name], labels, cv=splitter)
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


def scoring():
    """Speed beside VADER, on 2,000 reviews at once and on one short review."""
    texts, labels = labelled("en/yelp")
    batch, short = (
        texts[:2000],
        "The battery is not bad, but the lid leaks and support never replied.",
    )
    scorers = {"VADER": peers.vader()}
    scorers |= {
        name: make_method(name).fit(texts[-2000:], labels[-2000:]).predict_proba
        for name in QUICK_METHODS
    }
    for name, score in scorers.items():
        yield {
            "method": name,
            "MB/s": len("".join(batch).encode()) / 1e6 / timed(score, batch, runs=2)[1],
            "one review, us": 1e6 * timed(score, [short], runs=50)[1],
        }


def write_many(folder, count):
    """Short pool reviews, each with a word of its own, so that the vocabulary keeps growing."""
    names = ("en/android_apps", "en/pros_cons", "en/social_apps", "zh/shopping", "ja/music_apps")
    rows = pl.concat(corpus(name).drop_nulls("label").select("text", "label") for name in names)
    for part in range(count // 200_000):
        word = pl.int_range(pl.len()).hash(part).cast(pl.String).str.head(9)
        some = rows.sample(200_000, with_replacement=True, seed=part)
        some.with_columns(text=pl.col("text") + " " + word).write_parquet(
            folder / f"{part}.parquet"
        )


def peak_own_memory(command):
    """Run a command, and return its most memory in GB, mapped files aside. Needs Linux."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"RssAnon:\s*(\d+)", status))])
            time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6


def scale():
    """`plaudit train` on 600,000 reviews, and on 6 million."""
    for count in (600_000, 6_000_000):
        with tempfile.TemporaryDirectory() as folder:
            (reviews := Path(folder, "reviews")).mkdir()
            write_many(reviews, count)
            for method in ("adapted", "nbsvm"):
                arguments = ["train", reviews, "--method", method, "-o", Path(folder, "model")]
                peak, seconds = timed(
                    peak_own_memory, [sys.executable, "-m", "plaudit", *arguments]
                )
                yield {"method": method, "reviews": count, "s": seconds, "peak GB": peak}


def main(names):
    subjects = (nbsvm, classic, nltk_maxent, folds, few, unlabelled, scoring, scale)
    for subject in subjects:
        if subject.__name__ in names or not names:
            print(f"{subject.__name__}\n")
            show(list(subject()), decimals=2)


if __name__ == "__main__":
    main(sys.argv[1:])
