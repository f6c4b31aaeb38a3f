import json
import os
import re
import subprocess
import sys

import polars as pl
import pytest

import plaudit
from plaudit.cli.predict import predict

EXPORT = """id,review,rating
001,Sturdy and easy to clean,5
002,用了两次就坏了，质量太差,1
003,,4
004,Das Gerät ist leider schon kaputt,2
"""


@pytest.fixture
def export(tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT, "utf-8")
    return "export.csv"


@pytest.fixture
def on_terminal(tmp_path, monkeypatch, capsys):
    """Score a file's content on a terminal of 50 columns, and return the lines shown."""

    def run(content, **options):
        (tmp_path / "a.csv").write_text(content, "utf-8")
        monkeypatch.setenv("COLUMNS", "50")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        predict(tmp_path / "a.csv", **options)
        return capsys.readouterr().out.splitlines()

    return run


def test_a_file_is_scored_and_every_row_accounted_for(run_plaudit, export, tmp_path):
    result = run_plaudit("predict", export, "-o", "scored.csv", "--explain")
    scored = pl.read_csv(tmp_path / "scored.csv", infer_schema=False)
    assert scored["id"].to_list() == ["001", "002", "003", "004"]
    assert scored["sentiment"].to_list() == ["positive", "negative", None, None]
    assert "easy" in scored["evidence"][0]
    assert result.stdout == ""
    for fact in ("'review'", "4 rows", "1 with no text", "1 in other languages"):
        assert fact in result.stderr


def test_a_pipe_gets_csv_with_the_librarys_scores(export, tmp_path, capsysbinary):
    predict(tmp_path / export)
    printed = pl.read_csv(capsysbinary.readouterr().out)["p_positive"]
    assert printed.equals(plaudit.predict(tmp_path / export)["p_positive"])


def test_a_terminal_gets_a_line_for_each_review(on_terminal):
    lines = on_terminal(EXPORT + "005,awful \x1b[2J junk,1\n")
    assert [re.sub(r"\d\.\d{3}", "#.###", line) for line in lines] == [
        "sentiment   p_positive  review",
        "positive         #.###  Sturdy and easy to clean",
        "negative         #.###  用了两次就坏了，质量太差",
        "not scored",
        "not scored              Das Gerät ist leider sc...",
        "negative         #.###  awful \ufffd[2J junk",
    ]


def test_a_terminal_gets_the_evidence_under_each_review(on_terminal):
    assert "useless (-" in on_terminal("review\nIt is useless\n", explain=True)[2]


def test_a_file_with_no_command(run_plaudit, export):
    assert "plaudit report export.csv" in run_plaudit(export).stderr


def test_json_lines_from_standard_input(run_plaudit):
    lines = run_plaudit("predict", "-", "--json", input=EXPORT).stdout.splitlines()
    assert [json.loads(line)["language"] for line in lines] == ["en", "zh", None, "other"]


def test_one_text_with_its_reasons(run_plaudit):
    verdict = json.loads(
        run_plaudit("predict", "--text", "-1, useless", "--explain", "--json").stdout
    )
    assert (verdict["language"], verdict["sentiment"]) == ("en", "negative")
    assert "useless" in verdict["evidence"][0]["words"]


def test_an_ascii_locale_and_a_legacy_pipe(run_plaudit):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environment = os.environ | locale | {"PYTHONIOENCODING": "cp1252"}
    printed = run_plaudit("predict", "--text", "质量太差了", "--json", env=environment).stdout
    verdict = json.loads(printed)
    assert (verdict["text"], verdict["sentiment"]) == ("质量太差了", "negative")


def test_a_text_cannot_drive_the_terminal(run_plaudit):
    printed = run_plaudit("predict", "--text", "really\x1bawful", "--explain").stdout
    assert printed.startswith("negative") and "awful" in printed and "\x1b" not in printed


def test_printed_json_keeps_a_control_character_but_escapes_it(run_plaudit):
    text = "really \x9b2J awful, and it broke"
    printed = run_plaudit("predict", "-", "--json", input=f'review,rating\n"{text}",1\n').stdout
    assert "\x9b" not in printed and json.loads(printed)["review"] == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--text"),
        (["absent.csv"], "absent.csv"),
        (["export.csv", "--text-column", "body"], "review"),
        (["export.csv", "-o", "export.csv"], "input"),
        (["export.csv", "--model", "export.csv"], "not a plaudit model"),
    ],
)
def test_a_mistake_gets_one_message(run_plaudit, export, arguments, cause):
    result = run_plaudit("predict", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr.splitlines()[-1] and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "numba", "polars", "pyarrow", "scipy", "sklearn", "torch"}),
        (["predict", "export.csv"], {"pandas", "sklearn", "torch"}),
    ],
)
def test_what_is_not_needed_is_not_imported(export, tmp_path, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "plaudit", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
    assert "plaudit.cli.app" in imported and not imported & unwanted
