import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import plaudit

TEXTS = ["Works beautifully", "太差了", None, " ", "Es una estafa, no lo compren", "😍"]


@pytest.mark.parametrize("container", [list, tuple, pl.Series, pd.Series, pa.array])
def test_any_column_of_texts(container):
    scored = plaudit.predict(container(TEXTS))
    assert scored.columns[1:] == ["language", "sentiment", "p_positive"]
    assert scored.to_series(0).to_list() == TEXTS
    assert scored["language"].to_list() == ["en", "zh", None, None, "other", None]
    assert scored["sentiment"].to_list() == ["positive", "negative", None, None, None, "positive"]
    assert scored["p_positive"].is_null().to_list() == [False, False, True, True, True, False]


def test_no_rows():
    assert plaudit.predict([]).schema == plaudit.predict(["fine"]).schema


def test_a_table_keeps_its_columns_and_a_clash_is_renamed():
    table = pl.DataFrame({"id": ["007"], "review": ["Broke within a day"], "sentiment": ["?"]})
    scored = plaudit.predict(table)
    assert scored.row(0)[:5] == ("007", "Broke within a day", "?", "en", "negative")
    assert scored.columns[:3] == ["id", "review", "sentiment_original"]


def test_title_and_body_are_scored_together():
    body = "It arrived on Friday in a brown box."
    table = pl.DataFrame(
        {"title": ["Awful junk", "Love it", "Love it"], "text": [body, body, None]}
    )
    assert plaudit.predict(table)["sentiment"].to_list() == ["negative", "positive", "positive"]


def test_explain_points_at_the_words_as_they_were_typed():
    texts = [
        "Café is lovely, screen is NOT WORKING",
        None,
        "快递很快，但是质量太差",
        "Muy mal, no sirve",
    ]
    words = plaudit.explain(texts)
    assert words["review"].unique().to_list() == [0, 2]
    for review, phrase, start, end, _ in words.rows():
        assert texts[review][start:end] == phrase
    strongest = words.group_by("review", maintain_order=True).first()
    assert "NOT WORKING" in strongest["words"][0] and "太差" in strongest["words"][1]
    assert (strongest["weight"] < 0).all()


def test_a_negator_is_explained_with_what_it_negates():
    weights = dict(plaudit.explain("The lid is not bad. It sticks.")["words", "weight"].rows())
    assert weights["not bad"] > 0


@pytest.mark.parametrize(
    ("text", "word"), [("温泉は最高でした。", "最高でした"), ("床が汚かった。", "汚かった")]
)
def test_a_japanese_word_is_explained_with_its_ending(text, word):
    assert plaudit.explain(text)["words"][0].endswith(word)


def test_the_evidence_column():
    evidence = plaudit.predict(["Excellent", None], explain=True)["evidence"].to_list()
    assert evidence[0].startswith("Excellent (+") and evidence[1] is None


def test_an_unknown_model_is_named():
    with pytest.raises(plaudit.PlauditError, match="no model 'quick'"):
        plaudit.predict(["fine"], model="quick")
