"""`plaudit.train`, the `train` command, and the default method."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit import PlauditError
from plaudit.cli.app import main
from plaudit.evaluation.labelled import read_labelled
from plaudit.io.reading import open_reviews
from plaudit.models import NBSVM, Adapted
from plaudit.models.corpus import Corpus
from plaudit.models.holdout import held_out_folds
from plaudit.models.training import spool


@pytest.fixture
def reviews(toy_reviews):
    texts, labels = toy_reviews
    return pl.DataFrame({"text": texts, "stars": [1 + 4 * label for label in labels]})


@pytest.fixture
def train(reviews, tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds reviews.csv, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    reviews.write_csv("reviews.csv")

    def run(*arguments):
        try:
            main(["train", *arguments])
        except SystemExit as stop:
            assert stop.code == 2
        return capsys.readouterr()

    return run


def test_labels_come_from_stars_and_say_what_was_left_out():
    table = pl.DataFrame(
        {
            "title": ["Meh", None, None, None, "Title alone", None],
            "text": ["a", "b", "c", "d", None, " "],
            "stars": [1, 2, 3, 4, 5, 5],
        }
    )
    found = read_labelled(open_reviews(table))
    assert found.table.select("text", "label").rows() == [
        ("Meh\na", 0),
        ("b", 0),
        ("d", 1),
        ("Title alone", 1),
    ]
    assert str(found.counts).endswith(
        "2 positive, 2 negative; left out 1 neutral or unlabelled and 1 with no text."
    )


def test_a_label_column_comes_before_stars(reviews):
    flipped = reviews.with_columns(label=(pl.col("stars") < 3).cast(pl.Int8))
    assert read_labelled(open_reviews(flipped)).table["label"].equals(flipped["label"])


def test_the_default_is_adapted_and_takes_what_read_gives(reviews, toy_reviews):
    model = plaudit.train(plaudit.read(reviews))
    assert isinstance(model, Adapted)
    assert model.score(*toy_reviews) == 1


def test_options_go_to_the_method_or_to_the_reader(reviews):
    model = plaudit.train(reviews.rename({"stars": "x"}), "maxent:C=2", ngrams=1, stars_column="x")
    assert (model.C, model.ngrams) == (2, 1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (lambda table: table.filter(stars=5), "one class only.*Add negative"),
        (lambda table: table.head(8), "too few"),
        (lambda table: table.sort("stars").tail(91), "too few"),
        (lambda table: table.drop("stars"), "neither labels nor stars"),
        (lambda table: table.with_columns(stars=3), "No review has both"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(reviews, rows, message):
    with pytest.raises(PlauditError, match=message):
        plaudit.train(rows(reviews))


@given(st.lists(st.lists(st.none() | st.text(max_size=5), max_size=4), max_size=4))
def test_spooled_texts_are_the_texts(batches):
    corpus = spool(pl.Series(["skipped", *batch])[1:] for batch in batches)
    assert corpus.texts() == [text or "" for batch in batches for text in batch]


def test_folds_spread_the_classes_and_keep_copies_together():
    texts = [f"review {number % 100}" for number in range(300)]
    positive = np.arange(300) % 100 >= 5
    folds = held_out_folds(Corpus(texts).buffer, positive)
    assert np.sum(folds, axis=0).tolist() == [1] * 300
    for fold in folds:
        assert fold[~positive].sum() == 3
        assert fold[:100].tolist() == fold[100:200].tolist()


def test_a_large_corpus_holds_out_only_what_is_needed():
    texts = Corpus(pl.int_range(100_000, eager=True).cast(pl.String)).buffer
    (fold,) = held_out_folds(texts, np.arange(100_000) % 2 == 0)
    assert fold.sum() == pytest.approx(4000, abs=5)


@pytest.mark.parametrize("method", [Adapted, NBSVM])
def test_copies_of_two_texts_can_be_learned(method):
    model = method().fit(["zib", "zob"] * 10, [1, 0] * 10)
    assert model.predict(["zib", "zob"]).tolist() == [1, 0]


def test_adapted_learns_a_language_that_the_built_in_model_lacks():
    things = ["Akku", "Deckel", "Griff", "Versand", "Bildschirm", "Stecker", "Preis", "Klang"]
    opinions = {"hervorragend": 1, "ausgezeichnet": 1, "enttäuschend": 0, "schrecklich": 0}
    texts = [f"Der {thing} ist {opinion}" for thing in things for opinion in opinions]
    model = Adapted().fit(texts, [*opinions.values()] * len(things))
    unseen = ["Das Gerät ist wirklich hervorragend", "Das Gerät ist wirklich enttäuschend"]
    assert plaudit.predict(unseen, model=model)["sentiment"].to_list() == ["positive", "negative"]


def test_adapted_keeps_what_the_built_in_model_knows(toy_reviews):
    texts = [
        "Broke after a week, and no refund",
        "Comfortable and beautifully made",
        "It is a lid.",
    ]
    model = Adapted().fit(*toy_reviews)
    assert plaudit.predict(texts, model=model)["sentiment"].to_list() == [
        *("negative", "positive", "neutral")
    ]


def test_a_saved_adapted_model_outlives_the_built_in_weights(toy_reviews, tmp_path, monkeypatch):
    model, texts = Adapted().fit(*toy_reviews), ["Broke after a week", "安くて助かります"]
    model.save(tmp_path / "model")
    monkeypatch.setattr("plaudit.models.linear.adapted.built_in_fast", None)
    loaded = plaudit.load(tmp_path / "model")
    np.testing.assert_allclose(loaded.predict_proba(texts), model.predict_proba(texts))


@pytest.mark.parametrize(("method", "least"), [(Adapted, 0.85), (NBSVM, 0.6)])
def test_copes_with_97_percent_of_one_class(shared, method, least):
    rows = pl.read_parquet(shared / "corpora/en/yelp.parquet").drop_nulls("label").unique("text")
    negative, positive = (
        rows.filter(label=side).sort("text").sample(fraction=1, shuffle=True, seed=0)
        for side in (0, 1)
    )
    model = method().fit(*pl.concat([negative[:60], positive[:1940]]).select("text", "label"))
    for unseen in (negative[-500:], positive[-500:]):
        assert model.score(unseen["text"], unseen["label"]) > least


def test_the_command_says_what_it_used_and_how_it_did(train, reviews):
    printed = train("reviews.csv", "-o", "shop.plaudit")
    assert "Labels from the stars in 'stars'" in printed.err
    assert "On 180 held-out reviews" in printed.out
    assert [line.split()[0] for line in printed.out.splitlines()[2:4]] == ["adapted", "fast"]
    from_command, from_library = plaudit.load("shop.plaudit"), plaudit.train(reviews)
    assert from_command.decision_function(["ok"]) == from_library.decision_function(["ok"])


def test_the_command_says_when_the_built_in_model_is_better(train):
    printed = train("reviews.csv", "-o", "model", "--method", "random")
    assert "The built-in model, fast, is better" in printed.out


def test_labels_given_as_the_method_get_the_remedy():
    with pytest.raises(plaudit.PlauditError, match=r"fit\(texts, labels\)"):
        plaudit.train(["good", "bad"], [1, 0])


def test_the_command_takes_a_lexicon_and_needs_no_reviews(train, tmp_path):
    (tmp_path / "good.txt").write_text("zesty")
    (tmp_path / "bad.txt").write_text("limp")
    train("-o", "model", "--method", "rules", "--lexicon", "bad.txt", "--lexicon", "good.txt")
    assert plaudit.load("model").predict(["not zesty", "not limp"]).tolist() == [0, 1]


def test_the_command_indexes_unlabelled_reviews(train, reviews):
    reviews.select("text").write_csv("plain.csv")
    printed = train("plain.csv", "-o", "model", "--method", "pmi:built_in=no")
    assert "needs no labels" in printed.err
    assert "truly excellent" in plaudit.load("model").phrases_["phrase"]


def test_the_command_overwrites_no_input(train, tmp_path):
    (tmp_path / "words.csv").write_text("zesty,1\nlimp,-1")
    assert "is an input" in train("reviews.csv", "-o", "reviews.csv").err
    assert "is an input" in train("-o", "words.csv", "--lexicon", "words.csv").err
