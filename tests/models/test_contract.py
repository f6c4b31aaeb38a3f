"""One suite for every method."""

import inspect
import pickle
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import plaudit
from plaudit import PlauditError, models
from plaudit.models.contract import Model
from plaudit.models.corpus import Corpus
from plaudit.models.estimators import as_estimator
from plaudit.models.methods import METHODS, make_method
from plaudit.models.storage import read_model, write_model
from tests.models.tiny_encoders import tiny_model

SMALL_NETWORK = "dimensions=16,epochs=8,batch_size=16,vector_rate=0.03"
QUICK = {
    "cnn": f"cnn:maps=8,learning_rate=0.02,{SMALL_NETWORK}",
    "lstm": f"lstm:units=16,learning_rate=0.03,patience=none,{SMALL_NETWORK}",
}
ODD_TEXTS = ["", None, " ", "!!!", "👍", "12345", "Très bien", "好", "\0", "<br>", "good " * 3000]


@pytest.fixture(scope="module", params=METHODS)
def method(request, tmp_path_factory, toy_reviews):
    if METHODS[request.param][0].startswith(("neural", "encoder")) and not find_spec("torch"):
        pytest.skip("needs the neural extra")
    if request.param == "transformer":
        encoder = str(tiny_model(tmp_path_factory.mktemp("encoder"), texts=toy_reviews[0]))
        return models.Transformer(epochs=6, learning_rate=0.003, encoder=encoder)
    return as_estimator(make_method(QUICK.get(request.param, request.param)))


@pytest.fixture(scope="module")
def fitted(method, toy_reviews):
    return clone(method).fit(*toy_reviews)


@pytest.fixture(scope="module")
def saved(fitted, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "model.plaudit"
    fitted.save(path)
    return path


def assert_same(first, second):
    np.testing.assert_allclose(first, second, atol=1e-5)


def test_is_exported_with_keyword_only_settings(method):
    assert getattr(models, type(method).__name__) is type(method)
    parameters = inspect.signature(type(method)).parameters.values()
    assert all(parameter.kind is parameter.KEYWORD_ONLY for parameter in parameters)
    assert isinstance(method, BaseEstimator)
    assert vars(clone(method)) == method.get_params()


def test_refuses_use_before_fitting(method, tmp_path):
    with pytest.raises(NotFittedError):
        method.predict(["good"])
    with pytest.raises(NotFittedError):
        method.save(tmp_path / "model")


def test_learns_each_language(fitted, toy_reviews):
    accuracy = fitted.score(*toy_reviews)
    assert 0.35 < accuracy < 0.65 if fitted.name == "random" else accuracy > 0.8


def test_every_answer_comes_from_one_score(fitted, toy_reviews):
    texts = toy_reviews[0][:20] + ODD_TEXTS
    chances, scores = fitted.predict_proba(texts), fitted.decision_function(texts)
    assert chances.shape == (len(texts), 2)
    assert_same(chances.sum(axis=1), 1)
    assert_same(chances[:, 1], (1 + np.tanh(scores / 2)) / 2)
    assert fitted.predict(texts).tolist() == (chances[:, 1] > 0.5).astype(int).tolist()
    assert isinstance(fitted, Model)
    assert_same(fitted.judge(Corpus(texts).buffer).p_positive, chances[:, 1])


def test_a_score_does_not_depend_on_the_batch(fitted, toy_reviews):
    texts = toy_reviews[0][:6] + ODD_TEXTS
    alone = [fitted.predict_proba([text])[0] for text in texts]
    assert_same(alone, fitted.predict_proba(texts))
    assert fitted.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize("container", [tuple, np.array, pd.Series, pl.Series, Corpus])
def test_takes_any_column_of_texts(fitted, toy_reviews, container):
    texts = toy_reviews[0][:10]
    assert_same(fitted.predict_proba(container(texts)), fitted.predict_proba(texts))


def test_is_repeatable_and_takes_labels_at_their_word(method, fitted, toy_reviews):
    texts, labels = toy_reviews
    again = clone(method).fit(texts, [["差评", "好评"][label] for label in labels])
    assert again.classes_.tolist() == ["好评", "差评"]
    assert_same(again.predict_proba(texts)[:, ::-1], fitted.predict_proba(texts))
    assert_same(*(plaudit.predict(texts, model=m)["p_positive"] for m in (again, fitted)))


def test_a_fold_learns_nothing_from_the_rest_of_its_corpus(method, toy_reviews):
    texts, labels = toy_reviews
    corpus = Corpus(texts + [f"unseen{n} words 未见" for n in range(30)])
    shared = clone(method).fit(corpus[:100], labels[:100])
    alone = clone(method).fit(texts[:100], labels[:100])
    assert_same(shared.predict_proba(corpus[100:]), alone.predict_proba(corpus[100:].texts()))


def test_works_in_scikit_learn(method, toy_reviews):
    pipeline = make_pipeline(FunctionTransformer(lambda texts: [t.upper() for t in texts]), method)
    assert (cross_val_score(pipeline, *toy_reviews, cv=2, scoring="roc_auc") > 0.3).all()


def test_grid_search_tries_settings(toy_reviews):
    search = GridSearchCV(models.MaxEnt(), {"select": np.array([1, 500])}, cv=3).fit(*toy_reviews)
    assert search.best_params_ == {"select": 500}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([1, 1, 1], "two classes"), ([0, 1, 2], "two classes"), ([0, 1], "one label for each")]
    + [(np.array([0, 1, "good"], object), "mix types")]
    + [(labels, "missing") for labels in ([0, 1, None], [0, 1, np.nan], ["a", "b", pd.NA])],
)
def test_refuses_labels_that_are_not_two_classes(method, labels, cause):
    with pytest.raises(PlauditError, match=cause):
        clone(method).fit(["good", "bad", "fine"], labels)


