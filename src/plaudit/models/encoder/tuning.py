"""Training a `Network`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from transformers import AutoModel

from plaudit.errors import PlauditError
from plaudit.models.encoder.network import Network
from plaudit.models.encoder.pretrained import open_pretrained
from plaudit.models.encoder.windows import BATCH_TOKENS, Windows, like_lengths
from plaudit.models.progress import progress

# The head sums hundreds of unit-sized inputs, so it needs smaller steps than the adapters do.
HEAD_RATE = 0.4
WARM_UP_SHARE = 0.1
# Small sets get small batches, so that there are steps enough to learn in.
FEWEST_STEPS_PER_EPOCH = 16
# Stars and text often disagree. Targets short of 0 and 1 keep the probabilities honest.
LABEL_NOISE = 0.02


class Tuner:
    def __init__(self, network: Network) -> None:
        self.network = network
        # On a CPU, the fused kernel's backward pass is the slower one.
        if network.encoder.device.type == "cpu":
            network.encoder.set_attn_implementation("eager")
        self.optimiser = torch.optim.AdamW(
            [
                {"params": [p for p in network.encoder.parameters() if p.requires_grad]},
                {"params": list(network.head.parameters())},
            ],
            betas=(0.9, 0.99),
            fused=True,
        )

    def step(
        self,
        batch: tuple[torch.Tensor, torch.Tensor],
        targets: torch.Tensor,
        weights: torch.Tensor,
        rate: float,
    ) -> float:
        """Learn from one batch, and return its summed loss. Targets are probabilities."""
        logits = self.network(*batch)
        loss = functional.binary_cross_entropy_with_logits(
            logits, targets.to(logits.device), weights.to(logits.device), reduction="sum"
        )
        # Batches hold four rows or a hundred. This gives their gradients about one size.
        (loss / len(logits) ** 0.5).backward()
        for group, share in zip(self.optimiser.param_groups, (1, HEAD_RATE), strict=True):
            group["lr"] = rate * share
            torch.nn.utils.clip_grad_norm_(group["params"], 5.0)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.item()


def tune(
    folder: Path,
    texts: Sequence[str],
    positive: NDArray[np.bool_],
    *,
    shape: Mapping[str, int],
    start: Mapping[str, NDArray[Any]] | None,
    epochs: int,
    rate: float,
    seed: int,
) -> dict[str, NDArray[np.float16]]:
    """Learn two classes, with equal weight on each, and return the adapters and the head."""
    encoder, tokenizer = open_pretrained(folder, AutoModel)
    network, reader = Network(encoder, **shape, seed=seed), Windows(tokenizer)
    windows = [reader.ends(tokens, reader.room) for tokens in reader.tokens(texts)]
    labels = torch.tensor(positive).float()[:, None]
    if start:
        network.restore(start)
    targets = labels.clamp(LABEL_NOISE, 1 - LABEL_NOISE)
    weights = 0.5 / torch.where(labels > 0, labels.mean(), 1 - labels.mean())

    random = np.random.default_rng(seed)
    budget = min(BATCH_TOKENS, sum(map(len, windows)) // FEWEST_STEPS_PER_EPOCH)
    batches = []
    for _ in range(epochs):
        order = random.permutation(len(windows))
        epoch = [order[rows] for rows in like_lengths([windows[row] for row in order], budget)]
        batches += [epoch[i] for i in random.permutation(len(epoch))]

    tuner = Tuner(network)
    with progress(len(batches), "Tuning") as bar:
        for step, rows in enumerate(batches):
            done = (step + 0.5) / len(batches)
            share = min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))
            batch = reader.stack([windows[row] for row in rows])
            tuner.step(batch, targets[rows], weights[rows], rate * share)
            bar.update()
    arrays = network.arrays()
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise PlauditError(f"Tuning diverged at a learning rate of {rate}. Give a lower one.")
    return arrays
