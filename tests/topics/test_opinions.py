import pickle

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import plaudit
from plaudit.text.languages import detect_languages
from plaudit.topics.catalogue import discover_topics
from plaudit.topics.mining import SCHEMA, find_opinions
from plaudit.topics.sampling import sample_reviews

SIGNS = {"positive": "+", "negative": "-", "neutral": "0"}
REVIEWS = [
    "Great screen, awful battery. The delivery was quick though.",
    "味道不错，就是送餐太慢了",
    None,
    "お風呂が広くて良かったが、朝食が冷たかった。",
    "Le service est très lent et la chambre était sale, je ne reviendrai jamais ici.",
    "",
    "👍 The café's décor is lovely but the staff were rude 😠",
]
PIECES = [
    "battery",
    " is ",
    "awful",
    "too expensive",
    ", but ",
    ".",
    "\n",
    "部屋",
    "が",
    "狭い",
    "质量",
    "很差",
]


@pytest.mark.parametrize(
    ("text", "opinions"),
    [
        ("Great screen, awful battery", ["screen+", "battery-"]),
        ("great screen awful battery", ["screen+", "battery-"]),
        ("The food was delicious and the service was terrible.", ["food+", "service-"]),
        (
            "The battery life isn't very good but the keyboard is superb",
            ["battery life-", "keyboard+"],
        ),
        ("The food, service and decor were all wonderful.", ["food+", "service+", "decor+"]),
        ("I ordered the pizza on Tuesday.", ["pizza0"]),
        ("The flange is badly made.", ["flange-"]),
        ("I love it, and so does my wife.", []),
        ("画面は綺麗だが電池が持たない", ["画面+", "電池-"]),
        ("部屋は狭かったけど、朝食は美味しかったです。", ["部屋-", "朝食+"]),
        ("屏幕很清晰，但是电池不耐用", ["屏幕+", "电池-"]),
        ("味道好服务差", ["味道+", "服务-"]),
        ("房間很乾淨，但隔音太差", ["房間+", "隔音-"]),
    ],
)
def test_each_thing_gets_its_own_sentiment(text, opinions):
    things = plaudit.opinions(text).filter(kind="thing")
    assert [
        term + SIGNS[sentiment] for term, sentiment in things["term", "sentiment"].rows()
    ] == opinions


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("It keeps crashing", "crashes"),
        ("Way too expensive", "price"),
        ("This shirt runs small", "size"),
        ("太贵了", "价格"),
        ("すぐ落ちる", "強制終了"),
    ],
)
def test_a_complaint_with_no_noun_is_a_statement(text, topic):
    assert plaudit.opinions(text)["kind", "topic", "sentiment"].rows() == [
        ("statement", topic, "negative")
    ]


@pytest.mark.parametrize(
    ("text", "topic"), [("The lid leaks", "leaks"), ("更新后一直闪退", "闪退")]
)
def test_a_fault_counts_beside_the_thing_that_has_it(text, topic):
    assert plaudit.opinions(text)["kind", "topic"].row(-1) == ("statement", topic)


def test_what_is_said_of_a_thing_is_no_second_opinion():
    assert plaudit.opinions("The wifi was slow")["term", "phrase"].rows() == [("wifi", "slow")]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The battery dies quickly", "dies quickly"),
        ("The screen is REALLY bright", "bright"),
        ("The screen isn't very bright", "not bright"),
        ("The handle is way too small", "too small"),
        ("Such friendly staff", "friendly"),
        ("I ordered the pizza on Tuesday", None),
        ("物流非常快", "快"),
        ("分量不太多", "不太多"),
        ("部屋がとても広かったです", "広い"),
        ("お風呂が広くなかった", "広くない"),
        ("三日で壊れました", "壊れる"),
        ("I wish the sound was better", None),
    ],
)
def test_phrases_are_normalised(text, phrase):
    assert plaudit.opinions(text)["phrase"].to_list() == [phrase]


def test_each_adjective_in_a_run_goes_with_the_noun_after_it():
    found = plaudit.opinions("great screen awful battery lovely keyboard")
    assert found["phrase"].to_list() == ["great", "awful", "lovely"]


def test_a_quote_leaves_out_the_opposite_opinion():
    quotes = plaudit.opinions("The room was lovely, but the breakfast was cold, and I left it.")[
        "quote"
    ]
    assert quotes.to_list() == ["The room was lovely", "the breakfast was cold, and I left it"]


def test_a_clear_judgement_has_more_confidence_than_a_wish():
    clear, wished = plaudit.opinions(
        ["The battery is excellent.", "I hope the battery is excellent."]
    )["confidence"]
    assert 0 <= wished < clear <= 1


