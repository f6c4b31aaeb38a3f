"""Finding a pretrained model: in a folder, in Hugging Face's cache, or on its hub."""

import fnmatch
import os
import sys
from pathlib import Path

from plaudit.errors import PlauditError
from plaudit.extras import require

#: The encoder that the built-in adapters were tuned on. It is under the Apache 2.0 licence.
ENCODER = (
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
    "@4328cf26390c98c5e3c738b4460a05b95f4911f5"
)
ENCODER_VARIABLE = "PLAUDIT_ENCODER"

# The first kind that a model has is used. Torch reads the second without running its code.
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
SETTINGS_SUFFIXES = (".json", ".txt", ".model", ".codes")
HUB_TIMEOUT_SECONDS = 15


def encoder_folder(source: str | Path | None = None) -> Path:
    """The folder of `source`, or else of the built-in model's encoder."""
    remedy = f", or set {ENCODER_VARIABLE} to a folder that holds a copy" if not source else ""
    return model_folder(source or os.environ.get(ENCODER_VARIABLE) or ENCODER, remedy)


def model_folder(source: str | Path, remedy: str = "") -> Path:
    """`source` is a folder, or a hub name with an optional `@revision`, downloaded only once."""
    require("neural", "torch", "transformers")
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    folder = Path(source).expanduser()
    if os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises for a name that is too long.
        if missing := _missing_part(folder):
            raise PlauditError(
                f"{folder} has no {missing}. Give a folder that holds a model and its tokenizer, "
                "as `hf download` or `save_pretrained` writes them."
            )
        return folder.resolve()

    name, _, revision = str(source).partition("@")
    try:
        cached = try_to_load_from_cache(name, "config.json", revision=revision or None)
    except HFValidationError as error:
        raise PlauditError(
            f"{str(source)!r} is neither a folder nor a name on the Hugging Face hub, "
            "such as owner/model."
        ) from error
    if isinstance(cached, str) and not _missing_part(Path(cached).parent):
        return Path(cached).parent
    return _download(name, revision or None, remedy or ", or give a folder that holds a copy")


def _missing_part(folder: Path) -> str | None:
    parts = {"config.json": ("config.json",), "weights": WEIGHTS, "tokenizer": VOCABULARIES}
    for part, patterns in parts.items():
        if not any(any(folder.glob(pattern)) for pattern in patterns):
            return part
    return None


def _download(name: str, revision: str | None, remedy: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, model_info

    try:
        listed = model_info(name, revision=revision, timeout=HUB_TIMEOUT_SECONDS).siblings or ()
        files = [file.rfilename for file in listed if "/" not in file.rfilename]
        if weights := next(filter(None, (fnmatch.filter(files, kind) for kind in WEIGHTS)), []):
            # Weights come last, so that a download that was cut short never looks complete.
            files = [file for file in files if file.endswith(SETTINGS_SUFFIXES)] + weights
            plans = [hf_hub_download(name, f, revision=revision, dry_run=True) for f in files]
            size = sum(plan.file_size or 0 for plan in plans)
            print(
                f"Downloading {name} ({size / 1e6:,.1f} MB) from the Hugging Face hub to "
                f"{constants.HF_HUB_CACHE}. This happens once.",
                file=sys.stderr,
            )
            paths = [hf_hub_download(name, file, revision=revision) for file in files]
            return Path(paths[0]).parent
    except Exception as error:  # The client passes on the errors of its HTTP library and the disk.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise PlauditError(
            f"{name} is not on this computer, and could not be downloaded from the Hugging Face "
            f"hub ({cause}). Check the name and the network{remedy}."
        ) from error
    raise PlauditError(f"{name} has no weights for PyTorch. Choose another model.")
