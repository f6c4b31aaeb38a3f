"""Each method's training and scoring, the tagger, and `compare`."""

from dataclasses import replace
from functools import cache, partial
from importlib import import_module

import plaudit
from benchmarks import peers
from benchmarks.speed import rivals
from benchmarks.speed.files import THIN
from benchmarks.speed.inputs import TRAINING, Reviews, each_language, scratch
from benchmarks.speed.product import REPORT_COMMAND, call, command
from benchmarks.speed.runner import STARTED, Job, Row, Section, python

HASHED = ("adapted", "nbsvm")
CLASSIC = ("multinomial-nb", "bernoulli-nb", "maxent")
UNSUPERVISED = ("lexicon", "rules", "pmi")
NETWORKS = ("cnn", "lstm")
ONE_EPOCH = {"vectors": "random", "epochs": 1, "patience": None}
#: A neural model's speed owes little to what it has learned, so it learns from few reviews.
NEURAL_TRAINING_ROWS = 300
WORD2VEC_EPOCHS = 3
TAGGER_SENTENCES = 5000
COMPARED = ("multinomial-nb", "maxent")


def unfitted(spec):
    from plaudit.models.methods import make_method

    return make_method(spec, **(ONE_EPOCH if spec in NETWORKS else {}))


def fitted(spec, language):
    if spec == "fast":
        return plaudit.load()
    rows = NEURAL_TRAINING_ROWS if spec in (*NETWORKS, "embedding-mean") else None
    return unfitted(spec).fit(*(column[:rows] for column in TRAINING[language].labelled()))


def training(spec, name=None):
    return Job(name or f"`{spec}`", lambda r: partial(unfitted(spec).fit, *r.labelled()))


def scoring(spec, name=None):
    def prepare(reviews):
        return partial(fitted(spec, reviews.language).predict_proba, reviews.texts())

    return Job(name or f"`{spec}`", prepare)


def twin_training(spec):
    def prepare(reviews):
        return partial(rivals.pipeline(spec, reviews.language).fit, *reviews.labelled())

    return Job(f"scikit-learn's {spec}", prepare, most=50_000)


def twin_scoring(spec):
    @cache
    def twin(language):
        return rivals.pipeline(spec, language).fit(*TRAINING[language].labelled())

    name = f"scikit-learn's {spec}"
    return Job(name, lambda r: partial(twin(r.language).predict_proba, r.texts()), most=10_000)


def saved_model_command(reviews):
    fitted("adapted", reviews.language).save(model := scratch() / "adapted.plaudit")
    return command("predict", "--model", str(model)).prepare(reviews)


def text_command(reviews):
    return python("-m", "plaudit", "predict", "--text", *reviews.texts())


def network_rows(kind):
    def plain(work, name):
        def prepare(reviews):
            return getattr(import_module("benchmarks.speed.networks"), work)(kind, reviews)

        return Job(name, prepare, most=1000)

    return [
        Row(training(kind, f"`{kind}`, an epoch"), {plain("epoch", f"a plain {kind} epoch"): 2}),
        Row(scoring(kind, f"`{kind}`, scoring"), {plain("scoring", f"a plain {kind}"): None}),
    ]


def word2vec(reviews):
    return partial(plaudit.word_vectors, reviews.texts(), epochs=WORD2VEC_EPOCHS)


def gensim_word2vec(reviews):
    from gensim.models import Word2Vec

    sentences = [text.split() for text in peers.spaced(reviews.texts())]
    return partial(Word2Vec, sentences, sg=1, min_count=2, epochs=WORD2VEC_EPOCHS, workers=1)


def train_our_tagger(sentences):
    from plaudit.text.hmm import HmmTagger

    return HmmTagger.train(sentences).tag


def train_nltk_tagger(sentences):
    from nltk.probability import LidstoneProbDist
    from nltk.tag.hmm import HiddenMarkovModelTrainer

    def smoothed(counts, bins):
        return LidstoneProbDist(counts, 0.1, bins)

    return HiddenMarkovModelTrainer().train_supervised(sentences, smoothed).tag_sents


@cache
def masc():
    from training.tagger import masc_sentences

    return masc_sentences()


def tagger_training(name, train):
    return Job(name, lambda r: partial(train, masc()[: r.count]), takes=lambda r: r.count > 1)