@pytest.mark.parametrize(
    "text",
    [
        "I wish the strap were more comfortable.",
        "I would really love a dark mode.",
        "A better battery would be great.",
        "My old vacuum had great suction.",
        "希望包装能再好一点",
        "以前那台吸力很好",
        "画面をもっと綺麗にしてほしいです",
        "前の掃除機は吸引力が良かった",
    ],
)
def test_wishes_and_other_products_are_not_praise(text):
    sentiments = plaudit.opinions(text)["sentiment"].to_list()
    assert sentiments and "positive" not in sentiments


@pytest.mark.parametrize(
    "text",
    [
        "I would recommend the delicious pizza.",
        "A much better screen than my old phone.",
        "比别家的味道好很多",
        "目の前の景色が綺麗でした",
    ],
)
def test_praise_may_resemble_them(text):
    assert plaudit.opinions(text)["sentiment"].to_list() == ["positive"]


@pytest.mark.parametrize(
    ("plain", "doubtful"),
    [
        ("I love the bedroom.", "I love it in the bedroom."),
        ("The battery is great.", "The battery is great?"),
        ("The worst pizza ever.", "The worst Pizza Hut ever."),
    ],
)
def test_a_passing_mention_or_a_question_makes_a_worse_quote(plain, doubtful):
    clear, unclear = (plaudit.opinions(text)["confidence"].sum() for text in (plain, doubtful))
    assert unclear < clear - 0.05


def test_a_suggestion_in_a_glowing_review_is_no_complaint():
    wish = "I wish the strap were more comfortable."
    glowing = f"Absolutely perfect, I love it. Excellent, highly recommended! {wish}"
    assert plaudit.opinions([wish, glowing])["sentiment"].to_list() == ["negative", "neutral"]


def test_a_quote_has_no_bracket_left_hanging():
    assert plaudit.opinions("Always smooth updates (but not today)")["quote"].to_list() == [
        "Always smooth updates"
    ]


def test_an_opinion_carries_what_is_known_of_its_review():
    table = pl.DataFrame({"text": ["Fine", "Great screen, awful battery"], "stars": [4, 3]})
    found = plaudit.opinions(table)
    assert found.columns == [*SCHEMA, "stars"]
    assert found["stars"].to_list() == [3, 3]


def test_only_reviews_in_a_known_language_have_opinions():
    assert plaudit.opinions(REVIEWS)["review"].unique().to_list() == [0, 1, 3, 6]


@pytest.mark.parametrize("reviews", [[None], [""], ["👍"], ["!!!"], ["the"], ["の"], ["的"]])
def test_no_opinions_still_make_a_table(reviews):
    assert_frame_equal(plaudit.opinions(reviews), pl.DataFrame(schema=SCHEMA))


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), min_size=1, max_size=3
    )
)
def test_spans_are_exact(texts):
    for row in plaudit.opinions(texts).iter_rows(named=True):
        text = texts[row["review"]]
        assert text[row["start"] : row["end"]] == row["term"] != ""
        assert text[row["quote_start"] : row["quote_end"]] == row["quote"]
        assert row["quote_start"] <= row["start"] < row["end"] <= row["quote_end"]
        assert 0 <= row["confidence"] <= 1


def test_a_rows_opinions_depend_on_that_row_and_the_catalogue_alone(shared):
    names = ("en/alexa", "zh/waimai", "ja/music_apps")
    texts = pl.concat(
        pl.read_parquet(shared / "corpora" / f"{name}.parquet")["text"][:40] for name in names
    )
    reviews = pl.DataFrame({"text": texts.shuffle(seed=0), "product": None})
    reviews = reviews.with_columns(language=detect_languages(reviews["text"]))
    catalogue, model = discover_topics(sample_reviews([reviews])), plaudit.load("fast")

    copy = pickle.loads(pickle.dumps(catalogue))
    apart = [
        find_opinions(reviews.slice(row, 1), copy, model).with_columns(pl.col("review") + row)
        for row in range(len(reviews))
    ]
    assert_frame_equal(pl.concat(apart), find_opinions(reviews, catalogue, model))


def test_a_review_with_no_punctuation_gets_short_quotes():
    text = "the battery is awful " + "and then it went on " * 20_000 + "with a lovely screen"
    found = plaudit.opinions(text)
    assert found["term", "sentiment"].rows() == [("battery", "negative"), ("screen", "positive")]
    assert found["quote"].str.len_chars().max() <= 200


def test_the_command_exports_one_topic(run_plaudit, tmp_path):
    texts = ["I can't log in any more", "Lovely interface", "The login page is broken"]
    pl.DataFrame({"review": texts}).write_csv(tmp_path / "app.csv")
    assert run_plaudit("opinions", "app.csv", "--topic", "login", "-o", "login.csv").returncode == 0
    assert pl.read_csv(tmp_path / "login.csv")["review"].to_list() == [0, 2]

    refused = run_plaudit("opinions", "app.csv", "--topic", "unicorns", "-o", "none.csv")
    assert refused.returncode == 2
    assert "no topic 'unicorns'" in refused.stderr
    assert not (tmp_path / "none.csv").exists()
