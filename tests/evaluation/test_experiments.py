import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import plaudit
from plaudit import PlauditError
from plaudit.models import MaxEnt, tokenising


@pytest.fixture(scope="module")
def comparison(reviews):
    return plaudit.compare(reviews, methods=["random", "maxent:ngrams=1", "multinomial-nb", "fast"])


def test_answers_are_those_of_scikit_learns_cross_validation(reviews, comparison):
    folds, labels = PredefinedSplit(comparison.predictions["fold"]), reviews["label"].to_numpy()
    texts = reviews["text"].to_list()
    chances = cross_val_predict(MaxEnt(ngrams=1), texts, labels, cv=folds, method="predict_proba")
    assert comparison.predictions["p_maxent:ngrams=1"].to_numpy() == pytest.approx(chances[:, 1])
    found, answers = comparison["maxent:ngrams=1"], chances[:, 1] > 0.5
    assert found.accuracy == pytest.approx(accuracy_score(labels, answers))
    assert found.macro_f1 == pytest.approx(f1_score(labels, answers, average="macro"))


def test_each_pair_is_tested_on_its_folds(comparison):
    assert len(comparison.pairs) == 6
    for pair in comparison.pairs.filter(b="random").to_dicts():
        a, b = ([fold["macro_f1"] for fold in comparison[pair[side]].folds] for side in "ab")
        plain = stats.ttest_rel(a, b)
        corrected = 2 * stats.t.sf(plain.statistic / (1 + 10 / 9) ** 0.5, 9)
        assert pair["t_test_p_value"] == pytest.approx(plain.pvalue)
        assert pair["unadjusted_p_value"] == pytest.approx(corrected)
        assert corrected < pair["p_value"] < 0.05
        assert pair["verdict"] == f"{pair['a']} is better than random"
    assert comparison.methods["name"][-1] == "random"


def test_a_method_cannot_be_told_from_itself(reviews):
    result = plaudit.compare(reviews, methods="maxent,maxent", folds=3)
    assert result.pairs["p_value"].to_list() == [1]
    assert result.verdict.startswith("maxent and maxent_2 cannot be told apart.")


def test_one_split_is_judged_by_mcnemars_test(reviews):
    result = plaudit.compare(reviews, methods=["maxent", "random"], split="60/10/30")
    ours, guessed = (
        (result.predictions[f"p_{name}"] > 0.5) == result.predictions["label"].cast(bool)
        for name in ("maxent", "random")
    )
    expected = stats.binomtest((ours & ~guessed).sum(), (ours != guessed).sum()).pvalue
    assert result.pairs["p_value"].to_list() == pytest.approx([expected])
    assert result["maxent"].n == 60
    assert 0.7 < result["maxent"].dev_accuracy <= 1


def test_copies_of_noise_cannot_be_memorised(reviews):
    noise = reviews.with_columns(pl.col("label").shuffle(seed=1))
    result = plaudit.evaluate(pl.concat([noise] * 4), method="maxent:C=100")
    assert result.accuracy < 0.62 < 0.99 < result.train_accuracy
    assert result.to_dict()["copies"] == 600
    assert len({error.text for error in result.errors}) == 10


def test_a_fitted_estimator_is_trained_anew(reviews):
    noise = reviews.with_columns(pl.col("label").shuffle(seed=1))
    fitted = MaxEnt(C=100).fit(noise["text"], noise["label"])
    assert plaudit.compare(noise, methods=[fitted])["maxent:C=100"].accuracy < 0.62
    assert plaudit.evaluate(noise, model=fitted).accuracy > 0.99


def test_texts_are_tokenised_once_for_all_folds_and_methods(reviews, monkeypatch):
    sizes, tokenise = [], tokenising._tokenise
    monkeypatch.setattr(
        tokenising,
        "_tokenise",
        lambda texts, *rest: sizes.append(len(texts)) or tokenise(texts, *rest),
    )
    plaudit.compare(reviews, methods="maxent,maxent:ngrams=1,multinomial-nb,bernoulli-nb")
    assert sizes == [200] + [20] * 4  # Each method is also timed on one fold's raw text.


def test_any_scikit_learn_classifier_can_join_under_a_name(reviews):
    methods = {"svm": make_pipeline(CountVectorizer(), LinearSVC()), "ours": MaxEnt()}
    assert plaudit.compare(reviews, methods, folds=3)["svm"].accuracy > 0.8


def test_a_model_is_measured_on_the_answers_that_predict_gives(reviews):
    table = reviews.with_columns(title=pl.Series(["Dreadful", None] * 100))
    result = plaudit.evaluate(table)
    assert result.predictions["p_fast"].to_numpy() == pytest.approx(
        plaudit.predict(table)["p_positive"].to_numpy()
    )
    assert (result.n, result.train_accuracy, result.fit_seconds) == (200, None, 0)


