import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit.models.fast import BUILT_IN_PATH
from plaudit.models.storage import SavedModel, write_model
from plaudit.text.buffer import TextBuffer
from training.corpora import REPOSITORY

SENTIMENTS = {
    "positive": [
        "The kettle is sturdy and boils quickly",
        "The straps are not uncomfortable",
        "The wait was long, but the noodles were superb",
        "🥰🥰",
        "Delivery 很快, 质量也 excellent",
        "这个锅一点也不难用",
        "這間民宿非常舒適",
        "この枕は全然痛くないし快適です",
        "大満足",
    ],
    "negative": [
        "The kettle is flimsy and leaks",
        "The straps are not comfortable",
        "The room was pretty, but the bed was awful",
        "🤮",
        "这个锅不是很好用",
        "這間民宿又髒又吵",
        "この枕は快適ではありません",
        "対応最低",
    ],
    "neutral": [
        "It came in a cardboard box on Monday",
        "我们是周五去的",
        "先週の金曜日に届きました",
        "2024",
    ],
}
LONG_COLUMN = [text * 40 for texts in SENTIMENTS.values() for text in texts] * 60


def chances(texts):
    return plaudit.predict(texts)["p_positive"].to_list()


@pytest.mark.parametrize(
    ("text", "sentiment"), [(text, name) for name, texts in SENTIMENTS.items() for text in texts]
)
def test_sentiment(text, sentiment):
    assert plaudit.predict(text)["sentiment"].item() == sentiment


@pytest.mark.parametrize(
    ("word", "sentiment"),
    [("Reliable", "positive"), ("Clever", "positive"), ("Horrific!", "negative")],
)
def test_a_common_word_is_enough_by_itself(word, sentiment):
    assert plaudit.predict(word)["sentiment"].item() == sentiment


@pytest.mark.parametrize(
    "people",
    [
        ["Michael", "Maria", "Mohammed", "Priya", "Jamal", "Olga"],
        ["the waiter", "the waitress"],
        ["he", "she"],
        ["the French man", "the Mexican woman", "the Chinese lady", "the American guy"],
        ["a Syrian", "a Romanian", "a Belgian", "a Nepali"],
    ],
)
def test_who_is_named_changes_nothing(people):
    scores = chances([f"We were served by {person} and it was fine." for person in people])
    assert scores == pytest.approx([scores[0]] * len(people), abs=0.005)


@pytest.mark.parametrize(
    ("frame", "people"),
    [
        (
            "{}给我们上的菜，味道挺好的",
            ["小王", "老李", "赵先生", "陈小姐", "一个日本人", "美国服务员"],
        ),
        (
            "{}给我们上的菜，味道有点差",
            ["小王", "老李", "赵先生", "陈小姐", "一个日本人", "美国服务员"],
        ),
        ("{}が親切でした", ["佐藤さん", "キムさん", "中国人のスタッフ", "アメリカ人の女性"]),
        ("{}が無愛想でした", ["佐藤さん", "キムさん", "中国人のスタッフ", "アメリカ人の女性"]),
    ],
)
def test_who_is_named_in_characters_leaves_the_sentiment(frame, people):
    sentiments = plaudit.predict([frame.format(person) for person in people])["sentiment"]
    assert sentiments.n_unique() == 1


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("Its warranty is very long", "Its queue is very long"),
        ("冰箱的容量特别大", "冰箱的噪音特别大"),
        ("耳机充电挺快", "耳机掉电挺快"),
        ("この機種は寿命がとても長い", "この窓口は待ち時間がとても長い"),
    ],
)
def test_a_measure_takes_its_sign_from_what_is_measured(better, worse):
    good, bad = chances([better, worse])
    assert good > 0.5 > bad


def test_the_end_of_a_long_review_is_read():
    filler = "The parcel came on Monday. " * 4000
    good, bad = chances([filler + "Excellent, I love it.", filler + "Awful, I hate it."])
    assert good > bad


@given(st.lists(st.text(), min_size=1, max_size=8))
def test_a_row_does_not_depend_on_its_batch(texts):
    assert chances(texts) == [chances([text])[0] for text in texts]


def test_threads_share_the_work_without_changing_it():
    alone = [chances([text])[0] for text in LONG_COLUMN[: len(LONG_COLUMN) // 60]] * 60
    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(chances, [LONG_COLUMN] * 4)) == [alone] * 4


def test_spawned_workers_give_the_same_answers():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as workers:
        assert (
            workers.submit(plaudit.predict, LONG_COLUMN)
            .result()
            .equals(plaudit.predict(LONG_COLUMN))
        )


@given(st.lists(st.sampled_from([*"不好太差,.", "not ", "good ", "but ", "bad "])).map("".join))
def test_token_weights_add_up_to_the_log_odds(text):
    model, texts = plaudit.load("fast"), TextBuffer.from_series(pl.Series([text]))
    total = model.token_weights(texts)["weight"].sum()
    assert total == pytest.approx(model.log_odds(texts)[0], abs=1e-4)


def test_it_scores_like_a_scikit_learn_classifier(tmp_path):
    plaudit.load("fast").save(tmp_path / "copy.plaudit")
    model, texts = plaudit.load(tmp_path / "copy.plaudit"), ["Superb", "太差劲了"]
    assert model.predict(texts).tolist() == [1, 0]
    assert model.predict_proba(texts)[:, 1].tolist() == chances(texts)
    assert model.predict_proba(texts).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "change",
    [
        {"entries": np.zeros(10, np.uint64)},
        {"entries": np.zeros(1 << 20, np.uint8)},
        {"steps": np.zeros(8, np.float32)},
        {"calibration": np.full(5, np.nan)},
        {"calibration": np.zeros(5)},
    ],
)
def test_a_damaged_model_never_reaches_the_kernel(tmp_path, change):
    arrays = {**plaudit.load("fast").to_saved().arrays, **change}
    write_model(SavedModel("fast", {}, arrays), tmp_path / "damaged.plaudit")
    with pytest.raises(plaudit.PlauditError, match="damaged"):
        plaudit.load(tmp_path / "damaged.plaudit")


def test_the_built_in_model_is_small():
    assert BUILT_IN_PATH.stat().st_size < 15_000_000


def sentences(path):
    lines = path.read_text("utf-8").splitlines()[1:]
    return {re.sub(r"[\s.,!?'’。，、]", "", line.split("\t")[-1].lower()) for line in lines}


def test_no_behaviour_case_is_among_the_written_training_sentences(shared):
    cases = sentences(shared / "cases.tsv") | sentences(REPOSITORY / "benchmarks" / "sentences.tsv")
    for path in (REPOSITORY / "training" / "written").glob("*.tsv"):
        assert not cases & sentences(path)