def tagging(name, train, most=None):
    tagger = cache(lambda: train(masc()[:TAGGER_SENTENCES]))

    def prepare(reviews):
        return partial(tagger(), [text.split() or ["."] for text in peers.spaced(reviews.texts())])

    return Job(name, prepare, most=most)


def cross_validation(reviews):
    from joblib.externals.loky import get_reusable_executor
    from sklearn.model_selection import StratifiedKFold, cross_validate

    # Its idle workers would keep this process alive for five minutes.
    STARTED.callback(lambda: get_reusable_executor(reuse=True).shutdown())
    texts, labels = reviews.labelled()
    pipelines = [rivals.pipeline(spec, reviews.language) for spec in COMPARED]
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    return lambda: [cross_validate(each, texts, labels, cv=folds, n_jobs=-1) for each in pipelines]


def is_small(reviews):
    return reviews.count <= 1000


READY_MADE = {rivals.VADER: 2, rivals.SNOWNLP: 2}
NLTK_MAXENT = Job("NLTK", rivals.nltk_maxent, most=100)
CROSS_VALIDATION = Job("`cross_validate`", cross_validation)
HASHED_TRAINING = [
    Row(training("nbsvm"), {rivals.FASTTEXT_TRAINING: 4}),
    Row(training("adapted"), {rivals.FASTTEXT_TRAINING: 2}),
]

SECTIONS = {
    "one": Section(
        each_language(1),
        [
            *(
                Row(scoring(spec), {rivals.VADER_ON_ENGLISH: 1})
                for spec in ("fast", *HASHED, *CLASSIC, *UNSUPERVISED, "embedding-mean", *NETWORKS)
            ),
            *(
                Row(call(function, "list"), {rivals.VADER_ON_ENGLISH: None})
                for function in ("predict", "explain", "opinions")
            ),
            Row(Job("`plaudit predict --text`", text_command), {rivals.FASTTEXT_PREDICT_SCRIPT: 2}),
        ],
    ),
    "train": Section(
        each_language(1000, 20_000),
        [
            *HASHED_TRAINING,
            *(Row(training(s), {twin_training(s): 2}) for s in (*CLASSIC, "maxent:ngrams=1")),
            Row(
                replace(training("maxent:ngrams=1", "`maxent:ngrams=1`, again"), takes=is_small),
                {NLTK_MAXENT: 2},
            ),
            Row(training("pmi"), dict.fromkeys(rivals.COUNTING)),
            Row(command("train"), {rivals.FASTTEXT_TRAIN_SCRIPT: None}),
        ],
    ),
    "score": Section(
        each_language(1000, 20_000),
        [
            *(Row(scoring(spec), {rivals.FASTTEXT: 2}) for spec in HASHED),
            *(Row(scoring(spec), {twin_scoring(spec): 2}) for spec in CLASSIC),
            *(Row(scoring(spec), READY_MADE) for spec in UNSUPERVISED),
            Row(scoring("embedding-mean"), {rivals.FASTTEXT: 2}),
            Row(
                Job("`plaudit predict --model FILE`", saved_model_command, "csv"),
                {rivals.FASTTEXT_PREDICT_SCRIPT: 2},
            ),
        ],
    ),
    "neural": Section(
        [*each_language(1000), Reviews("en", 10_000)],
        [
            *(row for kind in NETWORKS for row in network_rows(kind)),
            Row(Job("`word_vectors`", word2vec), {Job("gensim", gensim_word2vec): THIN}),
        ],
    ),
    "tagger": Section(
        [Reviews("en", count) for count in (1, 1000, 20_000)],
        [
            Row(
                tagger_training("training", train_our_tagger),
                {tagger_training("NLTK's training", train_nltk_tagger): 2},
            ),
            Row(tagging("tagging", train_our_tagger), {tagging("NLTK", train_nltk_tagger, 100): 2}),
        ],
    ),
    "compare": Section(
        each_language(1000, 10_000),
        [
            Row(
                Job("two methods", lambda r: partial(plaudit.compare, r.table(), COMPARED)),
                {CROSS_VALIDATION: 2},
            ),
            Row(replace(call("compare"), name="the six defaults"), {CROSS_VALIDATION: None}),
        ],
    ),
    "million": Section(
        each_language(1_000_000),
        [
            REPORT_COMMAND,
            *HASHED_TRAINING,
            *(
                Row(replace(training(spec), takes=rivals.is_english), {twin_training(spec): 2})
                for spec in COMPARED
            ),
        ],
    ),
}
