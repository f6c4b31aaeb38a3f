"""The saved form of every model: arrays and JSON in one safetensors file. Loading runs no code."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from plaudit.errors import PlauditError
from plaudit.io.atomic import atomic_output

FORMAT_VERSION = 1
METADATA_KEY = "plaudit"


@dataclass(frozen=True)
class SavedModel:
    method: str
    settings: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """An array, checked before a kernel trusts it. `None` stands for any length."""
        array = self.arrays[name]
        fits = all(want in (None, have) for want, have in zip(shape, array.shape, strict=True))
        if array.dtype != dtype or not fits:
            raise ValueError(f"{name} has the wrong type or shape")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"{name} is not all numbers")
        return array

    def strings(self, name: str) -> list[str]:
        """Undo `pack_strings`."""
        return self.array(name, np.uint8, None).tobytes().decode().split("\0")[:-1]


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{string}\0" for string in strings).encode(), np.uint8)


def write_model(model: SavedModel, path: str | Path) -> None:
    header = {"format_version": FORMAT_VERSION, "method": model.method, "settings": model.settings}
    arrays = {name: np.ascontiguousarray(array) for name, array in model.arrays.items()}
    with atomic_output(path) as file:
        file.write(save(arrays, {METADATA_KEY: json.dumps(header, default=np.generic.item)}))


def damaged(path: Path, cause: Exception) -> PlauditError:
    return PlauditError(
        f"{path} is not a plaudit model, or is damaged or cut short ({cause}). "
        "Copy it again, or train it again."
    )


def read_model(path: Path) -> SavedModel:
    try:
        with safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})[METADATA_KEY])
            newer = header["format_version"] > FORMAT_VERSION
            if not newer:
                return SavedModel(header["method"], header["settings"], file.get_tensors())
    except (SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise damaged(path, error) from error
    raise PlauditError(f"{path} was saved by a newer plaudit. Upgrade plaudit to open it.")
