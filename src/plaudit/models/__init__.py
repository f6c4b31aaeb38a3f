"""Sentiment models. Each class here is a scikit-learn estimator on raw text."""

from typing import Any

from plaudit.models.methods import METHODS

# Imported on first use: `predict` must not wait for scikit-learn.
_NAMES = {class_name: name for name, (_, class_name) in METHODS.items()}
__all__ = list(_NAMES)


def __getattr__(name: str) -> Any:
    if name not in _NAMES:
        raise AttributeError(f"module 'plaudit.models' has no attribute {name!r}")
    from plaudit.models.estimators import estimator_class

    return estimator_class(_NAMES[name])
