"""Methods as users get them: scikit-learn estimators.

Importing scikit-learn takes a second, so a `Method` does without it, and so does every command.
"""

from functools import cache
from typing import Any

from plaudit.models import loading
from plaudit.models.base import Method
from plaudit.models.contract import Model
from plaudit.models.methods import METHODS, method_class


@cache
def estimator_class(name: str) -> Any:
    from sklearn.base import BaseEstimator, ClassifierMixin

    method: Any = method_class(name)

    class Estimator(method, ClassifierMixin, BaseEstimator):
        __module__, __qualname__, __doc__ = "plaudit.models", method.__name__, method.__doc__

        def __sklearn_tags__(self) -> Any:
            tags = super().__sklearn_tags__()
            tags.input_tags.string, tags.input_tags.two_d_array = True, False
            tags.classifier_tags.multi_class = False
            tags.target_tags.required = self.needs_labels
            return tags

    Estimator.__name__ = method.__name__
    return Estimator


def as_estimator(model: Any) -> Any:
    """One of plaudit's own methods as an estimator. Any other model stays as it is."""
    is_listed = isinstance(model, Method) and model.name in METHODS
    if not is_listed or type(model) is not method_class(model.name):
        return model
    estimator = estimator_class(model.name)()
    vars(estimator).update(vars(model))
    return estimator


def load(model: loading.ModelSource = "fast") -> Model:
    """A built-in model by name, or a saved one by its path."""
    return as_estimator(loading.load(model))
