"""The peers, as jobs. Each imports only its own library, so that its peak memory is its own."""

from dataclasses import replace
from functools import partial

from benchmarks import peers
from benchmarks.speed.inputs import TRAINING, scratch
from benchmarks.speed.runner import Job, python

FASTTEXT_PREDICT = """
import sys, fasttext, polars as pl
from benchmarks.peers import spaced
_, model, source, output = sys.argv
table = pl.read_csv(source)
labels, chances = fasttext.load_model(model).predict(spaced(table["text"].fill_null("")))
labels, chances = [label[0] for label in labels], [float(chance[0]) for chance in chances]
table.with_columns(label=pl.Series(labels), chance=pl.Series(chances)).write_csv(output)
"""
FASTTEXT_TRAIN = """
import sys, polars as pl
from benchmarks.peers import train_fasttext
table = pl.read_csv(sys.argv[1])
train_fasttext(table["text"], (table["stars"] > 3).cast(int))[0].save_model(sys.argv[2])
"""
# The `csv` module starts sooner than pandas or Polars.
COUNT_NGRAMS = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
CountVectorizer(analyzer=sys.argv[2], ngram_range=(1, 2)).fit_transform(texts)
"""


def is_english(reviews):
    return reviews.language == "en"


def analyzer(language):
    return "word" if language == "en" else "char"


def _fasttext(language):
    return peers.train_fasttext(*TRAINING[language].labelled())[0]


def _fasttext_scoring(reviews):
    return partial(_fasttext(reviews.language).predict, peers.spaced(reviews.texts()))


def _fasttext_training(reviews):
    path = scratch() / "fasttext.txt"
    peers.write_for_fasttext(*reviews.labelled(), path)
    return partial(peers.fit_fasttext, path)


def _fasttext_predict_script(reviews):
    _fasttext(reviews.language).save_model(model := str(scratch() / "fasttext.bin"))
    return python("-c", FASTTEXT_PREDICT, model, reviews.path, scratch() / "out.csv")


def fasttext_app():
    """What a user of fastText would serve, for `uvicorn --factory`."""
    from fastapi import FastAPI
    from fastapi.responses import JSONResponse
    from pydantic import create_model

    app, model = FastAPI(), _fasttext("en")

    @app.post("/predict")
    async def predict(body: create_model("Texts", texts=list[str])):
        answers = zip(*model.predict(peers.spaced(body.texts)), strict=True)
        return JSONResponse([{"label": label[0], "p": float(p[0])} for label, p in answers])

    return app


FASTTEXT = Job("fastText", _fasttext_scoring, most=100_000)
FASTTEXT_TRAINING = Job("fastText", _fasttext_training, most=100_000)
FASTTEXT_PREDICT_SCRIPT = Job("a fastText script", _fasttext_predict_script, "csv", most=100_000)
FASTTEXT_TRAIN_SCRIPT = Job(
    "a fastText script",
    lambda r: python("-c", FASTTEXT_TRAIN, r.path, scratch() / "fasttext.bin"),
    "csv",
    most=50_000,
)
VADER = Job("VADER", lambda r: partial(peers.vader(), r.texts()), takes=is_english, most=5000)
SNOWNLP = Job(
    "SnowNLP",
    lambda r: partial(peers.snownlp(), r.texts()),
    takes=lambda r: r.language == "zh",
    most=100,
)
#: The mark for one review in any language.
VADER_ON_ENGLISH = Job("VADER", lambda r: VADER.prepare(replace(r, language="en")))


def _vectorizer(language, ngrams=2, binary=False):
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=analyzer(language), ngram_range=(1, ngrams), binary=binary)


def _counting(prepare, format):
    """A report may take as long as counting the 1-2-grams of words, or twice that of characters."""
    name = "counting" if format == "parquet" else "a script counting"
    words = Job(f"{name} words", prepare, format, is_english, most=50_000)
    return {words: 1, replace(words, name=f"{name} characters", takes=_is_unspaced): 0.5}


def _is_unspaced(reviews):
    return not is_english(reviews)


COUNTING = _counting(lambda r: partial(_vectorizer(r.language).fit_transform, r.texts()), "parquet")
COUNTING_SCRIPT = _counting(
    lambda r: python("-c", COUNT_NGRAMS, r.path, analyzer(r.language)), "csv"
)


def pipeline(spec, language):
    """scikit-learn's twin of a classic method."""
    from sklearn import linear_model, naive_bayes
    from sklearn.pipeline import make_pipeline

    name, _, ngrams = spec.partition(":ngrams=")
    learner = {
        "multinomial-nb": naive_bayes.MultinomialNB(),
        "bernoulli-nb": naive_bayes.BernoulliNB(),
        "maxent": linear_model.LogisticRegression(max_iter=1000),
    }[name]
    binary = name != "multinomial-nb"
    return make_pipeline(_vectorizer(language, int(ngrams or 2), binary), learner)


def nltk_maxent(reviews):
    """Ten iterations, which leave it far from converged."""
    from nltk.classify import MaxentClassifier

    split = str.split if is_english(reviews) else list
    texts, labels = reviews.labelled()

    def fit():
        rows = [(dict.fromkeys(split(x), True), y) for x, y in zip(texts, labels, strict=True)]
        return MaxentClassifier.train(rows, max_iter=10, trace=0)

    return fit
