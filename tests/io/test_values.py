"""Ratings, labels, dates and placeholders."""

from datetime import date

import polars as pl
import pytest

import plaudit
from plaudit.io.formats.hu_liu import parse_line
from plaudit.io.reading import open_reviews


def table(header, cells):
    texts = [f"Review number {row}, which says a little." for row in range(len(cells))]
    return pl.DataFrame({"text": texts, header: cells})


def column(role, header, cells, **options):
    return plaudit.read(table(header, cells.split("|")), **options)[role].to_list()


@pytest.mark.parametrize(
    ("cells", "stars"),
    [
        ("5|1|3", [5, 1, 3]),
        ("1|1|1", [1, 1, 1]),
        ("1|2|1", [1, 2, 1]),
        ("1|" * 90 + "5", [1] * 90 + [5]),
        ("1|" * 90 + "0|5", [1] * 90 + [None, 5]),
        ("10|1|5.5|10", [5, 1, 3, 5]),
        ("10|0|5|10", [5, 1, 3, 5]),
        ("50|10|35", [5, 1, 3.5]),
        ("100|0|50|75", [5, 1, 3, 4]),
        ("100%|25%|50 %", [5, 2, 3]),
        ("0.75|1|0.5", [4, 5, 3]),
        ("-2|0|2", [1, 3, 5]),
        ("★★★★☆|★☆☆☆☆|★★★½☆", [4, 1, 3.5]),
        ("⭐️⭐️⭐️|⭐|*****", [3, 1, 5]),
        ("4.0 out of 5 stars|Rated 1 out of 5|3/5", [4, 1, 3]),
        ("1/10|5.5/10|1 / 10", [1, 3, 1]),
        ("4/5|10/10|1/5", [4, 5, 1]),
        ("5つ星のうち4.0|5点満点中2点|星3つ", [4, 2, 3]),
        ("五星|2星|4.0 颗星，最多 5 颗星|3分", [5, 2, 4, 3]),
        ("4,5|1,0|３", [4.5, 1, 3]),
        ("Excellent|good|Poor|N/A", [5, 4, 2, None]),
        ("5 - Very satisfied|1 - Very unhappy|3", [5, 1, 3]),
        ("5e0|4.0|about 3", [5, 4, 3]),
        ("5|4|10|1|3", [5, 4, None, 1, 3]),
        ("5|4|55|1|3", [5, 4, None, 1, 3]),
        ("5|99|4|99|1|3", [5, None, 4, None, 1, 3]),
        ("5|0|4|0|-1|inf|nan", [5, None, 4, None, None, None, None]),
        ("10|1|100|10|5.5", [5, 1, None, 5, 3]),
    ],
)
def test_ratings(cells, stars):
    assert column("stars", "rating", cells) == stars
    assert set(column("label", "rating", cells)) == {None}


def test_a_lone_zero_does_not_change_a_long_column():
    assert column("stars", "score", "10|1|" * 30 + "0")[-3:] == [5, 1, None]


def test_the_header_or_an_option_states_the_scale():
    assert column("stars", "Score (0-10)", "5|2.5|5") == [3, 2, 3]
    assert column("stars", "rating", "5|0|10", stars_scale="0-20") == [2, 1, 3]
    with pytest.raises(plaudit.PlauditError, match="--stars-scale 0-10"):
        column("stars", "rating", "5|1", stars_scale="5-1")


def test_votes_called_a_score_are_not_ratings():
    source = open_reviews(table("score", [3, 1450, 0, 220, 17]))
    assert "stars" not in source.columns
    assert "--stars-scale" in source.notes[0]


@pytest.mark.parametrize(
    ("header", "cells", "labels"),
    [
        ("label", "1|0|1", [1, 0, 1]),
        ("label", "1|1", [1, 1]),
        ("label", "1|0|-1", [1, None, 0]),
        ("label", "2|1|2", [1, 0, 1]),
        ("label", "2|1|0", [1, None, 0]),
        ("label", "1.0|0.0|1|0|1|0|7", [1, 0, 1, 0, 1, 0, None]),
        ("sentiment", "Positive|NEG|neutral", [1, 0, None]),
        ("情感", "正面|负面|中性", [1, 0, None]),
        ("rating", "👍|👎|👍", [1, 0, 1]),
        ("rating", "1|0|1", [1, 0, 1]),
        ("whatever", "ポジティブ|ネガティブ", [1, 0]),
        ("verified", "1|0|1", [None] * 3),
    ],
)
def test_labels(header, cells, labels):
    assert column("label", header, cells) == labels
    assert set(column("stars", header, cells)) == {None}


