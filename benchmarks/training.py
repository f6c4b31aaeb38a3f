"""Training speed and accuracy of the linear and label-free methods, beside their peers.

python -m benchmarks.training [nbsvm] [classic] [folds] [few] [rules] [scale]
"""

import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn import linear_model, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from plaudit.models import NBSVM
from plaudit.models.corpus import Corpus
from plaudit.models.methods import make_method
from training.corpora import corpus

OWN_SPLITS = ("en/imdb", "en/amazon24", "zh/shopping", "zh/chnsenticorp", "ja/amazon", "ja/webis")
TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+|[!?.,。！？，]")


def timed(work, *arguments, runs=1, **options):
    """The result, and the best time."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work(*arguments, **options)
        times.append(time.perf_counter() - began)
    return result, min(times)


def labelled(name, split=None):
    rows = corpus(name).drop_nulls("label")
    rows = (rows.filter(split=split) if split else rows).sample(fraction=1, shuffle=True, seed=0)
    return rows["text"].to_list(), rows["label"].to_numpy()


def fasttext_beside(texts, labels, test_texts, test_labels):
    """fastText's accuracy and time, on text that was tokenised and written beforehand."""
    import fasttext

    def spaced(text):
        return " ".join(TOKEN.findall(text.lower().replace("'", "")))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = (f"__label__{y} {spaced(x)}\n" for x, y in zip(texts, labels, strict=True))
        path.write_text("".join(lines), "utf-8")
        settings = {"wordNgrams": 2, "dim": 10, "epoch": 10, "lr": 0.5, "thread": 2, "verbose": 0}
        model, seconds = timed(fasttext.train_supervised, str(path), **settings)
    guesses, _ = model.predict([spaced(text) for text in test_texts])
    return np.mean([int(guess[0][-1]) for guess in guesses] == test_labels), seconds


def nbsvm():
    for name in OWN_SPLITS:
        train, test = labelled(name, "train"), labelled(name, "test")
        model, seconds = timed(NBSVM().fit, *train, runs=2)
        peer_accuracy, peer_seconds = fasttext_beside(*train, *test)
        yield {
            "set": name,
            "nbsvm %": 100 * model.score(*test),
            "fastText %": 100 * peer_accuracy,
            "nbsvm s": seconds,
            "fastText s": peer_seconds,
            "ratio": peer_seconds / seconds,
        }


def classic():
    peers = {
        "multinomial-nb": naive_bayes.MultinomialNB(),
        "bernoulli-nb": naive_bayes.BernoulliNB(),
        "maxent": linear_model.LogisticRegression(max_iter=1000),
    }
    for name, analyzer in (("en/blitzer", "word"), ("zh/shopping", "char"), ("ja/amazon", "char")):
        train, test = labelled(name, "train"), labelled(name, "test")
        for ngrams in (1, 2):
            for method, peer in peers.items():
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


def folds():
    """Ten folds of sets that nothing built in has learned from."""
    sets = {name: labelled(name) for name in ("en/cr", "en/mr", "zh/waimai")}
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    for method in ("nbsvm", "maxent", "multinomial-nb", "bernoulli-nb"):
        row = {"method": method}
        for name, (texts, labels) in sets.items():
            scores = cross_val_score(make_method(method), Corpus(texts), labels, cv=splitter)
            row[name] = 100 * scores.mean()
        yield row


def main(names):
    subjects = {subject.__name__: subject for subject in (nbsvm, classic, folds)}
    with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=2, tbl_formatting="MARKDOWN"):
        pl.Config.set_tbl_hide_dataframe_shape().set_tbl_hide_column_data_types()
        pl.Config.set_tbl_width_chars(200)
        for name in names or subjects:
            print(pl.DataFrame(subjects[name]()), end="\n\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
