"""Who may ask, how much and how many at once."""

import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import pytest

import plaudit
from plaudit.errors import PlauditError
from plaudit.server import settings
from plaudit.server.settings import Settings

TOKEN = "a-token-for-the-tests"
GOOD = {"texts": ["good"]}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000"}, 200),
        ({"Host": "[::1]:9000", "Origin": "http://[::1]:9000"}, 200),
        ({"Host": "shop.example"}, 403),
        ({"Host": "localhost.shop.example"}, 403),
        ({"Host": "shop.example", "Origin": "http://shop.example"}, 403),
        ({"Origin": "https://shop.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9001"}, 403),
    ],
)
def test_host_and_origin(server, headers, status):
    assert server.post("/predict", json=GOOD, headers=headers).status_code == status


@pytest.mark.parametrize(("path", "megabytes"), [("/predict", 10), ("/report", 1)])
@pytest.mark.parametrize("declares_size", [True, False])
def test_too_large(server, path, megabytes, declares_size):
    start = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    parts = [start, *[b"a" * 10**6] * megabytes]
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    answer = server.post(
        path, data=b"".join(parts) if declares_size else iter(parts), headers=headers
    )
    assert answer.status_code == 413
    assert f"limit of {megabytes} MB" in answer.json()["detail"]


def test_too_many_uploads_leave_room_for_small_requests(server):
    unfinished = (
        b"POST /report HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
        b"Content-Type: multipart/form-data; boundary=edge\r\nExpect: 100-continue\r\n\r\n"
    )
    with ExitStack() as clients:
        for _ in range(settings.UPLOADS_AT_ONCE):
            client = clients.enter_context(socket.create_connection(server.address, 60))
            client.sendall(unfinished)
            assert client.recv(100).startswith(b"HTTP/1.1 100")
        answer = server.upload("/columns")
        assert (answer.status_code, answer.headers["Retry-After"]) == (429, "5")
        assert "8 uploads at once" in answer.json()["detail"]
        assert server.post("/predict", json=GOOD).ok
    server.wait_for(lambda: server.upload("/columns").ok)


def guarded(app):
    """Pass one request, whose body never comes, through the guard to `app`."""
    from plaudit.server.guard import Guard

    scope = {"type": "http", "method": "POST", "path": "/", "headers": [(b"host", b"localhost")]}
    guard = Guard(app, Settings("localhost", 0, None, "fast", 1))
    asyncio.run(guard(scope, asyncio.Event().wait, None))


def test_a_stalled_request_gives_up_a_scarce_place(serve_extra, monkeypatch):
    monkeypatch.setattr(settings, "REQUESTS_AT_ONCE", 1)
    monkeypatch.setattr(settings, "STALLED_SECONDS", 0)

    async def app(scope, receive, send):
        with pytest.raises(Exception, match="408"):
            await receive()
        ended.append(True)

    ended = []
    guarded(app)
    assert ended


def test_a_failure_is_logged_without_its_message(serve_extra, caplog):
    review = "zanzibar"

    async def app(*_):
        raise KeyError(review)

    guarded(app)
    assert "KeyError" in caplog.text and "in app" in caplog.text
    assert review not in caplog.text


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "shop.example"])
def test_any_other_address_needs_a_token(host):
    with pytest.raises(PlauditError, match="needs a token"):
        Settings(host, 0, None, "fast", 1)
    with pytest.raises(PlauditError, match="too short"):
        Settings(host, 0, "", "fast", 1)
    assert TOKEN not in repr(Settings(host, 0, TOKEN, "fast", 1))


def test_a_port_in_use(server, run_plaudit):
    result = run_plaudit("serve", "--port", server.address[1])
    assert result.returncode == 2
    assert "Choose another --port" in result.stderr


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path, fast = tmp_path_factory.mktemp("model") / "shop.plaudit", plaudit.load()
    replace(fast, calibration=fast.calibration._replace(knee=0.5)).save(path)
    return path


@pytest.fixture(scope="module")
def locked(start_server, model):
    with start_server("--model", model, PLAUDIT_TOKEN=TOKEN) as started:
        started.session.headers["Authorization"] = f"Bearer {TOKEN}"
        yield started


@pytest.mark.parametrize("given", [None, "Bearer wrong", "Bearer é", TOKEN])
def test_every_post_needs_the_token(locked, given):
    paths = locked.get("/openapi.json").json()["paths"]
    posts = [path for path in paths if paths[path].get("post", {}).get("security")]
    answers = [locked.post(path, headers={"Authorization": given}) for path in posts]
    assert [answer.status_code for answer in answers] == [401] * 6


def test_with_a_token_it_answers_under_any_name_with_its_own_model(locked, model):
    answer = locked.post("/predict", json=GOOD, headers={"Host": "shop.example"})
    assert answer.json() == plaudit.predict("good", model=model).drop("text").to_dicts()
    assert TOKEN not in locked.log + locked.get("/").text


def test_the_page_asks_for_the_token(locked, browser, example):
    page = browser.new_page(locale="en")
    page.goto(locked.url)
    page.set_input_files("#file", example)
    assert "access token" in page.locator("#problem b:visible").inner_text()
    page.fill("#token", TOKEN)
    page.keyboard.press("Enter")
    assert "Reviews found" in page.locator("#found:visible").inner_text()
    page.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without warning")
def test_stopping_the_server_deletes_the_upload_in_hand(locked):
    (worker,) = locked.workers()
    worker.suspend()
    with ThreadPoolExecutor(1) as client:
        client.submit(locked.upload, "/report")
        locked.wait_for(locked.uploads)
        locked.process.terminate()
        locked.process.wait(60)
    assert not locked.uploads() and not worker.is_running()
    assert "Traceback" not in locked.log
