import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import character_table
from plaudit.text.compiling import kernel
from plaudit.text.ngrams import BIGRAM, TRIGRAM, UNIGRAM, feature_space, hash_features
from plaudit.text.tokens import END, HASH, START, STEM, token_space, tokenise
from tests.text import reference

# Text after a review lets the kernel read ahead, as it does in the middle of a column.
NEIGHBOUR = "neighbouring review;> that must not leak in"

PIECES = [
    *["good", "GOOOD", "not ", "disappointing", "abcdefggg", "unrecommendable", "a" * 8, "z" * 17],
    *[" ", " ", ".", ",", "!", "'", "’", "\n", "1000", "@", "[", "`", "{", "\0", "é", "ß", "İ"],
    *["&", "&amp;", "&#39;", "&#x1F44D;", "&#", "&quot", ";", "<", "<br />", "</P>", ">", "#", "x"],
    *["不", "這", "ｶ", "ﾞ", "が", "\u3099", "Ａ", "👍", "🏽", "\u200d", "𠮷", "한", "ก"],
]
TEXTS = st.one_of(
    st.text(),
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.text("abAB .", max_size=60),
    st.text("abcdefghijklmnopqrstuvwxyzZ ", max_size=60),
)


def tokens_of(text, after=NEIGHBOUR):
    texts = TextBuffer.from_series(pl.Series(["x", text, after]))
    tokens = token_space(texts.starts, texts.ends)
    return tokens[: tokenise(texts.data, texts.starts[1], texts.ends[1], character_table(), tokens)]


def spellings(text):
    return [text.encode()[start:end].decode() for start, end in tokens_of(text)[:, START : END + 1]]


@settings(max_examples=1500)
@given(TEXTS, st.sampled_from(["", NEIGHBOUR]))
def test_kernel_matches_the_reference(text, after):
    assert tokens_of(text, after).tolist() == reference.tokenise(text)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("GREAT Value", "great value"),
        ("ＡＷＦＵＬ　１２３！", "awful 123!"),
        ("won’t, can`t, isn&#39;t, don&apos;t", "wont, cant, isnt, dont"),
        ("這間餐廳的湯很鮮", "这间餐厅的汤很鲜"),
        ("ｶﾞｯｶﾘ", "がっかり"),
        ("ハ\u309aン", "パン"),
        ("weak<br /><BR>seams", "weak. seams"),
        ("&amp;quot;new&amp;quot; &lt;3", '"new" <3'),
        ("niiiiice", "niice"),
        ("👌🏿❤\ufe0f", "👌❤"),
        ("好。差、", "好.差,"),
    ],
)
def test_spellings_that_fold_together(typed, plain):
    assert tokens_of(typed)[:, HASH].tolist() == tokens_of(plain)[:, HASH].tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No, it's not 🙂🙂", ["No", ",", "it's", "not", "🙂", "🙂"]),
        ("USB不好ない", ["USB", "不", "好", "な", "い"]),
        ("<awful> R&D", ["<", "awful", ">", "R", "&", "D"]),
        (" \n\t", []),
        ("&#x`1;", ["&", "x`1", ";"]),
    ],
)
def test_tokens_keep_their_place_in_the_text(text, expected):
    assert spellings(text) == expected


def test_long_numbers_are_not_squeezed():
    assert len(set(tokens_of("100 1000 10000")[:, HASH])) == 3


def test_forms_of_a_word_share_a_stem():
    tokens = tokens_of("disappointed disappointing dismal ")
    assert tokens[0, STEM] == tokens[1, STEM] != tokens[2, STEM]
    assert tokens[0, HASH] != tokens[1, HASH]


@pytest.mark.parametrize("unit", ["😡", "&", "<", "word "])
def test_a_flood_is_read_to_the_end(unit):
    assert len(tokens_of(unit * 500_000)) == 500_000


@kernel
def _hash_features(data, end, table, tokens, features):
    return hash_features(data, 0, end, table, tokens, features)


def features_of(text):
    texts = TextBuffer.from_series(pl.Series([text]))
    tokens = token_space(texts.starts, texts.ends)
    features = feature_space(tokens)
    count = _hash_features(texts.data, texts.ends[0], character_table(), tokens, features)
    return features[:count]


@given(st.lists(st.sampled_from(["a", "b", "not", "好", "👍"]), min_size=3, max_size=30))
def test_ngrams_share_a_hash_exactly_when_they_share_their_tokens(words):
    features = features_of(" ".join(words))
    pairs = {
        (tuple(words[last - column : last + 1]), features[last, column])
        for column in (UNIGRAM, BIGRAM, TRIGRAM)
        for last in range(column, len(words))
    }
    assert len(pairs) == len({ngram for ngram, _ in pairs}) == len({hashed for _, hashed in pairs})


def test_a_missing_full_stop_changes_no_feature():
    assert features_of("works well").tolist() == features_of("Works well.").tolist()
