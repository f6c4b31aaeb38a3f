"""Small exports with one trap each. The reviews are model-written."""

import json
from datetime import date

import polars as pl
import pytest

import plaudit
from plaudit.io.meaning.text import own_words, without_placeholders

TEXTS = ["Works well and came early.", "Broke after two days.", "Decent for the price."]
STARS = [5, 1, 3]
REPLY = "Sorry about that. A new one is on its way to you today, at no charge at all."


def table(header, *columns):
    rows = [header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]
    return "\n".join(rows) + "\n"


def rated(reviews):
    return reviews.select("text", "stars").rows()


RATED = list(zip(TEXTS, STARS, strict=True))


@pytest.mark.parametrize(
    ("header", "cells", "stars"),
    [
        ("No. of Stars", STARS, STARS),
        ("star_count", STARS, STARS),
        ("Satisfaction level", STARS, STARS),
        ("Rate our service", STARS, STARS),
        ("rating", [10, "#DIV/0!", 5.5], [5, None, 3]),
        ("rating_count", STARS, [None] * 3),
        ("评分（满分10分）", ["4分", "1分", "4分"], [7 / 3, 1, 7 / 3]),
        ("Rating (1=best; 5=worst)", [1, 5, 3], STARS),
        ("Rating (1=worst; 5=best)", STARS, STARS),
        ("満足度", ["1.とても満足", "5.とても不満", "3.普通"], STARS),
        ("満足度", ["5.とても満足", "1.とても不満", "3.普通"], STARS),
        ("满意度", ["A.非常满意", "E.非常不满意", "C.一般"], STARS),
        ("評価", ["5点/5点満点", "1点（5点満点）", "3星（满分5星）"], STARS),
        ("rating", ["4½", "1 1/2", "★★★☆☆ (3/5)"], [4.5, 1.5, 3]),
    ],
)
def test_ratings(write, header, cells, stars):
    reviews = plaudit.read(write(table(f"{header},Comment", cells, TEXTS)))
    assert reviews["stars"].to_list() == pytest.approx(stars)


@pytest.mark.parametrize(
    ("header", "cells", "labels"),
    [
        ("label", ["LABEL_1", "LABEL_0", "LABEL_1"], [1, 0, 1]),
        ("Rating", ["👍🏻", "👎🏽", "😀"], [1, 0, 1]),
        ("recommendation_type", ["positive", "negative", "positive"], [1, 0, 1]),
        ("Thumbs up", [1, 0, 1], [1, 0, 1]),
        ("Score,Thumbs up", ["5,0", "1,1", "3,0"], [None] * 3),
    ],
)
def test_labels(write, header, cells, labels):
    reviews = plaudit.read(write(table(f"{header},Comment", cells, TEXTS)))
    assert reviews["label"].to_list() == labels


@pytest.mark.parametrize(
    "cell",
    [
        *("\t2024-03-15", " 2024-03-15 10:00", "113/03/15", "113年3月15日"),
        *("15 mars 2024", "15 de marzo de 2024", "Rezension vom 15. März 2024", "15-mrt-24"),
    ],
)
def test_dates(write, cell):
    reviews = plaudit.read(write(table("text,date", TEXTS, [cell] * 3)))
    assert reviews["date"].to_list() == [date(2024, 3, 15)] * 3


@pytest.mark.parametrize(
    "content",
    [
        table("Rate our service,Feedback on our service", STARS, TEXTS),
        "```csv\n" + table("Rating,Comment", STARS, TEXTS) + "```\n",
        table("Rating,Comment,Our response", STARS, TEXTS, [REPLY] * 3),
        table("总分,您对服务的满意度？,您有什么建议？", [9, 2, 6], STARS, TEXTS),
        table("Seller rating,Seller feedback", STARS, TEXTS),
        table("Rate,Review,Summary", STARS, ["super!", "useless", "fair"], TEXTS),
        table("Q1,Q2", ["Extremely satisfied", "Extremely dissatisfied", "It was ok"], TEXTS),
        table("Date,Rating,Comment", ["2024-03-15"] * 3, STARS, TEXTS)
        + "Exported on 2024-05-01 by us",
        table(
            'Q1,Q2\nHow satisfied?,Tell us why\n"{""ImportId"":""1""}","{""ImportId"":""2""}"',
            STARS,
            TEXTS,
        ),
    ],
)
def test_tables(write, content):
    assert rated(plaudit.read(write(content))) == RATED


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        ("ID,Rating,Comment", "\n(3 rows affected)\n\nCompletion time: 2024-06-01T10:00:00"),
        ("ID,Rating,Comment", "#-------列表结束-------\n#合计：3笔\n#导出时间：[2024年06月01日]"),
        ('"ID","Rating","Comment"', '"Last quarter"\n"Confidential - Do Not Distribute"\n"Acme"'),
        ('"ID","Rating","Comment"', "Total,9,\nExported by the shop"),
    ],
)
def test_several_rows_below_the_table(write, header, footer):
    texts = [f'"{text}"' for text in TEXTS] if '"' in header else TEXTS
    path = write(table(header, [101, 102, 103], STARS, texts) + footer)
    assert rated(plaudit.read(path)) == RATED


@pytest.mark.parametrize(
    ("content", "role", "last"),
    [
        ("text,rating\n10/10,5\n666,5\n质量不好,\n", "text", "质量不好"),
        ("title,text\n5 stars,Good\n1 star,Bad\nOf no use at all,\n", "title", "Of no use at all"),
        ("text,rating\nGood one,5\nBad one,1\n```,3\n", "text", "```"),
    ],
)
def test_a_last_review_is_no_footer(write, content, role, last):
    assert plaudit.read(write(content))[role][2] == last


