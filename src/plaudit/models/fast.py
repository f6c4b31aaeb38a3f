"""The built-in `fast` model: n-gram weights under negation and emphasis, then calibration."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.contract import TOKEN_WEIGHTS, ReadyModel, Verdicts, logistic
from plaudit.models.fast_kernel import ROLES, SLOTS, STEP, context_space, score_texts
from plaudit.models.fast_shares import share_out
from plaudit.models.storage import SavedModel, read_model, write_model
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import character_table
from plaudit.text.ngrams import feature_space
from plaudit.text.threads import map_shares
from plaudit.text.tokens import token_space

BUILT_IN_PATH = Path(__file__).with_name("fast.safetensors")
#: Odds nearer to even than 60:40 are an even mix.
EVEN_MIX_LOG_ODDS = np.log(60 / 40)


class Evidence(NamedTuple):
    """The kernel's sums for each text, before calibration."""

    sentiment: NDArray[np.float64]
    opinion: NDArray[np.float64]
    tokens: NDArray[np.float64]


class Calibration(NamedTuple):
    """From evidence to answers. Fitted on sets that the weights had not seen."""

    scale: float
    length_power: float
    #: Log-odds beyond about this grow slowly: even the plainest review may have the wrong stars.
    knee: float
    #: A text holds no opinion where `opinion * opinion_scale + abs(log_odds) < least_opinion`.
    opinion_scale: float
    least_opinion: float

    def log_odds(self, evidence: Evidence) -> NDArray[np.float64]:
        linear = self.scale * evidence.sentiment * (evidence.tokens + 1) ** self.length_power
        return self.knee * np.arcsinh(linear / self.knee)

    def verdicts(self, evidence: Evidence) -> Verdicts:
        log_odds = self.log_odds(evidence)
        strength = np.abs(log_odds)
        no_opinion = evidence.opinion * self.opinion_scale + strength < self.least_opinion
        return Verdicts(logistic(log_odds), no_opinion | (strength < EVEN_MIX_LOG_ODDS))


@dataclass(frozen=True, eq=False)
class FastModel(ReadyModel):
    entries: NDArray[np.uint64] = field(repr=False)
    steps: NDArray[Any] = field(repr=False)
    calibration: Calibration = field(repr=False)

    scores_any_language = False

    def evidence(self, texts: TextBuffer) -> Evidence:
        scores = np.empty((len(texts), 3))
        map_shares(lambda rows: score_texts(*self._arguments(texts, rows, scores[rows])), texts)
        return Evidence(*scores.T)

    def log_odds(self, texts: TextBuffer) -> NDArray[np.float64]:
        return self.calibration.log_odds(self.evidence(texts))

    def judge(self, texts: TextBuffer) -> Verdicts:
        return self.calibration.verdicts(self.evidence(texts))

    def token_weights(self, texts: TextBuffer) -> pl.DataFrame:
        """Each token's part of its text's log-odds."""
        evidence = self.evidence(texts)
        rows = np.repeat(np.arange(len(texts)), evidence.tokens.astype(int))
        spans, shares = np.empty((len(rows), 2), np.int64), np.zeros(len(rows))
        share_out(*self._arguments(texts, slice(None), spans, shares))
        sums = np.bincount(rows, shares, len(texts))
        scales = self.calibration.log_odds(evidence) / np.where(sums, sums, 1)
        return pl.DataFrame([rows, *spans.T, shares * scales[rows]], TOKEN_WEIGHTS)

    def _arguments(self, texts: TextBuffer, rows: slice, *outputs: Any) -> tuple[Any, ...]:
        """What the kernels take: some texts, the tables, room to work in, and their outputs."""
        starts, ends = texts.starts[rows], texts.ends[rows]
        tokens = token_space(starts, ends)
        room = tokens, feature_space(tokens), *context_space(tokens)
        tables = character_table(), self.entries, self.steps
        return texts.data, starts, ends, *tables, *room, *outputs

    def to_saved(self) -> SavedModel:
        steps, calibration = self.steps.view(np.float32), np.array(self.calibration)
        arrays = {"entries": self.entries, "steps": steps, "calibration": calibration}
        return SavedModel("fast", {}, cast(dict[str, NDArray[Any]], arrays))

    def save(self, path: str | Path) -> None:
        write_model(self.to_saved(), path)

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        numbers = saved.array("calibration", np.float64, len(Calibration._fields))
        calibration = Calibration(*numbers.tolist())
        if calibration.knee <= 0:
            raise ValueError("its calibration is impossible")
        return cls(
            saved.array("entries", np.uint64, SLOTS),
            saved.array("steps", np.float32, 2 * ROLES * STEP.itemsize // 4).view(STEP),
            calibration,
        )


@cache
def built_in_fast() -> FastModel:
    return FastModel.from_saved(read_model(BUILT_IN_PATH))
