"""The same three reviews, as people and programs save them."""

import gzip
import io
import json
import os
import pickle
import subprocess
import sys
import tempfile
import zipfile
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlwt

import plaudit
from plaudit.io import reading
from plaudit.io.formats import parquet
from plaudit.io.meaning import survey
from plaudit.io.reading import open_aloud, open_reviews, texts_as_table

TEXTS = ["Quiet, and fast.", "It broke in a week.", "Does the job."]
STARS = [5, 1, 4]
RECORDS = [{"text": text, "rating": stars} for text, stars in zip(TEXTS, STARS, strict=True)]
BODY = '"Quiet, and fast.",5\nIt broke in a week.,1\nDoes the job.,4\n'
CSV = "text,rating\n" + BODY
XML = "".join(f'<review rating="{r["rating"]}.0">{r["text"]}</review>' for r in RECORDS)


def assert_read(source, **options):
    reviews = plaudit.read(source, **options)
    assert reviews["text"].to_list() == TEXTS
    assert reviews["stars"].to_list() == STARS
    return reviews


def rows(separator):
    return "".join(f"{r['text']}{separator}{r['rating']}\n" for r in RECORDS)


TEXT_FILES = {
    "no header": BODY,
    "semicolons": "Review;Stars\n" + rows(";"),
    "pipes": "Review|Stars\n" + rows("|"),
    "tabs, no header": rows("\t"),
    "unquoted commas": "text,rating\n" + rows(","),
    "unquoted commas, no header": rows(","),
    "spaces after separators": "text, rating\n" + BODY.replace(",5", ", 5").replace(".,", "., "),
    "full-width commas": "评论，评分\n" + rows("，"),
    "full-width commas, no header": rows("，"),
    "each row in quotes": "".join('"' + r.replace('"', '""') + '"\n' for r in CSV.splitlines()),
    "Excel's hint": "sep=;\ntext;rating\n" + rows(";"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "CR CR LF": CSV.replace("\n", "\r\r\n"),
    "title rows": "Customer reviews, March\nExported on,2024-03-01\n\n" + CSV,
    "group names": "Feedback,Feedback\n" + CSV,
    "translated header": "text,rating\n评论,评分\n" + BODY,
    "units": "text,rating\n,(stars)\n" + BODY,
    "bare units": "text,rating\n,pts\n" + BODY,
    "numbered columns": "0,1\n" + BODY,
    "blank rows": "\n" + CSV.replace("\nIt", "\n,\n  \nIt") + ",\n\n",
    "repeated header": CSV.replace("\nIt", "\ntext,rating\nIt"),
    "trailing separators": CSV.replace("\n", ",\n"),
    "a total": CSV + "Total,10\n",
    "R's row names": "text,rating\n"
    + "".join(f"{n},{r}\n" for n, r in enumerate(BODY.splitlines(), 1)),
    "JSON": json.dumps(RECORDS, indent=2),
    "JSON Lines": "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "JSON with NaN": "\n".join(json.dumps(r | {"weight": float("nan")}) for r in RECORDS),
    "JSON, deep": json.dumps({"ok": [{"code": "all is well"}], "data": {"a": {"items": RECORDS}}}),
    "JSON, GraphQL": json.dumps({"edges": [{"cursor": "a1", "node": r} for r in RECORDS]}),
    "JSON, pages": "\n".join(
        json.dumps({"page": 1, "results": p}) for p in (RECORDS[:2], RECORDS[2:])
    ),
    "JSON, by id": json.dumps({f"r{n}": record for n, record in enumerate(RECORDS)}),
    "JSON, by column": json.dumps({"text": TEXTS, "rating": STARS}),
    "JSON, from pandas": pd.DataFrame(RECORDS).to_json(),
    "JSON, split": pd.DataFrame(RECORDS).to_json(orient="split"),
    "JSON, rows": json.dumps(
        {"values": [["text", "rating"], *map(list, zip(TEXTS, STARS, strict=True))]}
    ),
    "JSON, long replies": json.dumps(
        [r | {"replies": [{"text": "We care. " * 30}]} for r in RECORDS]
    ),
    "JSON, mixed types": json.dumps(
        [r | {"x": x} for r, x in zip(RECORDS, ([1], {"a": 1}, "b"), strict=True)]
    ),
    "XML": f"<root>{XML}</root>",
    "XML, elements": pd.DataFrame(RECORDS).to_xml(parser="etree"),
}


@pytest.mark.parametrize("name", ["reviews.csv", "reviews.txt", "reviews"])
@pytest.mark.parametrize("kind", TEXT_FILES)
def test_text_formats(write, kind, name):
    assert_read(write(TEXT_FILES[kind], name))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "很好 👍"),
        ("utf-16", "很好 👍"),
        ("utf-16-le", "とても良い"),
        ("gb18030", "质量很好，物流也快 👍"),
        ("cp950", "品質很好，出貨也很快～"),
        ("cp932", "①とても良い商品でした"),
        ("euc_jp", "とても良い商品でした"),
        ("cp1252", "A proper café crème"),
        ("cp1252", "café"),
    ],
)
def test_encodings_show_deep_in_a_file(write, small_blocks, encoding, text):
    path = write("text,rating\n" + "Plain enough.,3\n" * 30_000 + f"{text},5\n", encoding=encoding)
    reviews = plaudit.read(path)
    assert (len(reviews), reviews["text"][-1]) == (30_001, text)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_an_encoding_shows_deep_in_one_long_line(write, encoding):
    records = [{"text": "Plain enough."}] * 20_000 + [{"text": "质量很好，物流也快"}]
    path = write(json.dumps(records, ensure_ascii=False), "a.json", encoding)
    assert plaudit.read(path)["text"][-1] == records[-1]["text"]


