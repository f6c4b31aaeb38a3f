"""The linear methods, on worked examples and beside scikit-learn."""

import itertools
import math
import random

import numpy as np
import pytest
from sklearn import linear_model, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import mutual_info_classif
from sklearn.utils.class_weight import compute_sample_weight

from plaudit import PlauditError
from plaudit.models import NBSVM, BernoulliNB, MaxEnt, MultinomialNB, RandomGuess
from plaudit.models.corpus import Corpus
from plaudit.models.linear import learning
from plaudit.models.linear.features import information_gain

TEXTBOOK = ["good lid good", "good good handle", "good spout", "bad leak good"], [1, 1, 1, 0]


def noisy_reviews(count, positive_share=0.7, seed=0):
    """Words of letters alone, so that scikit-learn splits them as plaudit does."""
    rng = random.Random(seed)
    words = ["".join(letters) for letters in itertools.permutations("abcdefgh", 3)]
    labels = [int(rng.random() < positive_share) for _ in range(count)]
    leanings = [[1 + 3 * (at % 8 == label) for at in range(len(words))] for label in (0, 1)]
    texts = [rng.choices(words, leanings[label], k=rng.randint(1, 30)) for label in labels]
    return [" ".join(text) for text in texts], np.array(labels)


def log_odds(chances):
    return np.log(chances[:, 1] / chances[:, 0])


def test_multinomial_naive_bayes_worked_by_hand():
    model = MultinomialNB(ngrams=1, balanced=False).fit(*TEXTBOOK)
    positive, negative = 3 / 4 * (6 / 14) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5
    score = model.decision_function(["good good good bad leak"])
    assert score == pytest.approx(math.log(positive / negative))


def test_bernoulli_naive_bayes_worked_by_hand():
    model = BernoulliNB(ngrams=1, balanced=False).fit(*TEXTBOOK)
    positive = 3 / 4 * 4 / 5 * (1 / 5) ** 2 * (1 - 2 / 5) ** 3
    negative = 1 / 4 * (2 / 3) ** 3 * (1 - 1 / 3) ** 3
    score = model.decision_function(["good good good bad leak"])
    assert score == pytest.approx(math.log(positive / negative))


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("ngrams", [1, 2, 3])
@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance"),
    [
        (MultinomialNB, naive_bayes.MultinomialNB(), 1e-8),
        (BernoulliNB, naive_bayes.BernoulliNB(), 1e-8),
        (MaxEnt, linear_model.LogisticRegression(tol=1e-9, max_iter=2000), 0.05),
    ],
)
def test_agrees_with_scikit_learn(ours, theirs, tolerance, ngrams, balanced):
    (texts, labels), (unseen, _) = noisy_reviews(300), noisy_reviews(50, seed=1)
    features = CountVectorizer(ngram_range=(1, ngrams), binary=ours is not MultinomialNB)
    weights = compute_sample_weight("balanced" if balanced else None, labels)
    theirs.fit(features.fit_transform(texts), labels, sample_weight=weights)
    model = ours(ngrams=ngrams, balanced=balanced).fit(texts, labels)
    expected = log_odds(theirs.predict_proba(features.transform(unseen)))
    np.testing.assert_allclose(model.decision_function(unseen), expected, atol=tolerance)


def test_information_gain_is_mutual_information():
    texts, labels = noisy_reviews(100)
    matrix = CountVectorizer(binary=True, max_features=30).fit_transform(texts).toarray()
    having = np.array([matrix[labels == side].sum(axis=0) for side in (0, 1)], float)
    expected = mutual_info_classif(matrix, labels, discrete_features=True)
    np.testing.assert_allclose(information_gain(having, np.bincount(labels)), expected, atol=1e-12)


def weighed(model, text):
    """The pieces of a text that move the model's score."""
    spans = model.token_weights(Corpus([text]).buffer).select("start", "end").rows()
    return [text.encode()[start:end].decode() for start, end in spans]