def test_stars_give_labels_and_no_answer_is_wrong():
    texts = ["Excellent, I love it", "It is a kettle", None, "Terrible, a waste of money"]
    texts += ["Отличный чайник, всем рекомендую его купить", "Wonderful, a perfect kettle"]
    result = plaudit.evaluate(pl.DataFrame({"text": texts, "stars": [5, 3, 1, 1, 5, 2]}))
    assert (result.n, result.accuracy) == (4, 0.5)
    assert [(error.row, error.label) for error in result.errors] == [(5, "negative")]
    assert "left out 1 neutral or unlabelled and 1 with no text" in " ".join(str(result).split())
    assert "no answer for 1 review" in result.to_dict()["notes"][0]


def test_errors_come_surest_first(reviews, comparison):
    errors = comparison["multinomial-nb"].errors
    sureness = [abs(error.p_positive - 0.5) for error in errors]
    assert sureness == sorted(sureness, reverse=True)
    assert [error.text for error in errors] == reviews["text"][[e.row for e in errors]].to_list()
    assert errors[0].row % 20 in (0, 7)


def test_a_model_is_measured_on_the_test_rows_of_a_given_split(reviews):
    table = reviews.with_columns(part=pl.Series(["train", "test", "spare", "train"] * 50))
    result = plaudit.evaluate(table, split_column="part")
    assert result.predictions["row"].to_list() == list(range(1, 200, 4))
    assert result.to_dict()["split"]["unused"] == 50


def test_accuracy_is_the_metric_where_a_fold_has_one_class(reviews):
    table = reviews.filter((pl.col("product") != "Model A") | (pl.col("label") == 1))
    result = plaudit.compare(table, "maxent,random", split="product")
    assert result.to_dict()["metric"] == "accuracy"
    assert np.isfinite(result.pairs["p_value"][0])


def test_a_users_word_lists_serve_the_methods_that_take_them(reviews, tmp_path):
    for name, word in (("positive", "awful"), ("negative", "great\nexcellent\nlovely\nperfect")):
        (tmp_path / f"{name}-words.txt").write_text(word, encoding="utf-8")
    result = plaudit.compare(reviews, "lexicon,rules,maxent", lexicon=tmp_path, folds=2)
    assert result["lexicon"].accuracy == result["rules"].accuracy == 0.1
    assert plaudit.evaluate(reviews, lexicon=tmp_path).accuracy == 0.1
    assert plaudit.evaluate(reviews, model="lexicon").accuracy > 0.8
    assert "With only 2 folds" in str(result)


def test_a_method_may_need_more_rows_than_the_first_few(reviews):
    sayings = ["A very sturdy lid, tiptop", "A very flimsy lid, dismal"]
    later = [(f"{sayings[n % 2]} {n}", 1 - n % 2, "Model A") for n in range(40)]
    table = pl.concat([reviews, pl.DataFrame(later, reviews.schema, orient="row")])
    result = plaudit.evaluate(table, method="pmi:positive=tiptop:negative=dismal")
    last = result.predictions.tail(40)
    assert (last[:, -1] > 0.5).cast(int).to_list() == last["label"].to_list()


def test_a_lopsided_file_gets_a_caution(reviews):
    assert "Every review tested is positive" in str(plaudit.evaluate(reviews.filter(label=1)))
    table = reviews.filter((pl.col("label") == 1) | (pl.int_range(200) < 15))
    assert "Always answering positive would get 95.2%" in str(plaudit.evaluate(table))


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        (plaudit.compare, {"methods": "maxnet"}, "no method or model 'maxnet'.*fast"),
        (plaudit.compare, {"methods": "gone.plaudit"}, "or model 'gone.plaudit'"),
        (plaudit.compare, {"methods": "maxent:ngrams=9"}, "takes 1 or 2 or 3"),
        (plaudit.compare, {"methods": []}, "Give 1 to 50 methods"),
        (plaudit.compare, {"methods": [3]}, "neither a model nor a classifier"),
        (plaudit.compare, {"methods": "maxent", "metric": "auc"}, "no metric 'auc'"),
        (plaudit.compare, {"methods": "fast", "metric": "macro_f1"}, "compares accuracy"),
        (plaudit.evaluate, {"model": "maxent"}, "must be trained first"),
        (plaudit.evaluate, {"method": "maxent", "lexicon": "words"}, "lexicon and rules"),
        (plaudit.evaluate, {"method": "fast"}, "Give --model fast"),
        (plaudit.evaluate, {"model": "fast", "method": "maxent"}, "not both"),
    ],
)
def test_a_mistake_names_its_remedy(reviews, call, options, message):
    with pytest.raises(PlauditError, match=message):
        call(reviews, **options)
