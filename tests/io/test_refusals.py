"""Bad input, and input past a limit, gets one message that names the cause."""

import gzip
import io
import zipfile

import openpyxl
import polars as pl
import pytest

import plaudit
from plaudit.io import limits

CSV = "text,rating\nWorks well.,5\nBroke at once.,1\n"


def parquet():
    file = io.BytesIO()
    pl.DataFrame({"text": ["Works well."]}).write_parquet(file)
    return file.getvalue()


def far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(file)
    return file.getvalue()


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", content)
    return file.getvalue()


LAUGHS = '<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><r><review>&b;</review></r>'
OUTSIDE = '<!DOCTYPE r [<!ENTITY a SYSTEM "other.txt">]><r><review>&a;</review></r>'
BAD_FILES = {
    "empty.csv": ("", "is empty"),
    "blank.txt": (" \n\n", "is empty"),
    "header.csv": ("text,rating\n", "is empty but for its header"),
    "list.json": ("[]", "is empty"),
    "orders.csv": (
        "id,product name,total\n1,Large oak shelf with two hooks,9.50\n",
        "--text-column",
    ),
    "logo.csv": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "is not text"),
    "page.html": ("<html><table><tr><td>Good</td></tr></table></html>", "web page"),
    "cut.json": ('[{"text": "Works', "cut short"),
    "cut.jsonl": ('{"text": "Fine."}\n' * 60 + '{"text": "Wor', "cut short"),
    "cut.xml": ("<root><review>Works", "cut short"),
    "cut.parquet": (parquet()[:-20], "cut short"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-9], "cut short"),
    "cut.zip": (zipped(CSV)[:-30], "cut short"),
    "cut.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "cut short"),
    "laughs.xml": (LAUGHS, "custom entity"),
    "outside.xml": (OUTSIDE, "custom entity"),
    "deep.json": ("[" * 100_000 + "]" * 100_000, "nested deeper"),
    "deeper.json": ('{"a":' * 500 + "1" + "}" * 500, "nested deeper"),
    "deep.jsonl": (
        '{"text": "Fine."}\n' * 60 + '{"a":' + "[" * 99_999 + "]" * 99_999 + "}",
        "nested",
    ),
    "deep.xml": ("<a>" * 100_000, "nested deeper"),
    "wide.csv": (
        ",".join(["text", *(f"field {n}" for n in range(6_000))]) + "\nGood",
        "5,000 columns",
    ),
    "wide.jsonl": (
        "\n".join(f'{{"text": "Fine.", "k{n}": 1}}' for n in range(6_000)),
        "5,000 columns",
    ),
    "far.xlsx": (far_cell(), "stray cell"),
    "onion.zip": (zipped(zipped(zipped(zipped(CSV)))), "within one another"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files(write, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(plaudit.PlauditError, match=cause):
        plaudit.read(write(content, name))


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_an_archive_may_expand_only_so_far(write, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1_000_000)
    with pytest.raises(plaudit.PlauditError, match="expands past the limit"):
        plaudit.read(write(pack(CSV.encode() * 100_000)))


@pytest.mark.parametrize("start", ["", CSV + '"'])
def test_a_review_may_be_only_so_long(write, monkeypatch, small_blocks, start):
    monkeypatch.setattr(limits, "REVIEW_BYTES", 200_000)
    with pytest.raises(plaudit.PlauditError, match="longer than the limit"):
        plaudit.read(write(start + "word " * 100_000))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "There is no file nowhere.csv"),
        (["great kettle"], "plaudit predict --text"),
        ([], "No file to read"),
        (
            ["reviews.csv", "--text-column", "txt"],
            "found 'text', 'rating'. Try --text-column 'text'",
        ),
        (["reviews.csv", "--label-column", "rating"], "does not hold labels"),
        (["reviews.csv", "--encoding", "klingon"], "no encoding 'klingon'"),
        (["reviews.csv", "-o", "out.doc"], "End it in one of .csv"),
        (["reviews.csv", "-o", "./reviews.csv"], "is an input"),
        (["reviews.csv", "-o", "no/out.csv"], "There is no folder no"),
    ],
)
def test_mistakes_exit_2(write, run_plaudit, arguments, message):
    path = write(CSV)
    result = run_plaudit("convert", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr.splitlines()[-1]
    assert path.read_text("utf-8") == CSV
