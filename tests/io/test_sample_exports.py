"""Every sample export in ../shared/inputs reads as its expected.json says, with no options."""

import json
from pathlib import Path

import pytest

import plaudit

EXPECTED = Path(__file__).resolve().parents[3] / "shared" / "inputs" / "expected.json"
CASES = json.loads(EXPECTED.read_text("utf-8")) if EXPECTED.is_file() else {"absent": {}}


@pytest.mark.parametrize("name", CASES)
def test_sample_export(shared, name):
    path, expected = shared / "inputs" / name, CASES[name]
    if "refuse" in expected:
        with pytest.raises(plaudit.PlauditError, match=r"holds review text|damaged"):
            plaudit.read(path)
        return
    reviews = plaudit.read(path)
    texts = reviews["text"].drop_nulls()
    assert (len(reviews), len(texts)) == (expected["rows"], expected["with_text"])
    assert expected["first_text"] in reviews["text"][0]
    if expected["not_text"]:
        assert not texts.str.contains(expected["not_text"], literal=True).any()
    stars = reviews["stars"].head(3).round(3).to_list()
    assert stars == (expected["stars"] or [None] * 3)
    assert str(reviews["date"][0]) == str(expected["first_date"])


def test_hu_and_liu_products(shared):
    folders = sorted((shared / "corpora" / "raw").glob("product_reviews_?"))
    sentences = plaudit.read(folders)
    assert sentences["product"].n_unique() == 14
    assert len(sentences) == 8204
    assert not sentences["text"].str.contains(r"##|\[[+-]\d\]").any()
    assert 0.4 < sentences["label"].is_not_null().mean() < 0.5
