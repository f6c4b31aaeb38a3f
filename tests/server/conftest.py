import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
import requests
from requests.adapters import HTTPAdapter

from plaudit.errors import PlauditError
from plaudit.extras import require

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"


class NewConnections(HTTPAdapter):
    """The server closes an idle connection after some seconds, perhaps just as it is used again."""

    def send(self, request, **options):
        with closing(HTTPAdapter()) as adapter:
            answer = adapter.send(request, **options)
            _ = answer.content
            return answer


class Server:
    """A real `plaudit serve` on loopback, with a temporary folder and a log of its own."""

    def __init__(self, folder, arguments, environment):
        self.temporary, self._log = folder / "temporary", folder / "log"
        self.temporary.mkdir()
        inherited = {name: value for name, value in os.environ.items() if name != "PLAUDIT_TOKEN"}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "plaudit", "serve", "--port", "0", *map(str, arguments)],
                env=inherited | environment | {"TMPDIR": str(self.temporary)},
                cwd=folder,
                stdout=log,
                stderr=log,
            )
        self.session = requests.Session()
        self.session.trust_env = False  # No proxy.
        self.session.mount("http://", NewConnections())

    def wait_until_ready(self):
        self.wait_for(lambda: "Ready at" in self.log or self.process.poll() is not None, 300)
        assert self.process.poll() is None, self.log
        self.url, port = re.search(r"Ready at (http://127.0.0.1:(\d+))", self.log).groups()
        self.address = "127.0.0.1", int(port)

    @staticmethod
    def wait_for(condition, seconds=60):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, "waited in vain"
            time.sleep(0.02)

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "--multiprocessing-fork" in child.cmdline()]

    def uploads(self):
        return list(self.temporary.iterdir())

    def get(self, path, **options):
        return self.session.get(self.url + path, timeout=60, **options)

    def post(self, path, **options):
        return self.session.post(self.url + path, timeout=120, **options)

    def upload(self, path, content=None, name="reviews.csv", **fields):
        content = EXAMPLE.read_bytes() if content is None else content
        return self.post(path, files={"file": (name, content)}, data=fields)


@pytest.fixture(scope="session")
def serve_extra():
    try:
        require("serve", "fastapi", "fastapi_offline", "python_multipart", "uvicorn")
    except PlauditError:
        pytest.skip("the serve extra is not installed")


@pytest.fixture(scope="session")
def start_server(serve_extra, tmp_path_factory):
    @contextmanager
    def start(*arguments, **environment):
        server = Server(tmp_path_factory.mktemp("server"), arguments, environment)
        with server.process, server.session:
            try:
                server.wait_until_ready()
                yield server
            finally:
                server.process.terminate()

    return start


@pytest.fixture(scope="session")
def server(start_server):
    with start_server("--max-upload-mb", 1) as started:
        yield started


@pytest.fixture(scope="session")
def example():
    return EXAMPLE
