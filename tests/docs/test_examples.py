"""Runs each page's `sh` and `python` blocks, top to bottom, in a folder that holds examples/.

Two things are left out: lines with `pip install`, and blocks in any other language. Commands that
need the corpora, a real shop or a cluster therefore go in `console` blocks.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

import plaudit
from plaudit.cli.app import app
from plaudit.extras import require
from tests.docs.pages import PAGES, ROOT, blocks

RUN = {"sh", "python"}
SHOWN = {"console", "pycon", "text", "toml", "json", "xml", "diff"}
LACKING = re.compile(r"'\w+' extra|is not on this computer")
SERVER = "localhost:8000"


def commands(block):
    lines = block.content.replace("\\\n", " ").splitlines()
    split = (shlex.split(line, comments=True) for line in lines if "pip install" not in line)
    return list(filter(None, split))


class Reader:
    """Follows one page. Commands run in this process, which spares each the time of imports."""

    def __init__(self, page, cleanup):
        self.page, self.cleanup = page, cleanup
        self.names, self.server = {}, None

    def follow(self, block):
        if block.info == "python":
            padded = "\n" * (block.map[0] + 1) + block.content  # For a traceback's line numbers.
            exec(compile(padded, ROOT / self.page, "exec"), self.names)
            return
        for command in commands(block):
            print("$", shlex.join(command), file=sys.stderr)
            match command:
                case ["plaudit", "serve", *options]:
                    self.serve(options)
                case ["plaudit", *arguments]:
                    app(arguments, exit_on_error=False)
                case ["curl", *arguments] if any(SERVER in word for word in arguments):
                    self.curl(arguments)
                case _:
                    pytest.fail(f"Cannot run `{shlex.join(command)}`. Put it in a console block.")

    def serve(self, options):
        """Start the server on any free port, which then stands for the page's."""
        require("serve", "fastapi", "uvicorn")
        process = subprocess.Popen(
            [sys.executable, "-m", "plaudit", "serve", *options, "--port", "0"],
            env=os.environ | {"BROWSER": f"{shlex.quote(sys.executable)} -c pass %s"},
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.terminate)
        for line in process.stderr:
            print(line, end="", file=sys.stderr)
            if ready := re.match(r"Ready at http://([\d.:]+)", line):
                self.server = ready[1]
                return
        pytest.fail("The server did not start.")

    def curl(self, arguments):
        assert self.server, "The page calls a server that it has not started."
        if not shutil.which("curl"):
            pytest.skip("curl is not on PATH")
        arguments = [word.replace(SERVER, self.server) for word in arguments]
        subprocess.run(["curl", "-sS", "--fail", "--noproxy", "*", *arguments], check=True)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A folder to work in, with no browser to open and no model to download."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    if find_spec("huggingface_hub"):
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.mark.parametrize("page", [p for p in PAGES if RUN & {block.info for block in blocks(p)}])
def test_examples_run_as_written(page, scratch):
    with ExitStack() as cleanup:
        reader = Reader(page, cleanup)
        try:
            for block in blocks(page):
                if block.info in RUN:
                    reader.follow(block)
        except plaudit.PlauditError as error:
            if LACKING.search(str(error)):
                pytest.skip(f"{page}: {error}")
            raise


@pytest.mark.parametrize("page", PAGES)
def test_no_block_escapes_for_want_of_a_language(page):
    assert {block.info for block in blocks(page)} <= RUN | SHOWN


def test_ci_installs_and_tests_as_the_readme_says():
    lines = [line for block in blocks("README.md") for line in block.content.splitlines()]
    installs = {line for line in lines if line.startswith("python3 -m venv")}
    assert installs
    assert installs <= set((ROOT / ".ci" / "run").read_text("utf-8").splitlines())


@pytest.mark.parametrize(
    ("language", "encoding", "complaint"), [("zh", "gbk", "涂层"), ("ja", "shift_jis", "エアコン")]
)
def test_the_samples_say_what_the_quick_starts_promise(language, encoding, complaint, tmp_path):
    sample = (ROOT / "examples" / f"reviews-{language}.csv").read_text("utf-8-sig")
    (tmp_path / "export.csv").write_text(sample, encoding)
    report = plaudit.report(tmp_path / "export.csv")
    assert (report.language, report.to_dict()["fix_first"][0]) == (language, complaint)
