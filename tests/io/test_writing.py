"""Outputs keep every value, take no effect in a spreadsheet, and appear whole or not at all."""

import csv
import os
import subprocess
import sys
from datetime import date

import openpyxl
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import plaudit
from plaudit.io.atomic import atomic_output
from plaudit.io.columns import append_columns
from plaudit.io.escaping import plain
from plaudit.io.formats import workbook
from plaudit.io.reading import SCHEMA, open_reviews
from plaudit.io.writing import write_table

SUFFIXES = ["csv", "tsv", "parquet", "jsonl", "json", "xlsx", "xml"]
HOSTILE = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "'=1", "<r><t>x</t></r>"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

pieces = st.sampled_from([*HOSTILE, *",;|\t\n\r\"'<&好\x1b\\", "_x000A_", "007"])
texts = st.lists(pieces | st.text(max_size=5), max_size=5).map(lambda parts: "".join(parts) + "é.")
rows = st.fixed_dictionaries(
    {
        "text": texts,
        "title": st.none() | texts,
        "stars": st.none() | st.sampled_from([1.0, 2.5, 4.556, 5.0]),
        "label": st.none() | st.sampled_from([0, 1]),
        "date": st.none() | st.dates(date(1990, 1, 1), date(2040, 1, 1)),
        "product": st.none() | st.sampled_from(["Fan", "=Lamp", "台灯"]),
        "order": st.sampled_from(["007", "12345678901234567890", "1e5", "-5", "x"]),
    }
)
PLAIN_ROW = dict.fromkeys(SCHEMA) | {"text": "Fine.", "order": "1"}


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40)
@given(rows=st.lists(rows, min_size=1, max_size=6))
@example(rows=[PLAIN_ROW | {"text": text} for text in HOSTILE])
def test_round_trip(tmp_path_factory, suffix, rows):
    table = pl.DataFrame(rows, {**SCHEMA, "order": pl.String})
    path = tmp_path_factory.getbasetemp() / f"round.{suffix}"
    write_table([table.head(1), table.clear(), table.slice(1)], path)
    assert plaudit.read(path).rows() == table.rows()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_column_can_be_written(tmp_path, suffix):
    odd = {
        "a list": [[1]],
        "1st": [{"b": "=1"}],
        "": [b"\xff"],
        "n": [float("nan")],
        "big": [2**60],
    }
    write_table([pl.DataFrame({"text": ["Works well."], **odd})], tmp_path / f"a.{suffix}")
    reviews = plaudit.read(tmp_path / f"a.{suffix}")
    assert (reviews["text"][0], str(reviews["big"][0])) == ("Works well.", str(2**60))


def test_csv_opens_safely_in_excel(tmp_path):
    numbers = ["-5", "+1", "-1.5e3", "007"]
    write_table([pl.DataFrame({"=head": HOSTILE[:-1] + numbers})], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["\ufeff'=head", *(f"'{cell}" for cell in HOSTILE[:-1]), *numbers]


def test_a_workbook_holds_strings_not_formulas(tmp_path):
    write_table([pl.DataFrame({"text": HOSTILE})], tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in HOSTILE]


def test_a_workbook_is_never_cut(tmp_path, monkeypatch):
    with pytest.raises(plaudit.PlauditError, match="32,767 characters"):
        write_table([pl.DataFrame({"text": ["😀" * 20_000]})], tmp_path / "a.xlsx")
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 3)
    with pytest.raises(plaudit.PlauditError, match="3 rows"):
        write_table([pl.DataFrame({"text": ["a", "b", "c"]})], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_original_is_as_typed(write):
    path = write(",id,text,text,rating\n0,007, Fine thing ,N/A,4.50\n1,1e5,Poor.,,1\n")
    original = next(open_reviews(path).batches()).original
    assert original.columns == ["", "id", "text", "text_2", "rating"]
    assert original.row(0) == ("0", "007", " Fine thing ", "N/A", "4.50")


def test_clashing_names_make_way():
    joined = append_columns(pl.DataFrame({"a": 1, "a_original": 2}), pl.DataFrame({"a": 3}))
    assert joined.row(0, named=True) == {"a_original_original": 1, "a_original": 2, "a": 3}


def test_text_cannot_drive_a_terminal():
    assert plain("a\x1b[31m\x9b\u202eb\r\nc") == "a\ufffd[31m\ufffd\ufffdb\nc"


@pytest.mark.parametrize("has_nameless_files", [True, False])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failure_leaves_the_earlier_output(
    write, tmp_path, monkeypatch, suffix, has_nameless_files
):
    def batches():
        yield pl.DataFrame({"text": ["Fine."]})
        raise KeyboardInterrupt

    if not has_nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    path = write("earlier", f"a.{suffix}")
    with pytest.raises(KeyboardInterrupt):
        write_table(batches(), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


@posix_only
def test_replacing_keeps_permissions_and_links(write, tmp_path):
    path = write("earlier")
    path.chmod(0o600)
    (tmp_path / "link.csv").symlink_to(path)
    with atomic_output(tmp_path / "link.csv") as file:
        file.write(b"later")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"later", 0o600)
    with pytest.raises(plaudit.PlauditError, match="is an input"):
        write_table([], tmp_path / "link.csv", inputs=[path])


def test_an_output_that_another_program_holds(write, tmp_path, monkeypatch):
    def refuse(*_):  # As Windows does.
        raise PermissionError(13, "Access is denied")

    path = write("earlier")
    monkeypatch.setattr(type(path), "replace", refuse)
    with pytest.raises(plaudit.PlauditError, match="close it there"):
        write_table([pl.DataFrame({"text": ["Fine."]})], path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_standard_input_is_an_input_too(write, run_plaudit):
    path = write("text\nFine.\n")
    with path.open("rb") as file:
        assert "is an input" in run_plaudit("convert", "-", "-o", path, stdin=file).stderr


@pytest.fixture
def long_file(write):
    return write("text,id\n" + "".join(f"Review {n * n} 很好.,{n}\n" for n in range(60_000)))


@posix_only
@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_full_disk(long_file, write, tmp_path, run_plaudit, suffix):
    import resource

    output = write("earlier", f"out.{suffix}")
    result = run_plaudit(
        *("convert", long_file, "-o", output),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 2)
    assert "too large" in result.stderr
    assert (output.read_bytes(), len(list(tmp_path.iterdir()))) == (b"earlier", 2)


def start(*arguments):
    command = [sys.executable, "-m", "plaudit", "convert", *map(str, arguments)]
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | ascii_locale, **pipes)


def test_a_closed_pipe_ends_quietly(long_file):
    with start(long_file) as process:
        process.stdout.readline()
        assert "很好" in process.stdout.readline().decode()
        process.stdout.close()
        assert (len(process.stderr.readlines()), process.wait()) == (1, 0)
