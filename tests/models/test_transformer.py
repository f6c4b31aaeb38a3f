import shutil

import numpy as np
import pytest

from plaudit.errors import PlauditError
from plaudit.models import Transformer
from plaudit.models.encoder import transformer
from plaudit.models.encoder.tuned import TunedEncoder
from plaudit.models.loading import load
from tests.models.tiny_encoders import tiny_model

THINGS = ["lamp", "tea", "app", "bed", "film", "shoe", "pan", "car"]
TEXTS = [f"{word} {thing}" for word in ("good", "great", "bad", "awful") for thing in THINGS]
LABELS = [1] * 16 + [0] * 16
UNSEEN = ["good soup", "great bus", "bad soup", "awful bus"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("encoder"))


def fit(encoder, **settings):
    settings = {"epochs": 3, "learning_rate": 0.01, "rank": 4} | settings
    return Transformer(encoder=encoder, **settings).fit(TEXTS, LABELS)


@pytest.fixture(scope="module")
def fitted(encoder):
    return fit(encoder)


def test_it_learns_words_and_not_rows(fitted):
    assert fitted.predict(UNSEEN).tolist() == [1, 1, 0, 0]


def test_the_seed_decides_the_result(encoder, fitted):
    scores = fitted.decision_function(UNSEEN)
    assert np.array_equal(fit(encoder).decision_function(UNSEEN), scores)
    assert not np.array_equal(fit(encoder, random_state=1).decision_function(UNSEEN), scores)


def test_a_row_scores_the_same_in_any_batch(fitted):
    texts = [*UNSEEN, "", "good " * 200, "太差了", "good soup"]
    alone = [fitted.decision_function([text])[0] for text in texts]
    assert fitted.decision_function(texts) == pytest.approx(alone, abs=1e-4)


def test_the_middle_of_a_long_review_is_read(fitted):
    filler = "lamp tea " * 30
    good, bad = fitted.decision_function([filler + w * 60 + filler for w in ("good ", "bad ")])
    assert good > bad + 0.1


def test_a_saved_model_finds_its_encoder_after_a_move(encoder, tmp_path, monkeypatch):
    monkeypatch.delenv("PLAUDIT_ENCODER", raising=False)
    model = fit(shutil.copytree(encoder, tmp_path / "before"), epochs=1)
    scores = model.decision_function(UNSEEN)
    model.save(tmp_path / "m.plaudit")
    assert np.array_equal(load(tmp_path / "m.plaudit").decision_function(UNSEEN), scores)

    shutil.copytree(encoder, tmp_path / "after")
    saved = (tmp_path / "m.plaudit").read_bytes().replace(b"before\0", b"absent\0")
    (tmp_path / "m.plaudit").write_bytes(saved)
    with pytest.raises(PlauditError, match=r"absent, which is gone.*PLAUDIT_ENCODER"):
        load(tmp_path / "m.plaudit")
    monkeypatch.setenv("PLAUDIT_ENCODER", str(tmp_path / "after"))
    assert np.array_equal(load(tmp_path / "m.plaudit").decision_function(UNSEEN), scores)


def test_another_encoder_of_the_same_shape_is_refused(fitted, tmp_path):
    other = TunedEncoder(tiny_model(tmp_path, seed=1), fitted.tuned_.shape, fitted.tuned_.arrays)
    with pytest.raises(PlauditError, match="not the one that this model was tuned on"):
        other.log_odds(UNSEEN)


def test_it_starts_from_the_built_in_model_unless_told_not_to(encoder, fitted, monkeypatch):
    monkeypatch.setenv("PLAUDIT_ENCODER", str(encoder))
    monkeypatch.setattr(transformer, "built_in_encoder", lambda folder: fitted.tuned_)
    barely = {"epochs": 1, "learning_rate": 1e-7}
    adapted = fit(None, **barely).decision_function(UNSEEN)
    assert adapted == pytest.approx(fitted.decision_function(UNSEEN), abs=0.05)
    assert fit(None, adapt=False, **barely).decision_function(UNSEEN) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("setting", [{"epochs": 0}, {"layers": 0}, {"rank": 10**6}])
def test_impossible_settings_are_refused(setting, encoder):
    with pytest.raises(PlauditError, match=next(iter(setting))):
        fit(encoder, **setting)


def test_divergence_is_an_error(encoder):
    with pytest.raises(PlauditError, match="diverged"):
        fit(encoder, learning_rate=1e9, epochs=1)