LONG_ROW = "R3X9,Jane Anderson,Steel water bottle,5,{},https://www.example.com/reviews/details\n"
ENGLISH_HEADER = "Review ID,Reviewer Name,Product Title,Star Rating,Review Text,Review Link\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp932", "使いやすい"),
        ("euc_jp", "音質が良い"),
        ("gb18030", "不错"),
        ("cp950", "很好吃"),
        ("cp1252", "Très bon produit"),
        ("cp1252", "Not worth £20"),
    ],
)
def test_a_few_words_among_english_headers_and_links(write, encoding, text):
    path = write(ENGLISH_HEADER + LONG_ROW.format(text), encoding=encoding)
    assert plaudit.read(path)["text"].to_list() == [text]


@pytest.mark.parametrize("layout", ["{}", ENGLISH_HEADER + LONG_ROW])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp932", "とてもよかったです"),
        ("cp932", "すごくいいとおもう"),
        ("euc_jp", "とてもよかったです"),
        ("koi8_r", "Качество плохое и доставка долгая"),
        ("cp1251", "Хороший товар"),
        ("cp1253", "Πολύ καλό προϊόν και γρήγορη παράδοση"),
    ],
)
def test_an_encoding_that_cannot_be_told_is_not_guessed(write, layout, encoding, text):
    path = write(layout.format(text), encoding=encoding)
    with pytest.raises(plaudit.PlauditError, match=r"encoding cannot be told.*--encoding"):
        plaudit.read(path)
    assert plaudit.read(path, encoding=encoding)["text"].to_list() == [text]


def test_an_xml_declaration_tells_the_encoding(write):
    content = (
        '<?xml version="1.0" encoding="Shift_JIS"?><root><review>とてもよかったです</review></root>'
    )
    assert plaudit.read(write(content, "a.xml", "cp932"))["text"][0] == "とてもよかったです"


@pytest.mark.parametrize("price", ["£{}.99", "{} €", "{}\xa0000"])
def test_a_currency_sign_alone_shows_cp1252(write, price):
    rows = (f"2024-03-15 10:00,{price.format(n)},2024-03-16,Good\n" for n in range(300))
    path = write("date,price,updated,text\n" + "".join(rows), encoding="cp1252")
    assert plaudit.read(path)["price"][7] == price.format(7)


