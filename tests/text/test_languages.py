import polars as pl
import pytest

from plaudit.text.languages import detect_languages

EXAMPLES = {
    "en": [
        *["ok thx", "gr8", "meh", "A+++", "luv it", "5 stars", "Bose QC35", "ＮＩＣＥ", "wtf"],
        "The gnocchi al pesto was bland",
        "The 김치 was the best that I have had",
    ],
    "zh": [
        "很好",
        "這家店的服務很差",
        "iPhone 15 Pro Max 不错",
        "物流很快(´・ω・`)",
        "这家的奶茶和松饼都是我の最爱",
    ],
    "ja": ["いい", "ｲﾏｲﾁ", "Bluetoothが切れる", "東京駅八重洲中央口徒歩五分の立地が便利でした"],
    "other": [
        "La sartén se pega y el mango está flojo",
        "Der Stuhl wackelt und knarzt",
        "Le colis est arrivé abîmé",
        "배송이 너무 느려요",
        "Galaxy Buds 정말 좋아요",
        "Ужасное качество",
        "ของดีมาก",
        "The media could not be loaded. " + "El cargador dejó de funcionar y nadie responde. " * 3,
    ],
    None: ["", "12345", "👍👍", "!!!", "(´・ω・`)", None],
}


@pytest.mark.parametrize(
    ("text", "language"), [(text, name) for name, texts in EXAMPLES.items() for text in texts]
)
def test_language(text, language):
    assert detect_languages(pl.Series([text], dtype=pl.String)).item() == language


def test_sentences_that_it_did_not_learn_from_are_other(shared):
    unseen = pl.read_parquet(shared / "corpora" / "raw" / "other_languages.parquet")[::10]
    assert (detect_languages(unseen["text"]) == "other").mean() > 0.995


@pytest.mark.parametrize("name", ["en/steam", "en/cr", "zh/waimai", "zh/openrice"])
def test_real_reviews_are_not_taken_for_another_language(shared, name):
    texts = pl.read_parquet(shared / "corpora" / f"{name}.parquet")["text"]
    assert (detect_languages(texts) == name[:2]).mean() > 0.998
