from pathlib import Path

import pytest

import plaudit
from plaudit import PlauditError
from plaudit.models import MaxEnt
from plaudit.models.methods import make_method, split_specs


@pytest.mark.parametrize(
    ("spec", "settings"),
    [
        ("maxent:ngrams=1", {"ngrams": 1}),
        ("MaxEnt:C=0.5:select=2000", {"C": 0.5, "select": 2000}),
        ("maxent:stop-words=yes,select=none", {"stop_words": True, "select": None}),
        ("pmi:positive=great+很好:negative=no", {"positive": ("great", "很好"), "negative": "no"}),
        (r"lexicon:lexicon=C:\my lists", {"lexicon": r"C:\my lists"}),
    ],
)
def test_specs(spec, settings):
    assert settings.items() <= make_method(spec).settings().items()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("maxnet", "no method 'maxnet'. Choose from adapted"),
        ("maxent:grams=2", "no option 'grams'. It has C, balanced"),
        ("maxent:ngrams", "has no value"),
        ("maxent:ngrams=9", "takes 1 or 2 or 3"),
        ("maxent:C=0", "above 0"),
        ("maxent:C=nan", "a number"),
        ("maxent:select=-1", "whole number"),
        ("nbsvm:epochs=two", "whole number"),
    ],
)
def test_a_bad_spec_names_the_remedy(spec, message):
    with pytest.raises(PlauditError, match=message):
        make_method(spec)


def test_a_list_of_specs():
    assert split_specs("nbsvm, maxent:ngrams=1,C=2,pmi,") == ["nbsvm", "maxent:ngrams=1,C=2", "pmi"]


def test_settings_are_checked_when_fitting():
    with pytest.raises(PlauditError, match="segmentation"):
        MaxEnt(segmentation="letters").fit(["a", "b"], [0, 1])


def test_methods_that_need_no_labels_load_by_name():
    assert plaudit.predict(["not good"], model="rules")["sentiment"].to_list() == ["negative"]
    with pytest.raises(PlauditError, match="must be trained first"):
        plaudit.load("maxent")


def test_a_saved_model_keeps_its_words_but_not_their_folder(tmp_path):
    words = tmp_path / "secret-client" / "words.csv"
    words.parent.mkdir()
    words.write_text("zesty,1\nlimp,-1\n")
    make_method("lexicon", lexicon=str(words)).fit([]).save(tmp_path / "model")
    words.unlink()
    assert b"secret-client" not in Path(tmp_path / "model").read_bytes()
    assert plaudit.load(tmp_path / "model").predict(["limp", "zesty"]).tolist() == [0, 1]
