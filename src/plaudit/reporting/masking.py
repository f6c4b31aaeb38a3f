"""Hiding e-mail addresses and phone numbers, since a report is made to be forwarded."""

import re
from collections.abc import Callable
from functools import partial

import polars as pl

MASK = "•••"
LONGEST_NAME = 200

_DIGIT = "0-9０-９"
_GAP = r"\-‐-―−ー－.()（） \u00a0\u3000"
_NAME = "0-9A-Za-zÀ-ÖØ-öø-ɏ０-９Ａ-Ｚａ-ｚ"
_AT = "(?:[@＠]|&#0?64;)"
_SEVEN_DIGITS = rf"[{_DIGIT}](?:[{_GAP}]{{0,3}}[{_DIGIT}]){{6}}"
_EMAIL = re.compile(
    rf"[{_NAME}._%+'\-．＿]{{1,64}}{_AT}[{_NAME}\-]{{1,63}}(?:[.．][{_NAME}\-]{{1,63}})*"
    r"[.．][A-Za-zＡ-Ｚａ-ｚ]{2,24}"
)
# Dates, spans of years and amounts come first, so that their digits are passed over. The
# look-ahead only saves time.
_NUMBER = re.compile(
    rf"""(?=[\d.+＋(（]) (?<!\d) (?:
        (?: (?:19|20)\d\d ([-.]) [01]?\d \1 [0-3]?\d
          | [0-3]?\d ([-.]) [0-3]?\d \2 (?:19|20)\d\d
          | (?:19|20)\d\d [{_GAP}]{{1,3}} (?:19|20)\d\d
          | (?<=[$£€¥￥]) [\d.]{{1,12}}
        ) (?![-.]?\d)
      | (?P<dialled> [+＋]? [(（]? \d (?: (?!\.\s) [{_GAP}]{{0,3}} \d ){{6,}} )
    )""",
    re.VERBOSE,
)
_LOCAL_NUMBER = re.compile(r"\d{3,4}[-‐－]\d{4}|\d{4} \d{4}|[2-9]\d{7}")
_ORDINARY_NUMBER = re.compile(
    r"\d+0\D\d+00|20\d\d[01]\d[0-3]\d|[1-9]\d{0,2}0{5,6}"  # A price range, a date or a round sum.
    r"|\d+\.\d+(?:[ -]+\d+\.\d+)+|(?!0)\d{1,2}(?:\.\d+){2,}"  # Decimals, or an app's version.
    r"|(?:\d\D+)+\d"  # Counting, as in "1 2 3 4 5 6 7 8 9".
)


def mask_contacts(texts: pl.Series) -> pl.Series:
    return _changed_where(_without_emails(texts), _SEVEN_DIGITS, partial(_NUMBER.sub, _mask_phone))


def _without_emails(texts: pl.Series) -> pl.Series:
    return _changed_where(texts, _AT, partial(_EMAIL.sub, MASK))


def _changed_where(texts: pl.Series, clue: str, change: Callable[[str], str]) -> pl.Series:
    """Polars finds the few texts that are worth showing to Python's slower expressions."""
    suspects = texts.str.contains(clue).arg_true()
    if suspects.is_empty():
        return texts
    return texts.clone().scatter(suspects, list(map(change, texts.gather(suspects).to_list())))


def shown_names(names: pl.Series) -> pl.Series:
    """Products and groups as a report names them. A long number here is an id, and stays."""
    return pl.select(shortened(pl.lit(_without_emails(names)))).to_series()


def shortened(text: pl.Expr, length: int = LONGEST_NAME) -> pl.Expr:
    return pl.when(text.str.len_chars() > length).then(text.str.head(length) + "…").otherwise(text)


def _mask_phone(match: re.Match[str]) -> str:
    number = match["dialled"]
    if number is None or _ORDINARY_NUMBER.fullmatch(number):
        return match[0]
    is_long = sum(map(str.isdigit, number)) >= 9
    return MASK if is_long or number[0] in "+＋" or _LOCAL_NUMBER.fullmatch(number) else number
