"""Training a network and scoring with it, in batches of reviews of like length."""

import threading
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from plaudit.errors import PlauditError
from plaudit.models.devices import best_device, best_precision
from plaudit.models.neural.networks import STRETCH, Batch, Network
from plaudit.models.neural.vectors import NO_WORD
from plaudit.models.progress import progress
from plaudit.models.storage import SavedModel
from plaudit.models.tokenising import Ragged

# A batch of very long reviews has fewer of them.
MOST_BATCH_TOKENS = 65_536
# Lengths are blurred by this share before sorting, so that each epoch has other batches.
LENGTH_BLUR = 0.1
# A review joins a batch if it has this share of the longest one's tokens, less a few.
ALIKE_SHARE, FREE_PADDING = 0.7, 32
#: An epoch's network is the mean of its weights at this many points.
SAMPLES_PER_EPOCH = 8
# A small set's epochs are a few steps, and its development loss is noisy: too soon to give up.
FEWEST_IDLE_STEPS = 80
#: The factors that `_calibrate` tries.
SHRINKAGES = np.linspace(0.1, 1, 19)
SCORED_AT_ONCE = 1024

# torch has one random state for all threads.
_one_at_a_time = threading.Lock()


def by_length(lengths: NDArray[Any], rows: int, tokens: int) -> list[NDArray[np.int64]]:
    """Batches of up to `rows` reviews and, with padding, about `tokens` tokens."""
    order, batches = np.argsort(-lengths, kind="stable"), []
    while len(order):
        longest = max(1, lengths[order[0]])
        # The longest few differ widely: padded to one length, they would be half of the work.
        alike = np.count_nonzero(lengths[order[:rows]] >= ALIKE_SHARE * longest - FREE_PADDING)
        size = max(1, min(alike, int(tokens / longest)))
        batches.append(order[:size])
        order = order[size:]
    return batches


def make_batch(texts: Ragged, device: torch.device) -> Batch:
    lengths = texts.lengths
    words, found = np.unique(np.append(np.int64(NO_WORD), texts.values), return_inverse=True)
    places = np.zeros((len(lengths), lengths.max(initial=1)), np.int64)
    places[np.arange(places.shape[1]) < lengths[:, None]] = found[1:]
    return Batch(*(torch.from_numpy(part).to(device) for part in (words[1:], places, lengths)))


@torch.inference_mode()
def log_odds(network: Network, texts: Ragged) -> NDArray[np.float64]:
    scores = np.empty(len(texts.lengths))
    with progress(len(scores), "Reading") as bar:
        for rows in by_length(texts.lengths, SCORED_AT_ONCE, STRETCH):
            batch = make_batch(texts[rows], network.device)
            scores[rows] = network(batch).cpu().numpy()
            bar.update(len(rows))
    return scores


def restored(build: Callable[[], Network], saved: SavedModel) -> Network:
    with _one_at_a_time, torch.random.fork_rng():
        network = build().eval().requires_grad_(False)
    for name, weights in network.layers().items():
        weights.copy_(torch.tensor(saved.array(name, np.float32, *weights.shape)))
    return network.to(best_device())


class Examples(NamedTuple):
    texts: Ragged
    positive: NDArray[np.bool_]
    weights: NDArray[np.float64]

    def part(self, rows: NDArray[np.int64]) -> "Examples":
        return Examples(self.texts[rows], self.positive[rows], self.weights[rows])


@dataclass(frozen=True, kw_only=True)
class Trainer:
    epochs: int
    patience: int | None
    batch_size: int
    learning_rate: float
    vector_rate: float
    word_dropout: float
    tunes_vectors: bool
    seed: int

    def train(
        self,
        build: Callable[[], Network],
        examples: Examples,
        development: Examples | None,
    ) -> tuple[Network, list[float]]:
        """The best epoch's network, and each epoch's loss on `development`."""
        losses: list[float] = []
        waiting = max(
            self.patience or 0, FEWEST_IDLE_STEPS * self.batch_size / len(examples.positive)
        )
        with _one_at_a_time, torch.random.fork_rng(), torch.enable_grad():
            torch.manual_seed(self.seed)
            for network in self._epochs(build().to(best_device()), examples):
                if development is None:
                    best = network
                    continue
                losses.append(_calibrate(network, development))
                if losses[-1] <= min(losses):
                    best = network
                elif len(losses) - 1 - np.argmin(losses) >= waiting:
                    break
        return best, losses

    def _epochs(self, network: Network, examples: Examples) -> Iterator[Network]:
        """For each epoch, a network with the mean of its weights, which is the steadier."""
        table = network.embedding.weight.requires_grad_(self.tunes_vectors)
        optimisers = [
            torch.optim.Adam(network.layers().values(), self.learning_rate, fused=True),
            torch.optim.SparseAdam([table], self.vector_rate),
        ]
        random, lengths = np.random.default_rng(self.seed), examples.texts.lengths
        for epoch in range(self.epochs):
            blurred = lengths * (1 + LENGTH_BLUR * random.uniform(-1, 1, len(lengths)))
            batches = by_length(blurred, self.batch_size, MOST_BATCH_TOKENS)
            turns = np.array_split(
                random.permutation(len(batches)), min(SAMPLES_PER_EPOCH, len(batches))
            )
            mean = deepcopy(network).eval().requires_grad_(False)
            with progress(len(batches), f"Epoch {epoch + 1}") as bar:
                for count, turn in enumerate(turns, 1):
                    for number in turn:
                        self._step(network, optimisers, examples.part(batches[number]), random)
                        bar.update()
                    for old, new in zip(mean.parameters(), network.parameters(), strict=True):
                        old.lerp_(new.detach(), 1 / count)
            if not all(weights.sum().isfinite() for weights in mean.parameters()):
                raise PlauditError("Training diverged. Give a lower learning_rate.")
            yield mean

    def _step(
        self,
        network: Network,
        optimisers: list[torch.optim.Optimizer],
        examples: Examples,
        random: np.random.Generator,
    ) -> None:
        texts, device = examples.texts, network.device
        texts.values[random.random(len(texts.values)) < self.word_dropout] = NO_WORD
        targets, weights = (torch.from_numpy(part).float().to(device) for part in examples[1:])
        is_halved = best_precision(device) == torch.bfloat16

        def loss(batch: Batch) -> torch.Tensor:
            with torch.autocast(device.type, torch.bfloat16, enabled=is_halved):
                scores = network(batch)
            losses = functional.binary_cross_entropy_with_logits(scores, targets, reduction="none")
            return losses @ weights / self.batch_size

        network.learn(make_batch(texts, device), loss)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        network.constrain()


def _calibrate(network: Network, development: Examples) -> float:
    """Shrink the output as far as lowers the loss, and return that loss.

    A network grows too sure of itself some epochs before it stops improving, so its own loss
    would end training too soon.
    """
    errors = log_odds(network, development.texts) * np.where(development.positive, -1, 1)
    losses = np.average(np.logaddexp(0, SHRINKAGES[:, None] * errors), 1, development.weights)
    for weights in network.output.parameters():
        weights.mul_(SHRINKAGES[losses.argmin()])
    return float(losses.min())