@pytest.mark.parametrize("count", [1, 300])
@pytest.mark.parametrize(
    "text", ["Good\xa0value", "Brand® mug", "naïve", "Great—really", "didn´t work", "5 × 7", "Zoë"]
)
def test_one_rare_character_is_cp1252(write, text, count):
    path = write("id,review\n" + "".join(f"{n},{text}\n" for n in range(count)), encoding="cp1252")
    assert plaudit.read(path)["text"].to_list() == [text] * count


def test_a_one_byte_encoding_is_named(write):
    assert "cp1252" in open_reviews(write("text\nA fine café.\n", encoding="cp1252")).notes[0]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_full_width_commas(write, name):
    typed = plaudit.read(write("评分，评论\n5，很好用，下次再买\n1，太差了\n4，还行\n", name))
    assert typed.select("stars", "text").rows()[:2] == [(5, "很好用，下次再买"), (1, "太差了")]
    prose = ["好评，推荐", "差评，太慢了", "好评，很好用", "軽い、安い"]
    assert plaudit.read(write("\n".join(prose), name))["text"].to_list() == prose


@pytest.mark.parametrize(
    "row", ["{text}，{stars}", "{stars}，{text}", "2024-03-15，{text}，{stars}分"]
)
@pytest.mark.parametrize(
    "texts",
    [["很好用", "太差了", "还行"], ["很好用，下次再买", "太差了，别买", "还行，不贵，凑合"]],
)
def test_full_width_commas_with_no_header(write, row, texts):
    rated = list(zip(texts, [5, 1, 3], strict=True))
    path = write("\n".join(row.format(text=text, stars=stars) for text, stars in rated), "a.txt")
    assert plaudit.read(path).select("text", "stars").rows() == rated
    assert "Split each line" in open_reviews(path).notes[-1]


@pytest.mark.parametrize(
    "prose",
    [
        ["不错，666"],
        ["很好，666，下次还来", "差，110，再也不来"],
        ["不错，666", "好吃，666", "太棒了，6666", "哈哈，233"],
        ["太贵了，199", "不值，89", "还行，45"],
        ["很好吃，5分", "难吃，0分", "好评，100分"],
    ],
)
def test_numbers_in_reviews_make_no_column(write, prose):
    assert plaudit.read(write("\n".join(prose), "a.txt"))["text"].to_list() == prose


def test_a_long_number_in_a_list_late_in_json_lines(write):
    records = ({"text": "Fine.", "ids": [10**22 if n == 150 else n]} for n in range(200))
    reviews = plaudit.read(write("\n".join(map(json.dumps, records)), "a.jsonl"))
    assert reviews["ids"][149:151].to_list() == [["149"], [str(10**22)]]


def test_one_reader_at_most_is_left_open(tmp_path, monkeypatch):
    texts, opened, read_chunks = [f"Review {n}, in full" for n in range(600)], [], parquet._chunks

    def watched(document):
        opened.append(document.name.name)
        try:
            yield from read_chunks(document)
        finally:
            opened.remove(document.name.name)

    monkeypatch.setattr(parquet, "_ROWS_A_CHUNK", 200)
    monkeypatch.setattr(parquet, "_chunks", watched)
    for name in "abc":
        pl.DataFrame({"text": texts}).write_parquet(tmp_path / f"{name}.parquet")
    source = open_reviews(tmp_path)
    assert opened == ["a.parquet"]
    assert [text for batch in source.batches() for text in batch.reviews["text"]] == 3 * texts


def test_rows_that_start_like_a_compressed_file(write, small_blocks):
    rows = [("x^" if n % 2 else "x", "Fine thing." if n % 3 else None, None) for n in range(30_000)]
    lines = (",".join(row[: 2 if row[1] else 1]) for row in rows[99:])
    start = "".join(f"{code},{text or ''},\n" for code, text, _ in rows[:99])
    source = open_reviews(write("code,text,reply\n" + start + "\n".join(lines)))
    assert pl.concat(batch.original for batch in source.batches()).rows() == rows


