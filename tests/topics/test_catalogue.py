from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit.errors import PlauditError
from plaudit.text.wordlists import word_lists
from plaudit.text.words import LANGUAGES
from plaudit.topics import sampling
from plaudit.topics.catalogue import discover_topics
from plaudit.topics.lists import listings, senses
from plaudit.topics.sampling import sample_reviews

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "reviews.csv"
PHONE = [
    "The battery is awful.",
    "Poor battery, sadly.",
    "The battery life is short.",
    "The screen is lovely.",
    "A sharp display.",
    "The charger is flimsy.",
    "The flange is bent.",
    "A horrible flange.",
]


def names(texts, product=None):
    return discover_topics(
        sample_reviews([pl.DataFrame({"text": texts, "product": product})])
    ).names


def topics(texts, **options):
    return dict(plaudit.opinions(texts, **options)["term", "topic"].rows())


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (
            ["Awful battery", "The battery is weak", "Poor batteries", "Good battery life"],
            "battery",
        ),
        (["The flange is bent", "A horrible flange", "The rear flanges are sharp"], "flange"),
        (["Great sound", "The sound is thin", "The sound quality is poor"], "sound"),
        (["很新鮮", "不太新鮮"], "新鮮度"),
        (["快递很快", "快递太慢了", "物流给力"], "快递"),
        (["お風呂が広い", "お風呂が狭い", "風呂が良かった"], "お風呂"),
        (["The price is fair", "Great price", "Too expensive"], "price"),
    ],
)
def test_words_for_one_thing_make_one_topic_named_in_the_customers_words(texts, name):
    assert plaudit.opinions(texts)["topic"].to_list() == [name] * len(texts)


def test_a_topic_spans_languages_and_is_named_in_each():
    texts = ["The price is fair", "Great price", "Too expensive", "价格很便宜", "値段が安いです"]
    assert names(texts) == ("price",)
    for word in ("price", "价格"):
        found = plaudit.opinions(texts, topic=word)
        assert found["topic"].to_list() == ["price", "price", "price", "价格", "値段"]


def test_a_topic_takes_its_bare_word_and_not_a_compound_that_one_review_repeats():
    said = ["The rear flange is bent. " * 5, "A horrible rear flange", "The flange is sharp"]
    assert names([*said, "An awful flange"]) == ("flange",)


def test_a_family_is_not_named_after_one_of_its_kinds():
    said = ["Great shrimp", "Awful shrimp", "The shrimp is dry", "Lovely crab", "Awful tuna"]
    assert names(said) == ("seafood",)


def test_a_statement_names_its_topic_in_dictionary_form():
    found = topics(["認識しなくて困る", "すぐに認識しなくなりました"])
    assert set(found.values()) == {"認識しない"}


def test_a_word_takes_its_sense_from_the_kind_of_product():
    said = ["The screen is ugly.", "A confusing interface."]
    app, phone = (topics([f"I love this {kind}.", *said]) for kind in ("app", "phone"))
    assert app["screen"] == app["interface"] == "interface"
    assert phone["screen"] == "screen"
    assert topics(["这本书很好看", "好看的小说，文笔很好"])["好看"] is None


@pytest.mark.parametrize(
    ("sign", "no_sign", "said"),
    [
        ("The waiter was kind", "I like it", ["Awful food", "A bland taste"]),
        ("The hotel was fine", "I like it", ["A lumpy bed", "Scratchy sheets"]),
        ("My skin is soft", "I like it", ["Very effective", "It did not work"]),
        ("很好吃", "我很喜欢", ["口感很好", "味道很差"]),
        ("ホテルは最高です", "最高です", ["立地が良いです", "駅から近いです"]),
    ],
)
def test_words_go_together_only_for_the_kind_of_product_where_they_mean_one_thing(
    sign, no_sign, said
):
    def are_together(background):
        found = plaudit.opinions([*said, *(f"{background} {number}" for number in range(20))])
        first, second = (set(found.filter(review=row)["topic"]) - {None} for row in (0, 1))
        assert first
        return first == second

    assert are_together(sign)
    assert not are_together(no_sign)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_sense_is_a_topic_of_a_kind_that_has_signs(language):
    signs, changes = senses(language)
    labels = {"alone", "filler", *word_lists(language, "topics")}
    assert {kind.removeprefix("not ") for kind in changes} <= set(signs)
    assert {sense for changed in changes.values() for sense in changed.values()} <= labels


def test_a_brand_is_no_topic():
    said = ["一直支持华为", "华为值得信赖", "以后不买华为了"]
    texts = [f"{words}，{number}" for words in said for number in range(5)]
    texts += [f"屏幕很清晰，{number}" for number in range(80)]
    assert names(texts) == ("屏幕",)


def test_statements_that_share_only_a_verb_are_no_topic():
    assert names(["I can't throw very far.", "I won't throw them away."]) == ()


def test_a_topics_name_does_not_begin_with_a_particle():
    assert names(["彼の芯が太いです", "ペンの芯が弱い", "この鉛筆の芯は最高"]) == ("芯",)


def test_a_compound_that_names_the_product_is_not_about_its_first_word():
    found = topics(["最高の音楽アプリです", "このアプリは音楽が良い", "このアプリは最高です"])
    assert found["音楽"] == "音楽"
    assert found.get("音楽アプリ") is None


