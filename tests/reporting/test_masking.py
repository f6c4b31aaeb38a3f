import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.reporting.masking import mask_contacts, shown_names


def masked(text):
    return mask_contacts(pl.Series([text, None]))[0]


@pytest.mark.parametrize(
    "contact",
    [
        "jo.bloggs+shop@mail.example.co.uk",
        "josé_o'neil@example.com",
        "ｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐ",
        "12345678@qq.com",
        "(415) 555-0132",
        "415.555.0132",
        "1-800-555-0199",
        "555-0132",
        "4155550132",
        "+44 (0)20 7946 0958",
        "07700 900123",
        "06 12 34 56 78",
        "06.12.34.56.78",
        "13812345678",
        "+86 138 1234 5678",
        "010-12345678",
        "2345 6789",
        "2019 4567",
        "03-1234-5678",
        "０９０－１２３４－５６７８",
        "090ー1234ー5678",
        "0120(123)456",
    ],
)
@pytest.mark.parametrize("sentence", ["Call {}. 2 days late", "请联系{}谢谢", "連絡は{}まで", "{}"])
def test_contacts_are_masked(contact, sentence):
    assert masked(sentence.format(contact)) == sentence.format("•••")


@pytest.mark.parametrize(
    "text",
    [
        "Ordered 2024-08-14 10:30, came 14.08.2024 or 08-14-2024",
        "It cost $1234567.89, or 1,234,567 yen, or 30000000",
        "A customer from 2019-2024, paying 500-1000 a year",
        "Broken since 10.2.31.45678, and since 20240814",
        "Sizes 10.25 - 12.75 are gone, 1 2 3 4 5 6 7 8 9",
        "@shop two mugs @ 4.50, me@home",
    ],
)
def test_dates_sums_and_versions_are_kept(text):
    assert masked(text) == text


def test_a_number_after_a_date_is_masked():
    assert masked("On 2024-08-14 415-555-0132 rang") == "On 2024-08-14 ••• rang"


def test_ids_survive_in_the_names_of_groups():
    names = pl.Series(["4901234567894", "jo@example.com"])
    assert shown_names(names).to_list() == ["4901234567894", "•••"]


@pytest.mark.parametrize("unit", ["a", "a@", "@a.", "1", "1.", "1 (", "a.", "1.1 "])
def test_floods_finish(unit):
    assert masked(unit * 20_000 + " jo@example.com").endswith(" •••")


@given(st.text(st.characters(exclude_categories=["Cs"])), st.integers(10**9, 10**11))
def test_a_long_number_is_masked_wherever_it_stands(text, number):
    assert "tel •••;" in masked(f"{text} tel 0{number}; {text}")
