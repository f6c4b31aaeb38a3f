"""Opening a pretrained model, on the best device and in the fastest number format that is safe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer
from transformers.utils import logging

from plaudit.errors import PlauditError
from plaudit.models.devices import best_device, best_precision


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def open_pretrained(folder: Path, kind: Any) -> tuple[Any, Any]:
    """The model, as one of transformers' `AutoModel` kinds, and its tokenizer."""
    device = best_device()
    precision = best_precision(device)
    safely = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _quiet():
            tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
            model, found = kind.from_pretrained(
                folder, dtype=precision, weights_only=True, output_loading_info=True, **safely
            )
    except Exception as error:  # Each reader of a damaged file has errors of its own.
        cause = str(error).strip().partition("\n")[0]
        raise PlauditError(
            f"The model in {folder} cannot be opened ({cause}). "
            "Download it again, or choose another."
        ) from error
    # Missing weights are filled with random numbers. A bare encoder's pooler is never used.
    if missing := [name for name in found["missing_keys"] if not name.startswith("pooler.")]:
        raise PlauditError(
            f"The model in {folder} has no trained {min(missing)}, so its answers would be "
            "random. To train a classifier on it, use --method transformer:encoder=NAME."
        )
    # Some tokenizers state no limit. RoBERTa's family keeps two positions for padding.
    positions = getattr(model.config, "max_position_embeddings", 0)
    if 0 < positions < tokenizer.model_max_length:
        tokenizer.model_max_length = positions - 2
    return model.to(device).eval(), tokenizer
