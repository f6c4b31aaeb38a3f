"""The CNN and the LSTM as a plain PyTorch loop would have them: float32, padded, dense Adam."""

import torch
from torch import nn
from torch.nn import functional

from benchmarks.peers import spaced

BATCH, DIMENSIONS, WIDTHS, MAPS, UNITS = 50, 100, (2, 3, 4), 300, 64


class CNN(nn.Module):
    def __init__(self, words):
        super().__init__()
        self.embedding = nn.Embedding(words, DIMENSIONS, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(DIMENSIONS, MAPS, w, padding=w - 1) for w in WIDTHS)
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(MAPS * len(WIDTHS), 1))

    def forward(self, ids):
        vectors = self.embedding(ids).mT
        return self.output(torch.cat([f(vectors).max(2).values for f in self.filters], 1).relu())


class LSTM(nn.Module):
    def __init__(self, words):
        super().__init__()
        self.embedding = nn.Embedding(words, DIMENSIONS, padding_idx=0)
        self.lstm = nn.LSTM(DIMENSIONS, UNITS, batch_first=True)
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(UNITS, 1))

    def forward(self, ids):
        states, _ = self.lstm(self.embedding(ids))
        present = (ids > 0)[..., None]
        return self.output((states * present).sum(1) / present.sum(1).clamp(min=1))


def _prepared(kind, reviews):
    """A network, and batches in the order given, each padded to its own longest text."""
    (texts, labels), numbers = reviews.labelled(), {}
    rows = [
        torch.tensor([numbers.setdefault(word, len(numbers) + 1) for word in text.split()] or [0])
        for text in spaced(texts)
    ]
    padded = (
        nn.utils.rnn.pad_sequence(rows[start : start + BATCH], batch_first=True)
        for start in range(0, len(rows), BATCH)
    )
    batches = list(zip(padded, torch.tensor(labels).float().split(BATCH), strict=True))
    return {"cnn": CNN, "lstm": LSTM}[kind](len(numbers) + 1), batches


def epoch(kind, reviews):
    network, batches = _prepared(kind, reviews)
    optimiser = torch.optim.Adam(network.parameters())

    def work():
        for ids, targets in batches:
            functional.binary_cross_entropy_with_logits(network(ids)[:, 0], targets).backward()
            optimiser.step()
            optimiser.zero_grad()

    return work


def scoring(kind, reviews):
    network, batches = _prepared(kind, reviews)
    network.eval()
    return torch.inference_mode()(lambda: [network(ids) for ids, _ in batches])