@pytest.mark.parametrize("room", [0, 300_000, 10**9])
def test_rows_that_were_read_ahead_come_once(write, small_blocks, monkeypatch, room):
    monkeypatch.setattr(reading, "_KEPT_BYTES", room)
    monkeypatch.setattr(survey, "_ALWAYS_BYTES", 200_000)
    texts = [f"Review number {n}, in full" for n in range(20_000)]
    table = pl.DataFrame({"text": texts}).with_columns(stars=pl.int_range(pl.len()) % 5 + 1)
    source = open_reviews(write(table.write_csv()))
    for copy in (pickle.loads(pickle.dumps(source)), source, source):
        assert [text for batch in copy.batches() for text in batch.reviews["text"]] == texts


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_bad_bytes_are_refused_not_replaced(write, small_blocks, name):
    start = "text,rating\n" * (name == "a.csv") + "很好, 不错\n" * 20_000
    path = write(start.encode() + b"caf\xe9,1\n", name)
    with pytest.raises(plaudit.PlauditError, match=r"not valid utf-8.*--encoding"):
        plaudit.read(path)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("padding", [0, 15_000])
def test_stray_quotes_lose_no_row(write, small_blocks, separator, padding):
    texts = ['"Fresh" is a joke', 'a 5" screen', '"Never closed', "plain", 'ends with 7"', "last"]
    texts = ["Nothing odd."] * padding + (texts if separator == "\t" else texts[:4])
    path = write(
        "".join(f"{a}{separator}{b}\n" for a, b in [("stars", "text"), *((5, t) for t in texts)])
    )
    assert plaudit.read(path)["text"].to_list() == texts


def test_quoted_lines_survive_the_edges_of_blocks(write, small_blocks):
    texts = [f'Row {n} says "hi",\nand\r\nmore 好' * (n % 7 + 1) for n in range(6_000)]
    texts[3_000] = "long\n" * 80_000
    source = open_reviews(write(pl.DataFrame({"text": texts, "id": "007"}).write_csv()))
    for _ in range(2):
        batches = list(source.batches())
        assert pl.concat(b.original for b in batches).rows() == [(text, "007") for text in texts]
    assert len(batches) > 3
    assert batches[-1].progress == 1


def test_ragged_rows_keep_every_cell(write):
    path = write(
        "id,text,rating\n1,Fine thing.,5\n2,Short row.\n3,Good, cheap,4\n4,Poor.,1,extra\n5,Ok.,3\n"
    )
    source = open_reviews(path)
    assert next(source.batches()).original.rows()[1:4] == [
        ("2", "Short row.", None),
        ("3", "Good, cheap", "4"),
        ("4", "Poor.", "1,extra"),
    ]
    assert "too many cells" in source.notes[0]


def test_a_review_broken_over_lines_is_rejoined(write):
    reviews = plaudit.read(
        write("stars,text,date\n5,Love it\nso much,2024-01-02\n1,Bad,2024-01-03\n")
    )
    assert reviews.select("text", "date").row(0) == ("Love it\nso much", date(2024, 1, 2))


def test_a_file_cut_inside_a_quote_says_so(write):
    source = open_reviews(write('stars,text\n5,"Good, truly"\n1,"Broke on'))
    assert "cut short" in source.notes[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", ",text\n0,{}\n1,{}\n"),
        ("a.csv", ",0\n0,{}\n1,{}\n"),
        ("a.csv", "What did you think of your stay?\n{}\n{}\n"),
        ("a.csv", "{}\n{}\n"),
        ("a.txt", "{}\n{}\n"),
        ("a.xml", "<review>\n{}\n</review>\n<review>\n{}\n</review>"),
        ("a.json", '["{}", "{}"]'),
        ("a.json", '[{{"stars": 5, "body": ["{}"]}}, {{"stars": 1, "body": ["{}"]}}]'),
    ],
)
def test_text_with_little_around_it(write, name, content):
    texts = ["Good, cheap", "Bad, dear"]
    assert plaudit.read(write(content.format(*texts), name))["text"].to_list() == texts


