"""The range of each numeric setting of the neural methods and of word2vec."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plaudit.errors import PlauditError

MOST_DIMENSIONS = 4096
RANGES = {
    "C": (1e-9, 1e9),
    "adversarial": (0, 100),
    "batch_size": (1, 100_000),
    "dimensions": (1, MOST_DIMENSIONS),
    "dropout": (0, 0.95),
    "epochs": (1, 10_000),
    "learning_rate": (1e-9, 1),
    "maps": (1, 4096),
    "max_norm": (1e-3, 1e6),
    "patience": (1, 10_000),
    "random_state": (0, 2**32 - 1),
    "threads": (1, 256),
    "units": (1, 4096),
    "vector_rate": (1e-9, 1),
    "widths": (1, 64),
    "window": (1, 1000),
    "word_dropout": (0, 0.95),
}


def check_ranges(owner: str, settings: Mapping[str, Any]) -> None:
    for name, (least, most) in RANGES.items():
        if (value := settings.get(name)) is None:
            continue
        if not np.size(value) or not least <= np.min(value) <= np.max(value) <= most:
            raise PlauditError(
                f"{owner}'s {name} cannot be {value!r}. It takes {least:,} to {most:,}."
            )
