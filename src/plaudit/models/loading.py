"""From what a user gives as `model` to something that scores."""

from pathlib import Path

from plaudit.errors import PlauditError
from plaudit.models.contract import Model
from plaudit.models.encoder.accurate import built_in_accurate
from plaudit.models.encoder.classifier import HubClassifier
from plaudit.models.fast import FastModel, built_in_fast
from plaudit.models.methods import METHODS, make_method, method_class
from plaudit.models.storage import damaged, read_model

ModelSource = str | Path | Model


def load(model: ModelSource = "fast") -> Model:
    """A built-in model by name, or a saved one by its path."""
    if not isinstance(model, str | Path):
        return model
    if model == "fast":
        return built_in_fast()
    if isinstance(model, str):
        name, colon, source = model.partition(":")
        if name == "accurate":
            return built_in_accurate(source)
        if name == "hf" and colon:
            return HubClassifier(source)
    path = Path(model).expanduser()
    if not path.is_file() and str(model).partition(":")[0] in METHODS:
        return _untrained(str(model))
    if not path.is_file():
        raise PlauditError(
            f"There is no model {str(model)!r}. "
            "Give fast, accurate, hf:NAME or a saved model's path."
        )
    saved = read_model(path)
    try:
        kind = FastModel if saved.method == "fast" else method_class(saved.method)
        return kind.from_saved(saved)
    except PlauditError as error:
        raise PlauditError(f"{path} cannot be opened. {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path, error) from error


def _untrained(spec: str) -> Model:
    """A method that needs no labels works at once, with its shipped or named lists."""
    method = make_method(spec)
    if method.needs_labels:
        raise PlauditError(
            f"{method.name} must be trained first. Run: plaudit train FILE --method {method.name} "
            "-o MODEL, and then give --model MODEL."
        )
    return method.fit([])