def test_a_stray_does_not_change_how_labels_are_coded():
    assert column("label", "label", "1|0|" * 20 + "-1")[-3:] == [1, 0, None]


def test_five_classes_are_stars():
    assert column("stars", "label", "0|4|2|1|3") == column("stars", "label", "1|5|3|2|4")


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-14", "2024-03-14T23:30:00-07:00", "2024/3/14 9:05", "2024.03.14", "20240314"),
        *(
            "14/03/2024",
            "3/14/2024 9:05 PM",
            "14.03.24",
            "14-03-2024",
            "03 14, 2024",
            "24年3月14日",
        ),
        *("March 14, 2024", "14th of March 2024", "14-Mar-24", "Thu, 14 Mar 2024 09:05:00 +0000"),
        *("Thu Mar 14 09:05:00 +0000 2024", "Reviewed in Japan on March 14, 2024", "2024-Mar-14"),
        *(
            "2024年3月14日",
            "２０２４年０３月１４日",
            "令和6年3月14日",
            "R6.3.14",
            "民國113年3月14日",
        ),
        *("1710407100", "1710407100000", "1710407100.5", "/Date(1710407100000)/", "45365"),
    ],
)
def test_date_spellings(cell):
    other = "15.03.24" if cell == "14.03.24" else cell
    assert column("date", "date", f"{cell}|{other}")[0] == date(2024, 3, 14)


def test_impossible_years_are_no_dates():
    cells = "2024-01-03|2024-01-04|2024-01-05|0-1-04|9999-12-31"
    assert column("date", "date", cells)[2:] == [date(2024, 1, 5), None, None]


def test_one_date_settles_the_order_for_the_column():
    assert column("date", "date", "03/04/2024|13/04/2024")[0] == date(2024, 4, 3)
    assert column("date", "date", "03/04/2024|04/13/2024")[0] == date(2024, 3, 4)
    assert column("date", "date", "24/03/04|24/03/19|24/04/02")[0] == date(2024, 3, 4)


def test_undecidable_dates_are_left_empty_and_say_why():
    ambiguous = table("date", ["03/04/2024", "05/06/2024"])
    assert plaudit.read(ambiguous)["date"].null_count() == 2
    assert "--date-order dmy or mdy" in open_reviews(ambiguous).notes[0]
    assert plaudit.read(ambiguous, date_order="mdy")["date"][0] == date(2024, 3, 4)


def test_the_end_of_a_long_file_settles_its_start(write, small_blocks):
    rows = "Fine so far.,2,03/04/2024\n" * 20_000 + "Splendid thing!,10,13/04/2024\n" * 1_000
    reviews = plaudit.read(write("text,rating,date\n" + rows))
    assert reviews["stars"][0] == pytest.approx(1 + 4 / 9)
    assert reviews["date"][0] == date(2024, 4, 3)


def test_placeholders_are_not_text():
    hollow = [
        "此用户没有填写评价。",
        "评价方未及时做出评价,系统默认好评!",
        " N/A ",
        "コメントなし",
        " \n",
    ]
    real = ["此用户没有填写评价是什么意思", "Nothing", "...", "No comment needed, superb"]
    assert plaudit.read(pl.Series(hollow + real))["text"].to_list() == [None] * 5 + real


@pytest.mark.parametrize(
    ("line", "text", "features"),
    [
        ("size[+2],zoom[-1][u]##Small .", "Small .", [("size", 2, ""), ("zoom", -1, "u")]),
        ("##No opinion [1] here", "No opinion [1] here", []),
        ("look{+1], USB[+2},link+3] ##x", "x", [("look", 1, ""), ("USB", 2, ""), ("link", 3, "")]),
        ("tv[-3[p][u],size[cs][+2]##x", "x", [("tv", -3, "p,u"), ("size", 2, "cs")]),
        ("player[-][s], setup[2],##x", "x", [("player", -1, "s"), ("setup", 2, "")]),
        ("run[+3]#It runs", "It runs", [("run", 3, "")]),
        ("built[+3][u] Tough", "Tough", [("built", 3, "u")]),
        ("##price[-1][u]Dear", "Dear", [("price", -1, "u")]),
        ("##Why wait? detail[-1]##Soft", "Why wait? Soft", [("detail", -1, "")]),
    ],
)
def test_hu_and_liu_lines(line, text, features):
    assert parse_line(line) == (text, features)
