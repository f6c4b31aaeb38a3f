"""The lexicon, the rules and PMI-IR."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit import PlauditError
from plaudit.models import PMI, Lexicon, Rules
from plaudit.models.corpus import Corpus
from plaudit.models.unsupervised.hits import ANCHORS, Anchors, count_hits, find_mentions
from plaudit.models.unsupervised.lists import read_words


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / "positive-words.txt").write_text("good\nworks like a charm\n好\n良い\n", "utf-8")
    (folder / "negative-words.txt").write_text("bad\ncharm\n差\n悪い\n", "utf-8")
    return folder


def spans(model, text):
    found = model.token_weights(Corpus([text]).buffer).select("start", "end", "weight")
    return [(text.encode()[start:end].decode(), round(w, 2)) for start, end, w in found.rows()]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("GOOD, good and bad", 1),
        ("not good", 1),
        ("bad", -1),
        ("goodness", 0),
        ("It works like a charm", 1),
        ("质量差，服务好，味道差", -1),
        ("味は良かったが、対応が悪くて量も悪い", -1),
    ],
)
def test_the_lexicon_counts_words(words, text, count):
    assert Lexicon(lexicon=words).fit([]).decision_function([text]).round() == count


def test_a_long_phrase_and_another_script_match(tmp_path):
    (tmp_path / "words.csv").write_text(
        "out of this world and the next,1\nだめ,-1\n差劲,-1", "utf-8"
    )
    texts = ["Out of this world and the next", "out of this world", "これはダメです", "很差勁"]
    scores = Lexicon(lexicon=tmp_path / "words.csv").fit([]).decision_function(texts)
    assert scores.round().tolist() == [1, 0, -1, -1]


def test_a_tie_is_just_positive(words):
    chances = Lexicon(lexicon=words).fit([]).predict_proba(["good and bad", "a lid"])[:, 1]
    assert all(0.5 < chance < 0.501 for chance in chances)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not good", [("not good", -1)]),
        ("It isn't bad", [("n't bad", 0.6)]),
        ("not very good", [("not very good", -0.6)]),
        ("very bad", [("very bad", -1.5)]),
        ("a bit bad", [("a bit bad", -0.6)]),
        ("No lid. Good", [("No", -0.6), ("Good", 1)]),
        ("not only good", [("good", 1)]),
        ("good but bad", [("good", 0.5), ("bad", -1.5)]),
        ("Although it is bad, it is good", [("bad", -0.5), ("good", 1)]),
        ("nothing but good", [("good", 1)]),
        ("not — good", [("not", -0.6), ("good", 1)]),
        ("No lid<br>ＧＯＯＤ", [("No", -0.6), ("ＧＯＯＤ", 1)]),
        ("质量不好", [("不好", -1)]),
        ("味道不太好", [("不太好", -1)]),
        ("质量非常差", [("非常差", -1.5)]),
        ("质量好，但是服务差", [("好", 0.5), ("差", -1.5)]),
        ("虽然服务差，质量好", [("差", -0.5), ("好", 1)]),
        ("悪くない", [("悪くない", 0.6)]),
        ("良くありません", [("良くありません", -1)]),
        ("とても良い", [("とても良い", 1.5)]),
        ("良くなくはない", [("良くなくはない", 1)]),
        ("味は良いが量が悪い", [("良い", 0.5), ("悪い", -1.5)]),
    ],
)
def test_rules(words, text, expected):
    assert spans(Rules(lexicon=words).fit([]), text) == expected


PIECES = "good bad not very but although , . ' — <br> &amp; 好 差 不 但是 良い 悪い ない が 👍 \0"


@given(st.lists(st.lists(st.sampled_from([*PIECES.split(), " "])).map("".join), max_size=4))
def test_a_reviews_rules_owe_nothing_to_its_neighbours(words, texts):
    model = Rules(lexicon=words).fit([])
    alone = [sum(weight for _, weight in spans(model, text)) for text in texts]
    assert model.decision_function(texts) == pytest.approx(alone, abs=0.1)


def test_the_shipped_lists_know_each_language():
    texts = ["awful and slow", "lovely", "又脏又贵", "味道不错", "最悪でした", "とても快適です"]
    assert Lexicon().fit([]).decision_function(texts).round().tolist() == [-2, 1, -2, 1, -1, 1]


@pytest.mark.parametrize(
    "files",
    [
        {"negative-words.txt": "; a comment\n\nnaïve\n", "positive-words.txt": "Neat\r\n"},
        {"a.txt": "neat", "b.txt": "naïve"},
        {"负面评价词语.txt": "naïve", "正面评价词语.txt": "neat"},
        {"words.csv": "word,label\nneat,positive\nnaïve,NEG\nlid,neutral"},
        {"scores.tsv": "neat\t1.9\t0.5\nnaïve\t-2\nlid\t0\nboth\t1\nboth\t-1"},
    ],
)
def test_forms_of_a_users_lists(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    assert read_words([tmp_path / name for name in files]) == (("neat",), ("naïve",))


def test_hu_and_lius_lists(shared):
    listed = read_words(shared / "corpora/raw/opinion_lexicon")
    assert [len(side) // 100 for side in listed] == [20, 47]


def test_lists_that_cannot_serve_are_refused(tmp_path):
    with pytest.raises(PlauditError, match="no word list"):
        read_words(tmp_path / "absent.txt")
    (tmp_path / "positive.txt").write_text("good")
    with pytest.raises(PlauditError, match="lacks positive or negative"):
        read_words(tmp_path)


def mentions(*texts):
    return find_mentions(Corpus(texts).buffer, Anchors(("excellent",), ("poor",)))


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("It has a small screen.", ["small screen"]),
        ("It is very handy.", ["very handy"]),
        ("It is a very small screen.", ["small screen"]),
        ("They never answered.", ["never answered"]),
        ("It is small. Screen is on.", []),
        ("房间干净，非常方便", ["房间干净", "非常方便"]),
        ("部屋が広い", ["部屋が広い"]),
    ],
)
def test_turneys_patterns(text, phrases):
    assert mentions(text)["phrase"].to_list() == phrases


def test_near_is_ten_words_either_way_within_one_review():
    nine, ten = "it , " * 9, "it " * 10
    found = mentions(
        f"excellent {nine}small screen",
        f"small screen {nine}excellent",
        f"excellent {ten}small screen",
        f"small screen {ten}excellent",
        "small screen",
        "excellent",
    )
    near = found.filter(phrase="small screen")["positive"]
    assert near.to_list() == [True, True, False, False, False]


def test_a_hit_is_a_review_and_not_an_occurrence():
    hits = count_hits(mentions("excellent , excellent : a small screen , a small screen"))
    assert sorted(hits.rows()) == [("en", ANCHORS, 1, 0), ("en", "small screen", 1, 0)]


def test_orientation_worked_by_hand(tmp_path):
    index = (
        ["A low price, so it is excellent."] * 6
        + ["A low price, so it is poor."]
        + ["A small screen, so it is poor."] * 4
        + ["A long cable, so it is poor."] * 3
    )
    low_price, small_screen = (math.log2(r * 8.01 / 6.01) for r in (6.01 / 1.01, 0.01 / 4.01))
    (tmp_path / "index.txt").write_text("\n".join(index))
    anchors = {"positive": "excellent", "negative": ["poor", "awful"]}
    for model in (PMI(**anchors).fit(index), PMI(**anchors, index=tmp_path / "index.txt").fit([])):
        found = dict(model.phrases_.select("phrase", "orientation").rows())
        assert found == pytest.approx({"low price": low_price, "small screen": small_screen})
        texts = ["A low price, a small screen and a long cable.", "A long cable."]
        mean = (low_price + small_screen) / 2
        assert model.decision_function(texts) / math.log(2) == pytest.approx([mean, 0])
        assert model.predict(texts).tolist() == [0, 0]


def test_the_shipped_phrases_work_at_once():
    texts = ["a great value", "a bad smell", "性价比高", "很脏", "とても美味しかった", "対応が悪い"]
    assert PMI().fit([]).predict(texts).tolist() == [1, 0] * 3


def test_an_index_with_no_hits_is_refused():
    with pytest.raises(PlauditError, match="commoner anchors"):
        PMI(built_in=False).fit(["A low price."])
