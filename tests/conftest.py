import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The tests' networks are tiny, and torch's threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and sample exports that lies beside the repository."""
    if not SHARED.is_dir():
        pytest.skip("../shared, which holds the corpora and sample exports, is absent")
    return SHARED


@pytest.fixture
def run_plaudit(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "plaudit", *map(str, arguments)],
            **{"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", **options},
        )

    return run


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. Not kept for the session, since it holds the thread's event loop."""
    playwright = pytest.importorskip("playwright.sync_api")
    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    if not (path := next(filter(None, found), None)):
        pytest.skip("Chromium is not on PATH")
    quiet = ["background-networking", "component-update", "sync"]
    with playwright.sync_playwright() as driver:
        flags = [*(f"--disable-{feature}" for feature in quiet), "--no-first-run"]
        chromium = driver.chromium.launch(executable_path=path, args=flags)
        yield chromium
        chromium.close()
