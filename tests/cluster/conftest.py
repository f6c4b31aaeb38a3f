import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).resolve().parents[2] / "examples" / "reviews.csv"


@pytest.fixture(scope="module")
def ray_home():
    """Keeps Ray out of the user's home and temporary folders. Short, since it holds sockets."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        patch.dict(os.environ, RAY_TMPDIR=folder, RAY_AUTH_TOKEN="for-tests"),
    ):
        if sys.dont_write_bytecode and not sys.pycache_prefix:
            # Or each of Ray's many processes may spend seconds compiling the same modules.
            os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        yield