@pytest.mark.parametrize("texts", ["one text", [1, 2], [["a"], ["b"]], np.array([["a", "b"]])])
def test_refuses_what_is_not_a_column_of_texts(fitted, texts):
    with pytest.raises(PlauditError, match="text"):
        fitted.predict(texts)


def test_a_saved_or_pickled_model_predicts_the_same(fitted, saved, toy_reviews):
    texts = toy_reviews[0] + ODD_TEXTS
    for copy in (plaudit.load(saved), pickle.loads(pickle.dumps(fitted))):
        assert type(copy) is type(fitted)
        assert_same(copy.predict_proba(texts), fitted.predict_proba(texts))


def test_a_saved_model_serves_in_predict_and_scores_any_language(fitted, saved):
    texts = ["The lid is great.", "Das ist leider überhaupt nicht zu empfehlen"]
    assert_same(
        plaudit.predict(texts, model=saved)["p_positive"], fitted.predict_proba(texts)[:, 1]
    )


def test_a_damaged_array_is_refused_or_harmless(saved, tmp_path):
    whole, path, refused = read_model(saved), tmp_path / "damaged.plaudit", 0
    for name, array in list(whole.arrays.items())[:12]:
        for damaged in (array.ravel()[:-1], array.ravel()[:0], array.ravel()[::-1], array > 0):
            write_model(replace(whole, arrays={**whole.arrays, name: damaged}), path)
            try:
                assert len(plaudit.load(path).predict(["The lid is great.", "质量好"])) == 2
            except PlauditError:
                refused += 1
    assert refused >= len(list(whole.arrays)[:12])


def test_a_file_cut_short_is_refused(saved, tmp_path):
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:-3])
    with pytest.raises(PlauditError, match="damaged or cut short"):
        plaudit.load(tmp_path / "cut")


def test_token_weights_account_for_the_score(fitted, toy_reviews):
    if not hasattr(fitted, "token_weights") or fitted.name == "transformer":
        pytest.skip("this method's score is not a sum")
    texts = [*toy_reviews[0][:12], "great lid, great lid, great cable", "", "?"]
    weights = fitted.token_weights(Corpus(texts).buffer)
    for row, start, end in weights.select("row", "start", "end").rows():
        assert texts[row].encode()[start:end].decode()
    totals = np.bincount(weights["row"], weights["weight"], len(texts))
    assert np.ptp(fitted.decision_function(texts) - totals) < 1e-4
    assert fitted.token_weights(Corpus([""]).buffer).is_empty()
    assert fitted.token_weights(Corpus([]).buffer).is_empty()


def test_a_saved_model_scores_without_the_slowest_imports(fitted, saved):
    if fitted.name in ("cnn", "lstm", "transformer"):
        pytest.skip("torch takes longer to import than any of them")
    code = (
        "import sys, plaudit; plaudit.predict(['good'], model=sys.argv[1]); "
        "slow = {'pandas', 'sklearn', 'scipy.special', 'scipy.sparse'}; "
        "sys.exit(bool(slow & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code, saved]).returncode == 0
