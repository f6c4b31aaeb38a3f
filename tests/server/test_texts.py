"""The JSON endpoints give the library's answers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi import checks

import plaudit
from plaudit.io.meaning.vocabulary import words
from plaudit.models.prediction import score_strings

TEXTS = [
    "Great screen, awful battery.",
    "太差了",
    "音質は悪くない",
    "Das Gerät ist leider nach zwei Tagen kaputtgegangen",
    "👍",
    "Love it \ud83d",
    "",
    " \n",
    None,
    "N/A",
    "此用户没有填写评价。",
]
JSON_PATHS, GET_PATHS = ["/predict", "/explain", "/opinions"], ["/health", "/progress/{ticket}"]
PIECES = st.sampled_from([*sorted(words("placeholders")), *" \n\x1c\x85　.。’", "good"])
NEAR_PLACEHOLDERS = st.lists(PIECES | PIECES.map(str.upper), max_size=4).map("".join)


def by_the_library(texts):
    return [
        row | {"p_positive": pytest.approx(row["p_positive"], abs=1e-12)}
        for row in plaudit.predict(texts).drop("text").to_dicts()
    ]


@given(st.lists(NEAR_PLACEHOLDERS | st.text(max_size=20), max_size=2))
def test_scoring_strings_is_predict_without_the_tables(texts):
    assert score_strings(texts, plaudit.load()) == by_the_library(texts)


@pytest.mark.parametrize("copies", [0, 1, 300])
def test_predict(server, copies):
    texts = TEXTS * copies
    assert server.post("/predict", json={"texts": texts}).json() == by_the_library(texts)


def test_requests_that_arrive_together_each_get_their_own_answer(server):
    def ask(texts):
        return server.post("/predict", json={"texts": texts}).json()

    asked = [TEXTS[at % 11 :][: at % 4] for at in range(88)]
    with ThreadPoolExecutor(8) as clients:
        assert list(clients.map(ask, asked)) == list(map(by_the_library, asked))


def test_opinions(server):
    found = server.post("/opinions", json={"texts": TEXTS}).json()
    assert found == plaudit.opinions(TEXTS).to_dicts()
    assert [(row["term"], row["sentiment"]) for row in found[:2]] == [
        ("screen", "positive"),
        ("battery", "negative"),
    ]


def test_explain(server):
    answer = server.post("/explain", json={"text": "😀 An awful kettle"}).json()
    strongest = answer["evidence"][0]
    assert answer["sentiment"] == "negative"
    assert "awful" in "😀 An awful kettle"[strongest["start"] : strongest["end"]]


def test_a_text_that_is_a_path_is_only_a_text(server, example):
    texts = [str(example)]
    assert len(server.post("/predict", json={"texts": texts}).json()) == 1
    assert {row["review"] for row in server.post("/opinions", json={"texts": texts}).json()} <= {0}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"good", 400, "not JSON"),
        (b'{"texts": ["\xff"]}', 400, "UTF-8"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'["good"]', 422, "The body"),
        (b'{"texts": "good"}', 422, "texts: Input should be a valid list"),
        (b'{"texts": ["good", 5]}', 422, "texts.1"),
        (b'{"texts": ["good"], "model": "shop.plaudit"}', 422, "model: Extra"),
        (b'{"texts": [' + b'"",' * 100_000 + b'""]}', 413, "at most 100000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_is_refused_with_its_cause(server, body, status, cause):
    answer = server.post("/predict", data=body)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


@pytest.fixture(scope="module")
def api(server):
    refusals = {"negative_data_rejection": {"expected-statuses": [400, 413, 422]}}
    config = schemathesis.Config.from_dict({"checks": refusals})
    return schemathesis.openapi.from_dict(server.get("/openapi.json").json(), config=config)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("path", [*JSON_PATHS, "/columns", "/report", "/scored", *GET_PATHS])
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_the_api_keeps_to_its_schema(server, api, path, mode, data):
    operation = api[path]["GET" if path in GET_PATHS else "POST"]
    # No GET takes anything that could be made wrong.
    case = data.draw(operation.as_strategy(*([] if path in GET_PATHS else [mode])))
    # In a form, random bytes fit the schema of a file, and a value of any type arrives as a string.
    for_json = [checks.positive_data_acceptance, checks.negative_data_rejection]
    excluded = [] if path in JSON_PATHS else for_json
    case.call_and_validate(base_url=server.url, session=server.session, excluded_checks=excluded)
