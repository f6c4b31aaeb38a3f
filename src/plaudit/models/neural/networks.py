"""The CNN and the LSTM. Each gives a review the same log-odds however its batch is padded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

# A longer review is read a stretch at a time, with the same result and in less memory.
STRETCH = 8192
# Dropout on the numbers of each vector, besides that before the output.
VECTOR_DROPOUT = 0.25
# An LSTM's gradient is now and then twenty times its usual length, which undoes epochs of work.
LONGEST_GRADIENT = 1.0
# The CPU's bfloat16 kernels are compiled for each shape, so training keeps shapes few.
WORD_COUNT_STEP = 64


class Batch(NamedTuple):
    #: The rows of the table of vectors that the reviews use, each once.
    words: Tensor
    #: One row a review, of places in `words` counted from 1. Padding and unknown words are 0.
    places: Tensor
    lengths: Tensor
    #: For the LSTM, what to add to the vector of each token of each review.
    shifts: Tensor | None = None


class Network(nn.Module):
    """Vectors in, then a subclass's `features`, dropout and a logistic output."""

    def __init__(self, vectors: NDArray[np.float32], features: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(vectors), sparse=True)
        self.dropout = dropout
        self.output = nn.Linear(features, 1)

    @property
    def device(self) -> torch.device:
        return self.output.bias.device

    def layers(self) -> dict[str, nn.Parameter]:
        """All the weights but the vectors."""
        return {n: p for n, p in self.named_parameters() if p is not self.embedding.weight}

    def features(self, vectors: Tensor, batch: Batch) -> Tensor:
        raise NotImplementedError

    def learn(self, batch: Batch, loss: Callable[[Batch], Tensor]) -> None:
        """Leave the batch's gradients on the weights."""
        loss(batch).backward()

    def constrain(self) -> None:
        """Called after each step."""

    def forward(self, batch: Batch) -> Tensor:
        padding = 0, 0, 1, -(len(batch.words) + 1) % WORD_COUNT_STEP * self.training
        vectors = self._thinned(self.embedding(batch.words), VECTOR_DROPOUT)
        features = self.features(functional.pad(vectors, padding), batch)
        weighed = self._thinned(features, self.dropout) * self.output.weight
        return weighed.sum(1) + self.output.bias  # By hand, so that autocast leaves it in float32.

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        """Dropout. torch's own takes a tenth of a whole step on the CPU."""
        if not self.training:
            return values
        return values * ((torch.rand_like(values) >= share) / (1 - share))


class Convolutional(Network):
    """Kim's network (2014), worked out in a cheaper order.

    A filter's response to a window is a sum of one share for each word, so each distinct word of
    a batch is multiplied only once, however often it occurs. Only the window that wins the maximum
    has a gradient, so the others are summed without keeping one.
    """

    def __init__(
        self,
        vectors: NDArray[np.float32],
        widths: Sequence[int],
        maps: int,
        dropout: float,
        max_norm: float,
    ) -> None:
        super().__init__(vectors, maps * len(widths), dropout)
        self.max_norm, dimensions = max_norm, vectors.shape[1]
        self.filters = nn.ParameterList(
            (2 * torch.rand(dimensions, width, maps) - 1) / (dimensions * width) ** 0.5
            for width in widths
        )
        self.biases = nn.Parameter(torch.zeros(maps * len(widths)))

    def features(self, vectors: Tensor, batch: Batch) -> Tensor:
        peaks = [_peaks(vectors, batch.places, filters) for filters in self.filters]
        return functional.relu(torch.cat(peaks, 1) + self.biases)

    @torch.no_grad()
    def constrain(self) -> None:
        self.output.weight.renorm_(2, 0, self.max_norm)


def _peaks(vectors: Tensor, places: Tensor, filters: Tensor) -> Tensor:
    """Each filter's greatest response in each review."""
    reviews, (_, width, maps) = len(places), filters.shape
    shares = (vectors @ filters.flatten(1)).view(-1, maps)
    # Every review gets one empty window, so that more padding changes nothing.
    windows = functional.pad(places, (width, width - 1)).unfold(1, width, 1)
    peaks = []
    for stretch in windows.split(STRETCH, 1):
        rows = stretch * width + torch.arange(width, device=places.device)
        sums = functional.embedding_bag(rows.flatten(0, 1), shares.detach(), mode="sum")
        if not shares.requires_grad:
            peaks.append(sums.view(reviews, -1, maps).amax(1))
            continue
        # Pooling in this layout finds the winners ten times as fast as `argmax` does.
        sums = sums.view(reviews, 1, -1, maps).permute(0, 3, 1, 2)
        _, winners = functional.adaptive_max_pool2d(sums, 1, return_indices=True)
        chosen = rows.mT.gather(2, winners.reshape(reviews, 1, maps).expand(-1, width, -1))
        peaks.append(shares.gather(0, chosen.flatten(0, 1)).view_as(chosen).float().sum(1))
    return torch.stack(peaks).amax(0) if len(peaks) > 1 else peaks[0]


class Recurrent(Network):
    """An LSTM, and the mean of its states."""

    def __init__(
        self, vectors: NDArray[np.float32], units: int, dropout: float, adversarial: float
    ) -> None:
        super().__init__(vectors, units, dropout)
        self.adversarial = adversarial
        self.lstm = nn.LSTM(vectors.shape[1], units)

    def features(self, vectors: Tensor, batch: Batch) -> Tensor:
        places = batch.places.T
        present = torch.arange(len(places), device=self.device)[:, None] < batch.lengths
        total, state = vectors.new_zeros(()), None
        for start in range(0, len(places), STRETCH):
            stretch = slice(start, start + STRETCH)
            inputs = functional.embedding(places[stretch], vectors)
            if batch.shifts is not None:
                inputs = inputs + batch.shifts[stretch]
            states, state = self.lstm(inputs, state)
            total = total + (states * present[stretch, :, None]).sum(0).float()
        return total / batch.lengths.clamp(min=1)[:, None]

    def learn(self, batch: Batch, loss: Callable[[Batch], Tensor]) -> None:
        """Adversarial training (Miyato, Dai and Goodfellow 2017) learns from each review again,
        with its vectors moved a set distance in the direction that hurts most.
        """
        if self.adversarial:
            shape = *batch.places.T.shape, self.lstm.input_size
            shifts = torch.zeros(shape, device=self.device, requires_grad=True)
            loss(batch._replace(shifts=shifts)).backward()
            assert shifts.grad is not None
            worst = functional.normalize(shifts.grad, dim=(0, 2))  # type: ignore[arg-type]
            batch = batch._replace(shifts=self.adversarial * worst)
        super().learn(batch, loss)
        nn.utils.clip_grad_norm_(self.layers().values(), LONGEST_GRADIENT, foreach=True)
