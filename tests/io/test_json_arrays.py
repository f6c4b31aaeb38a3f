"""A long array is streamed, and must read as it does when parsed whole."""

import json

import pytest
from polars.testing import assert_frame_equal

import plaudit
from plaudit.io import document
from plaudit.io.document import Document

TEXTS = ['It ends in },{"id": 1', "Two\n  lines, then },{", "很好用", "Cut \ud83d short"]
RECORDS = [
    {"id": n, "text": TEXTS[n % 4], "rating": 1 + n % 5, "by": {"name": "Ann", "tags": ["a"]}}
    for n in range(3000)
]
LAYOUTS = {
    "compact": lambda records: json.dumps(records, separators=(",", ":")),
    "spaced": json.dumps,
    "indented": lambda records: json.dumps(records, indent=2) + "\n",
    "windows": lambda records: json.dumps(records, indent="\t").replace("\n", "\r\n"),
    "a record a line": lambda records: "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n",
}


@pytest.fixture
def read_both_ways(write, monkeypatch):
    def read(content):
        path = write(content, "a.json")
        whole = plaudit.read(path)
        monkeypatch.setattr(document, "BLOCK_BYTES", 50_000)
        assert_frame_equal(plaudit.read(path), whole)
        return whole

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_regular_array_is_never_held_whole(read_both_ways, layout, tmp_path, monkeypatch):
    reviews = read_both_ways(LAYOUTS[layout]([*RECORDS, {"id": "x7", "text": "Late", "new": 1.5}]))
    assert reviews["text"].to_list()[:3] == TEXTS[:3]
    monkeypatch.delattr(Document, "text")
    assert plaudit.read(tmp_path / "a.json").select("id", "new").row(-1) == ("x7", 1.5)


@pytest.mark.parametrize("layout", ["compact", "indented"])
@pytest.mark.parametrize(
    "odd",
    [
        None,
        {"text": "Its keys are in another order.", "id": 1},
        {"id": 1, "text": "It has replies.", "replies": [{"id": 2}, {"id": 3}]},
    ],
)
def test_an_irregular_record_late_in_an_array(read_both_ways, layout, odd):
    assert len(read_both_ways(LAYOUTS[layout]([*RECORDS, odd, *RECORDS]))) >= 2 * len(RECORDS)


def test_a_raw_line_break_joins_no_words(write, small_blocks):
    content = LAYOUTS["indented"]([*RECORDS, {"id": 0, "text": "Not|good"}]).replace("|", "\n  ")
    assert plaudit.read(write(content, "a.json"))["text"][-1].split() == ["Not", "good"]


def test_products_whose_first_have_no_reviews(read_both_ways):
    products = [
        {"name": "Mug", "description": "A mug.", "reviews": RECORDS[:4] if n > 2000 else []}
        for n in range(2500)
    ]
    assert read_both_ways(json.dumps(products))["text"][0] == TEXTS[0]


@pytest.mark.parametrize("cut", [1, 30])
def test_an_array_that_is_cut_short(write, small_blocks, cut):
    with pytest.raises(plaudit.PlauditError, match="cut short"):
        plaudit.read(write(json.dumps(RECORDS)[:-cut], "a.json"))
