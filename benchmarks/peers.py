"""Other tools, each as a function from a list of texts to a list of 0s and 1s."""

import re
import tempfile
from pathlib import Path

from benchmarks.measuring import timed

TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\u3040-\u30ff\u4e00-\u9fff]+|[!?.,。！？，]")
FASTTEXT_SETTINGS = {"wordNgrams": 2, "dim": 10, "epoch": 10, "lr": 0.5, "thread": 2, "verbose": 0}


def spaced(texts):
    """Tokens for fastText, which needs them made beforehand."""
    return [" ".join(TOKEN.findall(text.lower().replace("'", ""))) for text in texts]


def write_for_fasttext(texts, labels, path):
    lines = (f"__label__{y} {x}\n" for x, y in zip(spaced(texts), labels, strict=True))
    path.write_text("".join(lines), "utf-8")


def fit_fasttext(path):
    import fasttext

    return fasttext.train_supervised(str(path), **FASTTEXT_SETTINGS)


def train_fasttext(texts, labels):
    """fastText's own model, and the seconds that it took to train."""
    with tempfile.TemporaryDirectory() as folder:
        write_for_fasttext(texts, labels, path := Path(folder, "train.txt"))
        return timed(fit_fasttext, path)


def fasttext_labels(model, texts):
    return [int(names[0][-1]) for names in model.predict(spaced(texts))[0]]


def scikit_learn(language, texts, labels):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    grams = (
        {"ngram_range": (1, 2)} if language == "en" else {"ngram_range": (1, 3), "analyzer": "char"}
    )
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True, **grams), LinearSVC())
    return pipeline.fit(texts, labels).predict


def vader():
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    scores = SentimentIntensityAnalyzer().polarity_scores
    return lambda texts: [int(scores(text)["compound"] > 0) for text in texts]


def snownlp():
    from snownlp import SnowNLP

    return lambda texts: [int(SnowNLP(text).sentiments > 0.5) for text in texts]