def test_selection_keeps_the_most_telling_features():
    texts = ["fine lid", "fine cup", "fine lid", "poor lid", "poor cup", "poor cup"]
    model = MultinomialNB(select=2).fit(texts, [1, 1, 1, 0, 0, 0])
    assert weighed(model, "fine lid poor cup") == ["fine", "poor"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("it is not the best", ["not", "best"]),
        ("我的房间不大", ["房间", "不", "大"]),
        ("これは良くない", ["良く", "ない"]),
    ],
)
def test_stop_words_spare_negators(text, kept):
    model = MultinomialNB(stop_words=True, segmentation="words", ngrams=1)
    assert "".join(weighed(model.fit([text, "x"], [1, 0]), text)) == "".join(kept)


@pytest.mark.parametrize(
    ("liked", "disliked"),
    [
        ("a long life and a short cable", "a short life and a long cable"),
        ("很大的房间，很小的声音", "很小的房间，很大的声音"),
        ("大きい部屋と小さい音", "小さい部屋と大きい音"),
    ],
)
def test_adjective_noun_phrases_tell_apart_what_unigrams_cannot(liked, disliked):
    texts = [liked, disliked]
    plain, phrased = (MaxEnt(ngrams=1, phrases=on).fit(texts, [1, 0]) for on in (False, True))
    assert np.ptp(plain.decision_function(texts)) < 0.01
    assert phrased.predict_proba(texts)[:, 1].round(1).tolist() == [0.7, 0.3]


def test_reviews_with_no_words_are_refused():
    with pytest.raises(PlauditError, match="no words"):
        MaxEnt().fit(["", " "], [0, 1])


def test_random_guesses_by_the_class_shares():
    texts, labels = noisy_reviews(4000, positive_share=0.8)
    first, second = (RandomGuess(random_state=n).fit(texts, labels).predict(texts) for n in (0, 1))
    assert first.mean() == pytest.approx(0.8, abs=0.03)
    assert (first == second).mean() == pytest.approx(0.8**2 + 0.2**2, abs=0.03)


def test_nbsvm_learns_the_same_from_chunks_as_from_kept_features(monkeypatch):
    texts, labels = noisy_reviews(500)
    kept = NBSVM().fit(texts, labels).decision_function(texts)
    monkeypatch.setattr(learning, "MOST_BYTES_KEPT", 0)
    monkeypatch.setattr("plaudit.models.tokenising.CHUNK_BYTES", 1000)
    assert NBSVM().fit(texts, labels).decision_function(texts).tolist() == kept.tolist()


@pytest.mark.parametrize(("count", "epochs"), [(99, 2), (100, 1)])
def test_nbsvm_reads_many_reviews_only_once(monkeypatch, count, epochs):
    monkeypatch.setattr(learning, "ENOUGH_FOR_ONE_EPOCH", 100)
    texts, labels = noisy_reviews(count)
    usual, told = (NBSVM(epochs=n).fit(texts, labels).predict_proba(texts) for n in (None, epochs))
    assert usual.tolist() == told.tolist()


def test_nbsvm_does_not_mind_a_file_sorted_by_label():
    (texts, labels), unseen = noisy_reviews(2000), noisy_reviews(1000, seed=1)
    order = np.argsort(labels)
    in_order = NBSVM().fit(np.array(texts)[order], labels[order]).score(*unseen)
    assert in_order == pytest.approx(NBSVM().fit(texts, labels).score(*unseen), abs=0.03)


@pytest.mark.parametrize("setting", ["epochs", "learning_rate", "naive_bayes", "random_state"])
def test_each_nbsvm_setting_matters(setting):
    texts, labels = noisy_reviews(100)
    usual, other = (NBSVM(**settings).fit(texts, labels) for settings in ({}, {setting: 1}))
    assert not np.allclose(usual.decision_function(texts), other.decision_function(texts))
