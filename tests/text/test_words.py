import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.text.clauses import Cuts
from plaudit.text.roles import Role, word_roles
from plaudit.text.wordlists import word_lists
from plaudit.text.words import LANGUAGES, Part, split_words

AWKWARD = st.lists(
    st.text()
    | st.sampled_from(
        ["n't", "'s", "-", "<br>", "&amp;", "\r\n", "\0", "Ð", "EOS", "は", "難", "3."]
    )
).map("".join)


def table(text, language):
    return split_words(pl.Series([text]), language).table()


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("en", "I don’t like it's Wi-Fi", "i|do|n't|like|it|'s|wi-fi"),
        ("en", "it does n't last", "it|does|n't|last"),
        ("en", "3.5 stars - won&#39;t charge<br />O'Brien", "3.5|stars|-|wo|n't|charge|\n|o'brien"),
        ("en", "good,cheap.Fast😀", "good|,|cheap|.|fast|😀"),
        ("zh", "價格便宜，送餐太慢", "价格|便宜|,|送餐|太|慢"),
        ("ja", "ＷｉＦｉが 遅い\n残念", "wifi|が| |遅い|\n|残念"),
    ],
)
def test_words(language, text, forms):
    assert table(text, language)["form"].to_list() == forms.split("|")


@pytest.mark.parametrize(
    ("language", "text", "parts"),
    [
        ("en", "The battery dies quickly", "DETERMINER NOUN VERB ADVERB"),
        ("en", "GREAT SCREEN", "ADJECTIVE NOUN"),
        ("en", "a zorpable gadget", "DETERMINER ADJECTIVE NOUN"),
        ("zh", "快递很慢！", "NOUN ADVERB ADJECTIVE PUNCTUATION"),
        ("ja", "画面は綺麗だ!!", "NOUN PARTICLE ADJECTIVE AUXILIARY PUNCTUATION"),
    ],
)
def test_parts_of_speech(language, text, parts):
    assert [Part(part).name for part in table(text, language)["part"]] == parts.split()


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "batteries", "Battery"),
        ("en", "dishes", "dish"),
        ("en", "Wi-Fi", "wi fi"),
        ("en", "doesn't", "do not"),
        ("zh", "質量", "质量"),
        ("ja", "お風呂", "風呂"),
        ("ja", "聴けません", "聞けない"),
        ("ja", "エレベーター", "エレベータ"),
    ],
)
def test_inflections_share_their_stems(language, one, other):
    assert "".join(table(one, language)["stem"]) == "".join(table(other, language)["stem"])


@pytest.mark.parametrize("language", LANGUAGES)
@given(texts=st.lists(AWKWARD | st.none(), max_size=4))
def test_words_lie_in_order_within_their_own_texts(language, texts):
    words = split_words(pl.Series(texts, dtype=pl.String), language).table()
    for number, text in enumerate(texts):
        own, end = words.filter(text=number), 0
        assert own.drop("text").equals(table(text or "", language).drop("text"))
        for start, stop, spelling in own.select("start", "end", "spelling").rows():
            assert end <= start < stop <= len(text)
            assert text[start:stop] == spelling if language == "en" else start == end
            end = stop
        assert language == "en" or end == len(text or "")


@pytest.mark.parametrize("language", LANGUAGES)
def test_some_texts_words_can_be_taken_from_among_others(language):
    texts, chosen = (
        pl.Series(["部屋が広い", "", "Café's fine", "味道不错"]),
        np.array([3, 0, 1, 2, 0]),
    )
    taken = split_words(texts, language).of_texts(chosen)
    assert taken.table().equals(split_words(texts.gather(chosen), language).table())


def test_a_very_long_japanese_text_is_read_to_its_end():
    text = "あ" * 5000 + "部屋が広い。" * 50_000
    assert table(text, "ja")["end"][-1] == len(text)


@pytest.mark.parametrize(
    ("language", "text", "clauses"),
    [
        ("en", "Small, but good. Cheap", ["Small,", "but", "good.", "Cheap"]),
        ("zh", "好吃 就是太贵", ["好吃 ", "就是", "太贵"]),
        ("ja", "部屋は、広く、静か", ["部屋は、広く、", "静か"]),
        ("ja", "画面は綺麗だが電池が持たない", ["画面は綺麗だ", "が", "電池が持たない"]),
    ],
)
def test_clauses(language, text, clauses):
    words = split_words(pl.Series([text]), language)
    cuts = Cuts.find(words, word_roles(words)).clauses
    found = words.stretch(cuts[:-1], cuts[1:])
    assert [found.text(number) for number in range(len(found))] == clauses


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_list_of_roles_is_a_known_one(language):
    assert {name.upper() for name in word_lists(language, "roles")} <= set(Role.__members__)