def test_a_place_that_is_only_mentioned_is_no_topic():
    said = [f"Bulb {number} works great in the bedroom." for number in range(30)]
    assert "bedroom" not in names(said)
    assert names(["The bedroom was lovely.", "An awful bedroom."]) == ("bedroom",)


def test_the_products_nickname_is_no_topic():
    said = ["The flange is bent", "A horrible flange"]
    assert (names(said, "Widget"), names(said, "Flangeomatic")) == (("flange",), ())


@pytest.mark.parametrize(
    "texts",
    [
        ["Great features", "The features are poor"],
        ["功能很强大", "功能太少"],
        ["機能が豊富です", "機能が少ないです"],
        ["Update: hate it", "Update: love it"],
        ["A step in the right direction", "They went in the wrong direction"],
        ["Fast forward to today", "Fast forward a year"],
        ["入面好大", "入面好多人"],
    ],
)
def test_vague_words_make_no_topic(texts):
    assert names(texts) == ()


def test_a_word_with_two_senses_goes_with_the_company_it_keeps():
    dining = topics(["The server was rude and the staff were slow.", "Friendly staff."])
    gaming = topics(["The server is down and the connection is poor.", "Bad connection."])
    assert (dining["server"], gaming["server"]) == ("staff", "connection")


def test_the_example_has_parts_as_topics_but_not_the_products():
    found = set(discover_topics(sample_reviews([plaudit.read(EXAMPLE)])).names)
    assert {"battery", "lid", "design", "delivery", "handle", "grind", "price", "spout"} <= found
    assert not {"mug", "kettle", "grinder", "press", "thing", "time"} & found


def test_a_camera_is_a_topic_of_phones_but_not_of_cameras():
    said = ["is superb", "is awful", "is sharp", "is poor"]
    assert names([f"The camera {words}." for words in said]) == ("camera",)
    assert names([f"This camera {words}." for words in said]) == ()


def test_filler_and_repeats_make_no_topic():
    assert names(["The best thing ever", "A great thing", "东西很好", "东西不错"]) == ()
    assert names(50 * ["The battery is awful."]) == ()


@given(
    st.lists(st.tuples(st.text("ab", max_size=9), st.sampled_from(["x", "y", None]))),
    st.integers(0, 20),
)
def test_the_sample_does_not_depend_on_order_or_batches(rows, cut):
    table = pl.DataFrame(rows, {"text": pl.String, "product": pl.String}, orient="row")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampling, "SAMPLE_SIZE", 5)
        patch.setattr(sampling, "SAMPLE_BYTES", 14)
        whole, parts = sample_reviews([table]), [table[cut:].reverse(), table[:cut]]
        assert whole.equals(sample_reviews(parts))
        assert whole.equals(sample_reviews(sample_reviews([part]) for part in parts))
    assert len(whole) == whole["text"].n_unique() <= 5


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_word_is_listed_both_as_a_thing_and_as_filler(language):
    listed = listings(language)
    things = listed.drop_nulls("label").filter(pl.col("listed") <= 2, ~pl.col("doubtful"))
    assert things.join(listed.filter(pl.col("label").is_null()), "key")["word"].to_list() == []


class TestTopicsFile:
    @pytest.fixture
    def written(self, tmp_path):
        def write(text, encoding="utf-8"):
            (tmp_path / "topics.txt").write_text(text, encoding)
            return tmp_path / "topics.txt"

        return write

    def test_names_merges_and_hides(self, written):
        found = topics(PHONE, topics=written("# Ours\nPower: Battery, chargers\n\nhide: flange\n"))
        assert found["battery"] == found["battery life"] == found["charger"] == "Power"
        assert "flange" not in found.values()
        assert found["screen"] == "screen"

    def test_a_word_that_names_no_topic_moves_alone(self, written):
        found = topics(PHONE, topics=written("Endurance: battery life"))
        assert (found["battery life"], found["battery"]) == ("Endurance", "battery")

    def test_a_chosen_word_counts_wherever_it_is_used(self, written):
        found = plaudit.opinions(
            "My grandson adores it", topics=written("Family: grandson"), topic="family"
        )
        assert found["term", "topic"].rows() == [("grandson", "Family")]

    def test_chosen_topics_come_first(self, written):
        sample = sample_reviews([pl.DataFrame({"text": PHONE, "product": None})])
        catalogue = discover_topics(sample, topics_file=written("Looks: screen\nhide: flange"))
        assert catalogue.names == ("Looks", "battery")

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    def test_may_be_saved_by_notepad_with_wide_punctuation(self, written, encoding):
        found = topics(["快递很快", "包装很差"], topics=written("收货体验：快递、包装", encoding))
        assert set(found.values()) == {"收货体验"}

    @pytest.mark.parametrize(
        ("text", "message"),
        [
            ("battery, charger", "Line 1"),
            ("A: lid\n: cap", "Line 2"),
            ("A: lid\nB: Lid", "both 'A' and 'B'"),
        ],
    )
    def test_a_mistake_is_named(self, written, text, message):
        with pytest.raises(PlauditError, match=message):
            plaudit.opinions(PHONE, topics=written(text))

    def test_a_missing_file_is_named(self, tmp_path):
        with pytest.raises(PlauditError, match="no topics file"):
            plaudit.opinions(PHONE, topics=tmp_path / "absent.txt")