def test_a_first_review_with_gaps_is_not_a_header(write):
    assert len(plaudit.read(write("text,rating\nGreat product,n/a\n" + BODY))) == 4
    assert len(plaudit.read(write("Great product\nBad item\nLove it\n"))) == 3
    assert len(plaudit.read(write("review\nGood, cheap\nBad item\n"))) == 2


def test_qualtrics_questions_name_the_columns(write):
    header = (
        "StartDate,ResponseId,Q1,Q2\n"
        "Start Date,Response ID,Why did you give that score?,How would you rate your visit today?\n"
        + ",".join(f'"{{""ImportId"":""{name}""}}"' for name in "abcd")
    )
    body = "".join(f"\n2024-03-14 09:00:00,R_1234,{line}" for line in BODY.splitlines())
    assert_read(write(header + body))
    assert_read(write(header + body), text_column="Q1")


def test_reviews_nested_in_products_keep_the_product(write):
    products = [
        {"name": "Fan", "description": "A fine fan. " * 20, "reviews": RECORDS[:2]},
        {"name": "Lamp", "description": "A fine lamp. " * 20, "reviews": RECORDS[2:]},
    ]
    by_name = {"Fan": RECORDS[:2], "Lamp": RECORDS[2:]}
    for tree in (products, by_name):
        assert assert_read(write(json.dumps(tree)))["product"].to_list() == ["Fan", "Fan", "Lamp"]


def test_json_keys_and_types_that_first_appear_late(write, small_blocks):
    late = [{"text": "Cut \ud83d here", "id": "x7", "new": [1]}]
    path = write(
        "\n".join(map(json.dumps, [{"text": "Fine.", "id": 7}] * 20_000 + late)), "a.jsonl"
    )
    assert plaudit.read(path).select("text", "id", "new").row(-1) == ("Cut \ufffd here", "x7", [1])


@pytest.mark.parametrize(
    ("usual", "late", "read"),
    [
        (1, 1.5, 1.5),
        (1, 10**19, str(10**19)),
        (1, "a", "a"),
        (None, 2, 2),
        (True, 2, "2"),
        ([], [1], [1]),
        ([{"a": 1}], [{"a": 2, "b": "c"}], [{"a": 2, "b": "c"}]),
        ("a", "\ud83d", "\ufffd"),
        ("a", "😀", "😀"),
    ],
)
@pytest.mark.parametrize("dump", [json.dumps, lambda rows: "\n".join(map(json.dumps, rows))])
def test_one_json_value_of_another_type(write, dump, usual, late, read):
    records = [{"text": "Fine.", "値": value} for value in [usual] * 300 + [late]]
    assert plaudit.read(write(dump(records), "a.json"))["値"].to_list()[-1] == read


def test_lines(write):
    fasttext = plaudit.read(write("__label__2 Good, truly\n__label__1 Bad\n", "a.txt"))
    assert fasttext.select("text", "label").rows() == [("Good, truly", 1), ("Bad", 0)]
    stars = plaudit.read(write("__label__5 Good\n__label__1 Bad\n__label__3 Meh\n", "a.txt"))
    assert stars["stars"].to_list() == [5, 1, 3]
    annotated = plaudit.read(
        write("[t]Hm\na[+2],b[-1]##One\na[+1],b[-1]##Two\nb[-1]##Three\n", "a.txt")
    )
    assert annotated["label"].to_list() == [1, None, 0]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook_sheets_and_types(tmp_path):
    header = ["Comment", "Stars", "Day", "Order", "Size"]
    body = [[r["text"], r["rating"], datetime(2024, 3, 14), "007", 2] for r in RECORDS]
    body[1][-1] = "N/A"
    path = workbook(
        tmp_path / "a.xlsx",
        Notes=[["These reviews were exported by the shop."], ["Do not edit this sheet, please."]],
        March=[["Report"], [], header, body[0], [], body[1]],
        April=[header, body[2]],
    )
    assert_read(path)
    march = next(open_reviews(path).batches()).original
    assert march.row(1) == (TEXTS[1], 1, date(2024, 3, 14), "007", "N/A")
    assert plaudit.read(path, sheet="april")["text"].to_list() == TEXTS[2:]
    with pytest.raises(plaudit.PlauditError, match="found 'Notes', 'March', 'April'"):
        plaudit.read(path, sheet="May")


