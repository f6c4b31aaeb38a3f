"""Speed of the CNN, the LSTM and word2vec, beside plain PyTorch and plain gensim.

python -m benchmarks.neural [networks] [word2vec]
"""

import sys

import gensim
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from benchmarks.measuring import show, timed
from benchmarks.training import labelled
from plaudit.models import CNN, LSTM
from plaudit.models.corpus import Corpus
from plaudit.models.neural.word2vec import Word2Vec
from plaudit.models.tokenising import token_hashes

# Rows of each: sentences, short reviews of very mixed length, and long ones.
SETS = {"en/mr": 3000, "zh/shopping": 800, "en/imdb": 250}
BATCH, DIMENSIONS, RUNS = 50, 100, 2


class PlainCNN(nn.Module):
    def __init__(self, words, widths):
        super().__init__()
        self.embedding = nn.Embedding(words, DIMENSIONS, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(DIMENSIONS, 300, w, padding=w - 1) for w in widths)
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(300 * len(widths), 1))

    def forward(self, ids):
        vectors = self.embedding(ids).mT
        return self.output(torch.cat([f(vectors).max(2).values for f in self.filters], 1).relu())


class PlainLSTM(nn.Module):
    def __init__(self, words):
        super().__init__()
        self.embedding = nn.Embedding(words, DIMENSIONS, padding_idx=0)
        self.lstm = nn.LSTM(DIMENSIONS, LSTM().units, batch_first=True)
        self.output = nn.Sequential(nn.Dropout(0.5), nn.Linear(LSTM().units, 1))

    def forward(self, ids):
        states, _ = self.lstm(self.embedding(ids))
        present = (ids > 0)[..., None]
        return self.output((states * present).sum(1) / present.sum(1).clamp(min=1))


def token_numbers(texts):
    """Each text's tokens, numbered from 1. The peers' tokenising is not timed."""
    hashes = Corpus(texts).derive(token_hashes, "characters")
    distinct, numbers = np.unique(hashes.values, return_inverse=True)
    return np.split(numbers + 1, hashes.offsets[1:-1]), len(distinct) + 1


def padded(numbers):
    """Batches in the order given, each padded to its own longest text."""
    for start in range(0, len(numbers), BATCH):
        rows = [torch.from_numpy(row) for row in numbers[start : start + BATCH]]
        yield slice(start, start + BATCH), nn.utils.rnn.pad_sequence(rows, batch_first=True)


def plain_epoch(network, numbers, labels):
    optimiser = torch.optim.Adam(network.train().parameters())
    for rows, ids in padded(numbers):
        targets = torch.tensor(labels[rows]).float()
        functional.binary_cross_entropy_with_logits(network(ids)[:, 0], targets).backward()
        optimiser.step()
        optimiser.zero_grad()


@torch.inference_mode()
def plain_scores(network, numbers):
    return [network.eval()(ids) for _, ids in padded(numbers)]


def networks():
    rows = []
    one_epoch = {"vectors": "random", "epochs": 1, "patience": None}
    for name, count in SETS.items():
        texts, labels = (column[:count] for column in labelled(name))
        numbers, words = token_numbers(texts)
        pairs = {
            "CNN 2-3-4": (CNN(**one_epoch), PlainCNN(words, (2, 3, 4))),
            "CNN 8": (CNN(widths=8, **one_epoch), PlainCNN(words, (8,))),
            "LSTM": (LSTM(**one_epoch), PlainLSTM(words)),
        }
        for kind, (ours, plain) in pairs.items():
            _, fitting = timed(ours.fit, texts, labels, runs=RUNS + 1)
            _, plain_fitting = timed(plain_epoch, plain, numbers, labels, runs=RUNS)
            _, scoring = timed(ours.predict_proba, texts, runs=RUNS)
            _, plain_scoring = timed(plain_scores, plain, numbers, runs=RUNS)
            figures = beside("epoch", fitting, plain_fitting)
            figures |= beside("scoring", scoring, plain_scoring)
            rows.append({"set": name, "network": kind, **figures})
    show(rows, decimals=2)


def word2vec():
    texts = labelled("en/imdb")[0][:1500]
    sentences = [list(map(str, row)) for row in token_numbers(texts)[0]]
    settings = {"sg": 1, "min_count": 2, "epochs": 3, "workers": 1}
    _, ours = timed(lambda: Word2Vec(epochs=3).learn(Corpus(texts)), runs=RUNS)
    _, plain = timed(gensim.models.Word2Vec, sentences, **settings, runs=RUNS)
    show([beside("word2vec", ours, plain)], decimals=2)


def beside(job, ours, plain):
    return {f"{job}, s": ours, f"plain {job}, s": plain, f"{job} ratio": plain / ours}


if __name__ == "__main__":
    parts = {"networks": networks, "word2vec": word2vec}
    for part in sys.argv[1:] or parts:
        parts[part]()
