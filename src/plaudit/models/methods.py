"""The trainable methods by name, and specs such as `maxent:ngrams=2`."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any

from plaudit.errors import PlauditError
from plaudit.models.settings import annotations, parse_setting

if TYPE_CHECKING:
    from plaudit.models.base import Method

# Each method's module under `plaudit.models`, which is imported only when asked for, and its class.
METHODS = {
    "adapted": ("linear.adapted", "Adapted"),
    "nbsvm": ("linear.nbsvm", "NBSVM"),
    "lexicon": ("unsupervised.lexicon", "Lexicon"),
    "rules": ("unsupervised.rules", "Rules"),
    "pmi": ("unsupervised.pmi", "PMI"),
    "multinomial-nb": ("linear.bayes", "MultinomialNB"),
    "bernoulli-nb": ("linear.bayes", "BernoulliNB"),
    "maxent": ("linear.maxent", "MaxEnt"),
    "embedding-mean": ("neural.mean", "EmbeddingMean"),
    "cnn": ("neural.classifiers", "CNN"),
    "lstm": ("neural.classifiers", "LSTM"),
    "transformer": ("encoder.transformer", "Transformer"),
    "random": ("linear.guessing", "RandomGuess"),
}


def method_class(name: str) -> "type[Method]":
    if name not in METHODS:
        raise PlauditError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    module, class_name = METHODS[name]
    return getattr(import_module(f"plaudit.models.{module}"), class_name)


def make_method(spec: "str | Method", **settings: Any) -> "Method":
    """A new, unfitted method, from a spec such as `maxent:ngrams=2:select=2000` or another."""
    from plaudit.models.base import Method  # Not at the top: `--help` lists the methods.

    written = []
    if isinstance(spec, str):
        name, _, options = spec.partition(":")
        method = method_class(name.strip().lower())()
        written = re.split(r"[:,]\s*(?=[\w-]+=)", options) if options else []
    elif isinstance(spec, Method):
        method = spec
    else:
        raise PlauditError(
            f"A method is a name such as 'nbsvm' or one of plaudit.models, not a "
            f"{type(spec).__name__}. To train on a list of texts and one of labels, "
            "call plaudit.models.Adapted().fit(texts, labels)."
        )

    known = method.settings()
    for option in written:
        name, equals, text = option.partition("=")
        if not equals:
            raise PlauditError(f"{option!r} has no value. Write {method.name}:{option}=VALUE.")
        name = name.strip().replace("-", "_")
        settings[name] = parse_setting(text.strip(), annotations(type(method)).get(name, str))
    if unknown := settings.keys() - known:
        names = ", ".join(sorted(known)) or "none"
        raise PlauditError(f"{method.name} has no option {min(unknown)!r}. It has {names}.")
    method = type(method)(**known | settings)
    method.check_settings()
    return method


def split_specs(specs: str) -> list[str]:
    """The specs in a list such as `nbsvm,maxent:ngrams=2,select=2000`."""
    return [spec.strip() for spec in re.split(r",(?!\s*[\w-]+=)", specs) if spec.strip()]
