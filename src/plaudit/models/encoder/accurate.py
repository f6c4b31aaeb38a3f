"""The built-in `accurate` model: `fast`, and a tuned encoder wherever `fast` is unsure."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plaudit.models.contract import ReadyModel, Verdicts, logistic, logit
from plaudit.models.corpus import Corpus
from plaudit.models.encoder.download import encoder_folder
from plaudit.models.encoder.people import anonymous
from plaudit.models.encoder.tuned import TunedEncoder, network_arrays
from plaudit.models.fast import FastModel, built_in_fast
from plaudit.models.storage import read_model
from plaudit.text.buffer import TextBuffer

ADAPTER_PATH = Path(__file__).with_name("adapter.safetensors")
#: Apart from the adapter, because it is fitted again whenever `fast` changes.
CASCADE_PATH = Path(__file__).with_name("cascade.json")

TYPICAL_BYTES = 150
# Beyond these lengths there were too few reviews to fit on.
FITTED_BYTES = (10, 1500)
# Short texts are cheap to ask about, and fool n-grams most often, so `fast` must be surer of them.
SURE_SLOPE = 0.5

Floats = NDArray[np.float64]


def log_length(texts: TextBuffer) -> Floats:
    """In bytes, since those carry about as much in each of the three languages."""
    return np.log((texts.ends - texts.starts).clip(*FITTED_BYTES) / TYPICAL_BYTES)


def log_odds_of(verdicts: Verdicts) -> Floats:
    return logit(verdicts.p_positive, 1e-9)


def polarity_terms(fast: Floats, encoder: Floats) -> Floats:
    """There is no constant term, so the two classes start equally likely."""
    return np.column_stack([encoder[:, 0], fast])


def neutrality_terms(log_odds: Floats, encoder: Floats) -> Floats:
    return np.column_stack([encoder[:, 1], np.abs(log_odds), np.ones(len(log_odds))])


@dataclass(frozen=True)
class Cascade:
    """When the encoder is asked, and how its answer is joined to that of `fast`."""

    #: The log-odds from which `fast` is sure of a review of typical length.
    sure: float
    polarity: list[float]
    neutrality: list[float]

    def asks(self, fast: Verdicts, length: Floats) -> NDArray[np.bool_]:
        return fast.neutral | (np.abs(log_odds_of(fast)) < self.sure - SURE_SLOPE * length)

    def join(self, fast: Floats, encoder: Floats) -> Verdicts:
        log_odds = polarity_terms(fast, encoder) @ self.polarity
        neutral = neutrality_terms(log_odds, encoder) @ self.neutrality > 0
        return Verdicts(logistic(log_odds), neutral)


@dataclass(eq=False, repr=False)
class AccurateModel(ReadyModel):
    scores_any_language = False

    fast: FastModel
    encoder: TunedEncoder
    cascade: Cascade

    def judge(self, texts: TextBuffer) -> Verdicts:
        read = anonymous(texts, self.fast)
        texts = Corpus(read).buffer
        first = self.fast.judge(texts)
        asked = np.flatnonzero(self.cascade.asks(first, log_length(texts)))
        encoder = self.encoder.log_odds([read[row] for row in asked.tolist()])
        second = self.cascade.join(log_odds_of(first)[asked], encoder)
        first.p_positive[asked], first.neutral[asked] = second
        return first


def built_in_encoder(folder: Path) -> TunedEncoder:
    saved = read_model(ADAPTER_PATH)
    return TunedEncoder(folder, saved.settings["shape"], network_arrays(saved))


@lru_cache(maxsize=1)
def _built_in(folder: Path) -> AccurateModel:
    cascade = Cascade(**json.loads(CASCADE_PATH.read_bytes()))
    return AccurateModel(built_in_fast(), built_in_encoder(folder), cascade)


def built_in_accurate(encoder: str | None = None) -> AccurateModel:
    """Downloads the encoder now if need be, so that no run fails halfway for want of it."""
    return _built_in(encoder_folder(encoder))
