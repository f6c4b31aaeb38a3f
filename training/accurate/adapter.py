"""Tune the adapters and the head, a round at a time, carrying on from the last checkpoint."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from plaudit.models.encoder.download import ENCODER
from plaudit.models.encoder.network import Network
from plaudit.models.encoder.tuning import Tuner
from plaudit.models.encoder.windows import Windows, like_lengths
from plaudit.models.storage import SavedModel, write_model
from training.accurate.examples import TARGETS, WEIGHTS, Rounds

SHAPE = {"outputs": len(TARGETS), "rank": 16, "tuned_layers": 8}
RATE = 5e-4
# Reviews that fit a window are read whole. Longer ones teach less for their cost.
ROOM_FOR_LONG = 128


def rate_at(position: float, steady_rounds: int, decay_rounds: int) -> float:
    """A round of warming up, a steady rate, and a straight fall to nothing."""
    return RATE * min(position, 1, (steady_rounds + decay_rounds - position) / decay_rounds)


class Run:
    def __init__(self, encoder: Any, tokenizer: Any, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.checkpoint = folder / "checkpoint.pt"
        self.rounds = Rounds(folder / "reviews.parquet")
        self.windows = Windows(tokenizer)
        self.network = Network(encoder, **SHAPE)
        self.tuner = Tuner(self.network)
        self.done = {"rounds": 0, "steps": 0, "examples": 0, "tokens": 0}
        if self.checkpoint.exists():
            state = torch.load(self.checkpoint, weights_only=True)
            self.network.load_state_dict(state["trained"], strict=False)
            self.tuner.optimiser.load_state_dict(state["optimiser"])
            self.done = state["done"]

    def next_round(self, steady_rounds: int, decay_rounds: int) -> Iterator[float]:
        """Yields each step's loss, and saves a checkpoint after the last."""
        number = self.done["rounds"]
        rows = self.rounds[number]
        windows = [
            self.windows.ends(
                tokens, ROOM_FOR_LONG if len(tokens) > self.windows.room else len(tokens)
            )
            for tokens in self.windows.tokens(rows["text"].to_list())
        ]
        targets, weights = (
            torch.tensor(rows[names].to_numpy()).float() for names in (TARGETS, WEIGHTS)
        )
        batches = list(like_lengths(windows))
        np.random.default_rng(number).shuffle(batches)
        for step, batch in enumerate(batches):
            rate = rate_at(number + (step + 0.5) / len(batches), steady_rounds, decay_rounds)
            stacked = self.windows.stack([windows[row] for row in batch])
            yield self.tuner.step(stacked, targets[batch], weights[batch], rate) / len(rows)

        added = (1, len(batches), len(rows), sum(map(len, windows)))
        self.done = {name: self.done[name] + n for name, n in zip(self.done, added, strict=True)}
        self._save()

    def export(self, path: Path) -> None:
        settings = {"encoder": ENCODER, "shape": SHAPE, "trained": self.done}
        write_model(SavedModel("accurate", settings, self.network.arrays()), path)

    def _save(self) -> None:
        state = {
            "trained": {
                name: value.detach().cpu() for name, value in self.network.trained().items()
            },
            "optimiser": self.tuner.optimiser.state_dict(),
            "done": self.done,
        }
        partial = self.checkpoint.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(self.checkpoint)
