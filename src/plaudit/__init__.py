"""How customers feel, what they praise and what they complain about."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plaudit.errors import PlauditError

if TYPE_CHECKING:
    from plaudit.io.reading import convert, read
    from plaudit.library import predict, report
    from plaudit.models.estimators import load
    from plaudit.models.expression import scores
    from plaudit.models.neural.vectors import WordVectors
    from plaudit.models.neural.word2vec import word_vectors
    from plaudit.models.prediction import explain
    from plaudit.models.training import train
    from plaudit.reporting.comparison.building import compare, evaluate
    from plaudit.topics.mining import opinions

__all__ = [
    "PlauditError",
    "WordVectors",
    "compare",
    "convert",
    "evaluate",
    "explain",
    "load",
    "opinions",
    "predict",
    "read",
    "report",
    "scores",
    "train",
    "word_vectors",
]

# Imported on first use: `plaudit --help` must not wait for Polars and Numba.
_HOMES = {
    "WordVectors": "plaudit.models.neural.vectors",
    "compare": "plaudit.reporting.comparison.building",
    "convert": "plaudit.io.reading",
    "evaluate": "plaudit.reporting.comparison.building",
    "explain": "plaudit.models.prediction",
    "load": "plaudit.models.estimators",
    "opinions": "plaudit.topics.mining",
    "predict": "plaudit.library",
    "read": "plaudit.io.reading",
    "report": "plaudit.library",
    "scores": "plaudit.models.expression",
    "train": "plaudit.models.training",
    "word_vectors": "plaudit.models.neural.word2vec",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module 'plaudit' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
