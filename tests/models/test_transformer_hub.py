"""`hf:NAME`, and how pretrained models are found."""

import hashlib
import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import plaudit
from plaudit.errors import PlauditError
from plaudit.models.encoder.classifier import polarities
from plaudit.models.loading import load
from tests.models.tiny_encoders import tiny_model

STARS = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]
TEXTS = ["good lamp", "awful, awful tea", "太差了", "Das ist nicht gut und ich bin enttäuscht"]
COMMIT = "a" * 40


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("classifier"), labels=STARS)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["NEGATIVE", "POSITIVE"], [0, 2]),
        (["positive", "neutral", "negative"], [2, 1, 0]),
        (["POS", "NEG", "NEU"], [2, 0, 1]),
        (["Very Negative", "Negative", "Neutral", "Positive", "very_positive"], [0, 0, 1, 2, 2]),
        (["negative (stars 1, 2 and 3)", "positive (stars 4 and 5)"], [0, 2]),
        (["ポジティブ", "ネガティブ"], [2, 0]),
        (["LABEL_0", "LABEL_1"], [0, 2]),
        (["LABEL_0", "LABEL_1", "LABEL_2"], [0, 1, 2]),
        (STARS[::-1], [2, 2, 1, 0, 0]),
    ],
)
def test_labels_are_read_as_sentiments(labels, expected):
    assert polarities(labels) == expected


@pytest.mark.parametrize(
    "labels", [["joy", "anger"], ["contradiction", "neutral", "entailment"], ["LABEL_0"]]
)
def test_other_labels_are_refused(labels):
    with pytest.raises(PlauditError, match="not sentiments"):
        polarities(labels)


def test_it_agrees_with_the_pipeline(classifier, monkeypatch):
    from transformers import pipeline

    monkeypatch.setenv("PLAUDIT_PRECISION", "float32")
    answers = pipeline("text-classification", str(classifier), top_k=None, device="cpu")(TEXTS)
    stars = np.array([[{a["label"]: a["score"] for a in row}[s] for s in STARS] for row in answers])
    high, low = stars[:, 3:].sum(1), stars[:, :2].sum(1)
    found = plaudit.predict(TEXTS, model=f"hf:{classifier}")
    assert found["p_positive"].to_list() == pytest.approx(high / (high + low), abs=1e-4)
    assert (found["sentiment"] == "neutral").to_list() == list(stars[:, 2] > np.maximum(high, low))


def test_long_and_missing_texts_and_pickling(classifier):
    model = pickle.loads(pickle.dumps(load(f"hf:{classifier}")))
    found = plaudit.predict(["good tea " * 500, None, "\u200b"], model=model)["p_positive"]
    assert 0 < found[0] < 1
    assert found[1] is None
    assert plaudit.predict([None], model=model)["p_positive"].to_list() == [None]


def test_an_encoder_with_no_classifier_is_refused(tmp_path):
    with pytest.raises(PlauditError, match=r"no trained classifier.*random"):
        load(f"hf:{tiny_model(tmp_path)}")


@pytest.mark.parametrize(
    ("lost", "message"), [("model.safetensors", "no weights"), ("tokenizer.json", "no tokenizer")]
)
def test_an_incomplete_folder_is_refused(lost, message, classifier, tmp_path):
    shutil.copytree(classifier, tmp_path / "m", ignore=shutil.ignore_patterns(lost, "vocab.*"))
    with pytest.raises(PlauditError, match=message):
        load(f"hf:{tmp_path / 'm'}")


def test_damaged_weights_are_refused(classifier, tmp_path):
    (shutil.copytree(classifier, tmp_path / "m") / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(PlauditError, match="cannot be opened"):
        load(f"hf:{tmp_path / 'm'}")


@pytest.mark.usefixtures("classifier")
@pytest.mark.parametrize("name", ["hf:", "hf:./no/such/folder", "accurate:./no/such/folder"])
def test_a_name_that_cannot_be_right_is_refused(name):
    with pytest.raises(PlauditError, match="owner/model"):
        load(name)


@pytest.fixture
def hub(classifier):
    """The few requests of the hub's protocol that a download makes, served from a folder."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            name = self.path.rpartition("/")[2]
            if self.path.startswith("/api/"):
                files = [{"rfilename": file.name} for file in classifier.iterdir()]
                files += [{"rfilename": "pytorch_model.bin"}, {"rfilename": "modeling.py"}]
                body = json.dumps({"id": "shop/stars", "sha": COMMIT, "siblings": files}).encode()
            else:
                body = (classifier / name).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def hub_environment(tmp_path, **variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "PLAUDIT_"))}
    return kept | {"HF_HOME": str(tmp_path / "hf"), "NO_PROXY": "127.0.0.1"} | variables


def test_a_download_is_announced_and_happens_once(hub, tmp_path):
    address, requests = hub
    script = "from plaudit.models.encoder.download import *; print(model_folder('shop/stars'))"
    options = {"env": hub_environment(tmp_path, HF_ENDPOINT=address), "encoding": "utf-8"}
    first = subprocess.run([sys.executable, "-c", script], capture_output=True, **options)
    assert "Downloading shop/stars (0.3 MB)" in first.stderr
    assert not any(path.endswith((".bin", ".py")) for path in requests)
    assert load(f"hf:{first.stdout.strip()}").scores_any_language

    requests.clear()
    second = subprocess.run([sys.executable, "-c", script], capture_output=True, **options)
    assert (second.stdout, second.stderr, requests) == (first.stdout, "", [])


@pytest.mark.usefixtures("classifier")
def test_with_no_network_and_no_copy_the_error_names_the_remedy(run_plaudit, tmp_path):
    offline = hub_environment(tmp_path, HF_HUB_OFFLINE="1")
    done = run_plaudit("predict", "--text", "Fine", "--model", "accurate", env=offline)
    assert done.returncode == 2
    assert "could not be downloaded" in done.stderr
    assert "PLAUDIT_ENCODER" in done.stderr
    assert "Traceback" not in done.stderr