@pytest.mark.parametrize("header", ['"ID","Rating","Comment"', 'ID,Rating,"Comment, if any"'])
def test_a_broken_review_under_a_quoted_header(write, header):
    texts = [TEXTS[0], "It was fine\nuntil it broke", "Decent\nbut loud at night"]
    assert plaudit.read(write(table(header, [1, 2, 3], STARS, texts)))["text"].to_list() == texts


def test_the_rating_that_a_page_puts_before_a_title():
    titles = ["1.0 out of 5 stars\nUseless", "5つ星のうち5.0 最高", "4.0 out of 5 stars", "5 stars"]
    reviews = plaudit.read(pl.DataFrame({"title": titles, "body": TEXTS[0]}))
    assert reviews["title"].to_list() == ["Useless", "最高", None, "5 stars"]


def test_short_reviews_beside_labels_with_no_header(write):
    reviews = plaudit.read(write("positive,Good product\nnegative,Bad quality\npositive,Nice\n"))
    assert reviews.select("text", "label").row(1) == ("Bad quality", 0)


def test_one_accent_is_not_taken_for_cyrillic(write):
    assert plaudit.read(write("rating,text\n5,café\n", encoding="cp1252"))["text"][0] == "café"


@pytest.mark.parametrize(
    "record",
    [
        lambda text, stars: {"body": text, "score": stars, "comments": [{"body": REPLY}] * 2},
        lambda text, stars: {"content": text, "star": {"$numberInt": str(stars)}},
        lambda text, stars: {
            "comments": [
                {"userComment": {"text": text, "starRating": stars}},
                {"developerComment": {"text": REPLY}},
            ]
        },
    ],
)
@pytest.mark.parametrize("wrapper", ["{}", "show_98({});\n"])
def test_nested_json(write, record, wrapper):
    content = wrapper.format(json.dumps({"data": [record(*row) for row in RATED]}))
    assert rated(plaudit.read(write(content, "page.json"))) == RATED


def test_the_best_rating_in_a_field_of_its_own(write):
    records = [
        {"reviewBody": t, "reviewRating": {"bestRating": 10, "ratingValue": 4}} for t in TEXTS
    ]
    assert plaudit.read(write(json.dumps(records), "a.json"))["stars"][0] == pytest.approx(7 / 3)


@pytest.mark.parametrize("between", [0, 5_000])
def test_json_keys_that_hold_both_flags_and_numbers(write, small_blocks, between):
    values = [False] * (1 + between) + [1714000000]
    lines = (json.dumps({"text": TEXTS[0], "edited": v, "a": {"済": v}}) for v in values)
    reviews = plaudit.read(write("\n".join(lines), "a.jsonl"), date_column="none")
    assert reviews.select("edited", "a.済")[[0, -1]].rows() == [("false",) * 2, ("1714000000",) * 2]


def test_xml_fields_named_by_an_attribute(write):
    row = '<row><field name="body">{}</field><field name="rating">{}</field></row>'
    content = f"<dump>{''.join(row.format(*pair) for pair in RATED)}</dump>"
    assert rated(plaudit.read(write(content, "a.xml"))) == RATED


def test_an_html_table_named_xls(write):
    content = """<html><body><table><tr><td colspan=3>评价导出</td></tr>
    <tr><th>商品<th>评论<th>评分
    <tr><td rowspan=2>杯子</td><td>很好<br>下次 &amp; 再来</td><td>5</td></tr>
    <tr><td><b>太差</b>了</td><td>1</td></tr></table></body></html>"""
    reviews = plaudit.read(write(content, "a.xls", "gb18030"))
    assert rated(reviews) == [("很好\n下次 & 再来", 5), ("太差了", 1)]
    with pytest.raises(plaudit.PlauditError, match="cut short"):
        plaudit.read(write(content.partition("</table>")[0], "cut.xls"))


def test_excel_2003_xml(write):
    content = """<?xml version="1.0"?>
    <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
    <Worksheet><Table><Row><Cell><Data>Rating</Data></Cell><Cell><Data>Review</Data></Cell></Row>
    <Row><Cell ss:Index="2"><Data><![CDATA[Good <really>]]></Data></Cell></Row>
    <Row><Cell><Data>1</Data></Cell><Cell/></Row></Table></Worksheet></Workbook>"""
    assert rated(plaudit.read(write(content, "a.xml"))) == [("Good <really>", None), (None, 1)]


def test_converting_twice_does_not_join_the_parts_twice(write, tmp_path):
    plaudit.convert(write("Rating,Pros,Cons\n5,Nice editor,Slow search\n"), tmp_path / "a.xml")
    assert plaudit.read(tmp_path / "a.xml")["text"].to_list() == ["Nice editor\nSlow search"]


def test_verdicts_are_not_labels_however_often_a_file_was_scored():
    twice = plaudit.predict(plaudit.predict(pl.DataFrame({"text": TEXTS, "id": STARS})))
    assert plaudit.read(twice)["label"].null_count() == 3
    assert plaudit.read(twice, label_column="sentiment")["label"][:2].to_list() == [1, 0]
    labelled = pl.DataFrame({"text": TEXTS, "sentiment": [0, 1, 0]})
    assert plaudit.read(plaudit.predict(plaudit.predict(labelled)))["label"].to_list() == [0, 1, 0]


def test_placeholders_in_other_words():
    hollow = [
        "用户未填写文字评价",
        "此用户没有填写文字评论。",
        "No comments available for this review",
        "The user didn’t write a review, and has left just a rating.",
    ]
    real = ["用户体验很差", "用户未评价" * 19 + "好", "No feedback from the seller"]
    assert own_words(pl.Series(hollow + real)).to_list() == [None] * 4 + real
    assert [without_placeholders([text])[0] for text in hollow + real] == [""] * 4 + real
