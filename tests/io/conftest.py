import pytest

from plaudit.io import document


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, exactly as given, and return the path."""

    def save(content, name="reviews.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a file of a few hundred kilobytes stream as a large one does."""
    monkeypatch.setattr(document, "BLOCK_BYTES", 120_000)
