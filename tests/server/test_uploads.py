"""Files in, and nothing left behind."""

import gzip
import json
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO

import polars as pl
import pytest
import requests
from polars.testing import assert_frame_equal

import plaudit
from plaudit.io.options import ReadOptions
from plaudit.server.jobs import Job, write_report

TICKET = "0123456789abcdef"
TABLE = b"id,note,verdict\n1,Works well and looks great,5\n2,It broke on the first day,1\n"


def test_the_report_is_the_librarys(server, example):
    answer = server.upload("/report", format="json", since="2026-02", by="stars")
    expected = plaudit.report(example, since="2026-02", by="stars").to_dict()
    assert answer.json() == expected
    assert not server.uploads()


def test_the_report_as_a_page_and_as_a_workbook(server):
    assert '<html lang="ja">' in server.upload("/report", report_language="ja").text
    workbook = server.upload("/report", format="xlsx").content
    assert "Topics" in pl.read_excel(workbook, sheet_id=0, has_header=False)


def test_scored_rows_are_the_librarys(server, example):
    scored = pl.read_parquet(server.upload("/scored", format="parquet").content)
    assert_frame_equal(scored, plaudit.predict(example))


def test_columns_are_shown_and_can_be_corrected(server):
    content = gzip.compress(TABLE)
    fields = {"stars_column": "id", "label_column": "none", "date_column": ""}
    found = server.upload("/columns", content, "a.csv.gz", **fields).json()
    assert found["headers"] == ["id", "note", "verdict"]
    assert found["columns"] == {"text": "note", "stars": "id"}
    assert (found["reviews"], [row["stars"] for row in found["preview"]]) == (2, [1, 2])
    assert not server.uploads()


def test_notes_are_counted_and_name_the_forms_fields(server):
    content = b"text,date\nWorks well,01/02/2026\nIt broke,03/04/2026\n"
    notes = server.upload("/columns", content).json()["notes"]
    assert "Choose with date_order dmy or mdy" in notes[0]
    assert server.upload("/scored", content).headers["Plaudit-Notes"] == str(len(notes))


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("../../up.csv", "up"),
        ("C:\\Users\\jo\\レビュー.v2.csv", "レビュー.v2"),
        ("*", "*"),
        ("-", "-"),
        ("<b>.csv", "<b>"),
        ("x" * 1000 + ".csv", "x" * 196),
    ],
    ids=range(6),
)
def test_a_files_name_is_only_text(server, given, shown):
    answer = server.upload("/report", TABLE, given, format="json")
    assert (answer.json()["name"], answer.json()["reviews"]) == (shown, 2)
    assert answer.headers["Content-Disposition"] == 'attachment; filename="report.json"'
    assert not server.uploads()


@pytest.mark.parametrize("field", ["file", "topics", "model"])
def test_a_request_cannot_name_a_path(server, example, field):
    files = {"file": ("a.csv", TABLE)} | {field: (None, str(example))}
    answer = server.post("/report", files=files)
    assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (422, field)


def zipped(name, content):
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("mine.csv", b""),
        ("mine.xlsx", b"PK\3\4 cut short"),
        ("mine.parquet", b"PAR1 cut short"),
        ("mine.zip", zipped("inner.parquet", b"PAR1 cut short")),
        ("mine.xml", b"<?xml version='1.0'?><root><review>"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("path", ["/columns", "/report"])
def test_a_bad_file_is_refused_by_its_own_name(server, path, name, content):
    answer = server.upload(path, content, name)
    assert answer.status_code == 400
    assert answer.json()["detail"].startswith(name)
    assert "plaudit-" not in answer.text and "temporary" not in answer.text
    assert not server.uploads()


def test_review_text_is_never_logged(server):
    secret = "zanzibar"
    server.post(f"/predict?text={secret}", json={"texts": [secret]})
    server.post("/opinions", json={secret: secret})
    server.upload("/report", f"text,stars\n{secret} is great,{secret}\n".encode(), secret)
    server.upload("/report", json.dumps([{"text": secret}])[:-1].encode(), "a.json")
    assert secret not in server.log


def test_a_report_tells_each_step(tmp_path, monkeypatch):
    job, told = Job("a.csv", ReadOptions()), []
    job.model, job.tell_progress = plaudit.load(), lambda *state: told.append(state)
    monkeypatch.chdir(tmp_path)
    (tmp_path / job.file).write_bytes(TABLE)
    write_report(job, "json")
    assert told == [("columns", 0), ("topics", 0), ("topics", 1), ("reviews", 0), ("reviews", 1)]


@contextmanager
def paused_workers(server):
    """Makes any report a long one."""
    server.upload("/columns")
    workers = server.workers()
    for worker in workers:
        worker.suspend()
    try:
        yield workers
    finally:
        for worker in workers:
            if worker.is_running():
                worker.resume()


def test_a_long_report_stalls_nothing_and_stops_when_abandoned(server):
    fields = {"files": {"file": ("a.csv", TABLE)}, "data": {"ticket": TICKET}}
    form = requests.Request("POST", server.url, **fields).prepare()
    head = "".join(f"{name}: {value}\r\n" for name, value in form.headers.items())
    with paused_workers(server) as workers:
        with socket.create_connection(server.address) as client:
            client.sendall(f"POST /report HTTP/1.1\r\nHost: localhost\r\n{head}\r\n".encode())
            client.sendall(form.body)
            server.wait_for(server.uploads)
            assert server.get(f"/progress/{TICKET}").json() == {"step": "waiting", "done": 0}
            assert server.get("/health").json()["status"] == "ok"
            assert server.post("/predict", json={"texts": ["good"]}).ok
            assert server.post("/opinions", json={"texts": ["good screen"]}).ok
        server.wait_for(lambda: not server.uploads())
        assert not all(worker.is_running() for worker in workers)
    assert server.get(f"/progress/{TICKET}").status_code == 404


def test_a_worker_that_dies_fails_only_its_own_request(server):
    with paused_workers(server) as workers, ThreadPoolExecutor(1) as client:
        answer = client.submit(server.upload, "/report", TABLE)
        server.wait_for(lambda: any(file.stat().st_size for file in server.temporary.glob("*/*")))
        server.get("/health")  # By now a worker has it.
        for worker in workers:
            worker.kill()
        assert "lack of memory" in answer.result().json()["detail"]
    assert not server.uploads()
    assert server.upload("/columns").ok
