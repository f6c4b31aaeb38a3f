"""Running a network over reviews of any length."""

import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification

from plaudit.models.encoder.network import Network
from plaudit.models.encoder.pretrained import open_pretrained
from plaudit.models.encoder.windows import BATCH_TOKENS, Windows, equal_widths
from plaudit.models.progress import progress

GPU_BATCH_TOKENS = 16_384
TEXTS_AT_A_TIME = 2048
CLASSIFIER_WINDOW = 512

# One call already uses every core, and a tokenizer must not be shared between threads.
_one_at_a_time = threading.Lock()

Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


class Scorer:
    """A text's outputs are the mean of its windows' outputs."""

    def __init__(
        self, forward: Forward, windows: Windows, device: torch.device, outputs: int
    ) -> None:
        self.forward, self.windows, self.device, self.outputs = forward, windows, device, outputs

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float64]:
        places: dict[str, int] = {}
        rows = [places.setdefault(text, len(places)) for text in texts]
        distinct = list(places)
        scores = np.empty((len(distinct), self.outputs))
        with _one_at_a_time, torch.inference_mode(), progress(len(distinct), "Reading") as bar:
            for start in range(0, len(distinct), TEXTS_AT_A_TIME):
                part = slice(start, start + TEXTS_AT_A_TIME)
                scores[part] = self._score(distinct[part], bar)
        return scores[rows]

    def _score(self, texts: list[str], bar: tqdm) -> NDArray[np.float64]:
        cuts = [self.windows.cut(tokens) for tokens in self.windows.tokens(texts)]
        windows = [window for cut in cuts for window in cut]
        counts = np.array([len(cut) for cut in cuts])
        firsts = np.cumsum(counts) - counts
        scores = np.empty((len(windows), self.outputs))
        budget = BATCH_TOKENS if self.device.type == "cpu" else GPU_BATCH_TOKENS
        for rows, width in equal_widths(windows, budget):
            batch = self.windows.stack([windows[row] for row in rows], width)
            scores[rows] = self.forward(*(part.to(self.device) for part in batch)).cpu().numpy()
            bar.update(int(np.isin(rows, firsts).sum()))
        return np.add.reduceat(scores, firsts) / counts[:, None]


def tuned_scorer(
    folder: Path, shape: Mapping[str, int], arrays: Mapping[str, NDArray[Any]]
) -> Scorer:
    """Gives the log-odds from the head of a `Network`."""
    encoder, tokenizer = open_pretrained(folder, AutoModel)
    network = Network(encoder, **shape)
    network.restore(arrays)
    network.merge()
    return Scorer(network, Windows(tokenizer), encoder.device, shape["outputs"])


def classifier_scorer(folder: Path) -> tuple[Scorer, list[str]]:
    """Gives the probability of each of a ready-made classifier's labels, which are listed."""
    model, tokenizer = open_pretrained(folder, AutoModelForSequenceClassification)

    def forward(ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return model(input_ids=ids, attention_mask=mask.long()).logits.float().softmax(1)

    labels = [str(label) for _, label in sorted(model.config.id2label.items())]
    windows = Windows(tokenizer, CLASSIFIER_WINDOW, tidying=False)
    return Scorer(forward, windows, model.device, len(labels)), labels