def test_csv_pasted_into_one_column(tmp_path):
    assert_read(workbook(tmp_path / "a.xlsx", Sheet=[[None, line] for line in CSV.splitlines()]))
    prose = ["Good, cheap", "Slow,\nand dear", "Fine, 5"]
    for header in ([], ["Review"]):
        path = workbook(tmp_path / "b.xlsx", Sheet=[[cell] for cell in header + prose])
        assert plaudit.read(path)["text"].to_list() == prose


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_workbooks(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    if suffix == "ods":
        pd.DataFrame(RECORDS).to_excel(path, index=False, engine="odf")
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("a")
        for row, cells in enumerate([("text", "rating"), *zip(TEXTS, STARS, strict=True)]):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(path)
    assert_read(path)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_archives(write):
    assert_read(write(gzip.compress(CSV.encode("utf-16")), "a.csv.gz"))
    clutter = {"__MACOSX/._a.csv": b"\0\5", "README.md": "About", "logo.png": b"\x89PNG"}
    assert_read(write(zipped({"data/a.csv": CSV, **clutter}), "a.zip"))
    folders = plaudit.read(
        write(zipped({"pos/1.txt": "Good\n\nstuff", "neg/1.txt": "Bad"}), "b.zip")
    )
    assert folders.select("text", "label").rows() == [("Bad", 0), ("Good\n\nstuff", 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "cp932"])
def test_names_in_a_zip_file_that_does_not_say_their_encoding(write, encoding):
    names = ["静音の扇風機", "予約表ソフト"] if encoding == "cp932" else ["静音电风扇", "护眼台灯"]
    spelled = [name.encode(encoding) for name in names]
    blanks = [letter * len(name) for letter, name in zip("ab", spelled, strict=True)]
    content = zipped({f"{blank}.csv": CSV for blank in blanks})
    for blank, name in zip(blanks, spelled, strict=True):
        content = content.replace(blank.encode(), name)
    assert set(plaudit.read(write(content, "a.zip"))["product"]) == set(names)


def test_scratch_copies_go_with_their_source(write, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    source = open_reviews(write(gzip.compress(CSV.encode()), "a.csv.gz"))
    assert list(tmp_path.glob("plaudit-*"))
    del source
    assert not list(tmp_path.glob("plaudit-*"))


def test_names_that_the_locale_cannot_decode(write, tmp_path):
    write(CSV, "~old/台灯.csv")
    write(pd.DataFrame(RECORDS).to_parquet(), "~old/cafe\u0301.parquet")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", "import plaudit; plaudit.convert('~old', 'all.parquet')"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | locale, check=True)
    assert set(pl.read_parquet(tmp_path / "all.parquet")["product"]) == {"台灯", "café"}


def test_a_folder_of_different_files(write, tmp_path):
    write(CSV, "fan.csv")
    write('[{"评论": "很好用，推荐。", "评分": 10, "商品": "台灯"}]', "more/lamp.json")
    write("order,total\n1,2.50\n", "orders.csv")
    source = open_reviews(tmp_path)
    batches = list(source.batches())
    reviews = pl.concat(batch.reviews for batch in batches)
    assert reviews["product"].to_list() == ["fan"] * 3 + ["台灯"]
    assert reviews["stars"].to_list() == [*STARS, 5]
    assert pl.concat(b.original for b in batches).columns == [
        "text",
        "rating",
        "评论",
        "评分",
        "商品",
    ]
    assert "orders.csv" in source.notes[0]


def test_file_names_as_labels(write):
    paths = [write("Lovely.\nGreat.\n", "film.pos"), write("Dull.\n", "neg.txt")]
    assert plaudit.read(paths)["label"].to_list() == [1, 1, 0]
    shops = plaudit.read([write("Warm.\n", "happy_socks.txt"), write("Dull.\n", "mugs.txt")])
    assert shops.select("label", "product").rows() == [(None, "happy_socks"), (None, "mugs")]


def test_a_list_of_words_beside_the_text_is_not_the_reviews(write):
    records = [{"review": text, "tokens": text.split() * 2} for text in TEXTS]
    assert plaudit.read(write(json.dumps(records)))["text"].to_list() == TEXTS


def test_standard_input(run_plaudit):
    result = run_plaudit("convert", "-", input=CSV)
    assert result.stdout.splitlines()[:2] == [
        "text,title,stars,label,date,product",
        '"Quiet, and fast.",,5.0,,,',
    ]
    assert "text from 'text', stars from 'rating'" in result.stderr


@pytest.mark.parametrize(
    "make", [pl.DataFrame, pl.LazyFrame, pd.DataFrame, pa.Table.from_pylist, list]
)
def test_tables_in_memory(make):
    assert_read(make(RECORDS))


def test_a_table_that_was_read_comes_through_unchanged(write):
    reviews = plaudit.read(write(CSV)).with_columns(stars=pl.lit(9.0), text=pl.lit("N/A"))
    assert plaudit.read(reviews).equals(reviews)


def test_roles_are_found_among_many_other_columns():
    others = {f"f{n}": [n + 5, n * 7, 3] if n % 2 else ["red", "blue", "red"] for n in range(200)}
    table = pl.DataFrame(RECORDS).with_columns(**{k: pl.Series(v) for k, v in others.items()})
    reviews = assert_read(table.with_columns(mood=pl.Series(["positive", "negative", "positive"])))
    assert (reviews["label"].to_list(), reviews.columns[6:]) == ([1, 0, 1], list(others))
    assert open_aloud(table, {}, words_only=True).columns == {"text": "text"}


@pytest.mark.parametrize("suffix", ["json", "jsonl", "parquet"])
def test_names_that_polars_takes_for_patterns(tmp_path, suffix):
    table = pl.DataFrame([record | {"*": 7, "^a$": "b"} for record in RECORDS])
    getattr(table, f"write_{suffix.replace('jsonl', 'ndjson')}")(path := tmp_path / f"a.{suffix}")
    for source in (path, table):
        assert assert_read(source)[0, 6:].to_dicts() == [{"*_": 7, "^a$_": "b"}]


def test_a_files_name_is_not_taken_for_a_review():
    with pytest.raises(plaudit.PlauditError, match=r"plaudit\.read\(name\) or a Path"):
        texts_as_table("export.CSV")
    for review in (
        ["export.csv"],
        "It cannot open my export.csv",
        "打不开a.csv",
        "Broken.\nSee log.txt",
    ):
        assert texts_as_table(review).height == 1


def test_a_clashing_column_is_kept(write):
    reviews = plaudit.read(
        write("body,text,date\nFine thing.,x,soon\n"), text_column="body", date_column="none"
    )
    assert reviews.select("text", "text_original", "date_original").row(0) == (
        "Fine thing.",
        "x",
        "soon",
    )


@pytest.mark.parametrize("make", [list, tuple, iter, pd.Series, lambda v: np.array(v, object)])
def test_lists_of_texts(make):
    table = texts_as_table(make(["5", None, float("nan"), "a.csv"]))
    assert plaudit.read(table)["text"].to_list() == ["5", None, None, "a.csv"]
