"""NBSVM that starts from the built-in model, so that a hundred labels already help."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from plaudit.models.base import Arrays
from plaudit.models.contract import Verdicts
from plaudit.models.corpus import Corpus
from plaudit.models.fast import FastModel, built_in_fast
from plaudit.models.holdout import held_out_folds, held_rows
from plaudit.models.linear.blending import fit_blend
from plaudit.models.linear.learning import Learner
from plaudit.models.linear.nbsvm import NBSVM
from plaudit.models.storage import SavedModel
from plaudit.text.buffer import TextBuffer

#: The share of the built-in log-odds that learning starts from.
HEAD_START = 0.6
# What is believed of the blend (built-in, learned, bias) before any label is seen, and how firmly.
USUAL_BLEND, FIRMNESS = np.array([0.9, 0.5, 0.0]), np.array([4.0, 4.0, 4.0])
NEUTRAL_LOG_ODDS = 1.0


def _log_odds_of(corpus: Corpus, model: FastModel) -> NDArray[np.float64]:
    return model.log_odds(corpus.buffer)


class Adapted(NBSVM):
    """Learns what the built-in model gets wrong, and blends the two as held-out reviews bear out.

    In a language that the built-in model does not know, its share of the blend falls away.
    """

    name: ClassVar[str] = "adapted"

    def _fit(self, corpus: Corpus, positive: NDArray[np.bool_]) -> None:
        self.built_in_ = built_in_fast()
        built_in = corpus.derive(_log_odds_of, self.built_in_)
        folds = held_out_folds(corpus.buffer, positive, self.random_state)
        held = held_rows(folds)
        trust = fit_blend([built_in[held]], positive[held], [1], [1]).item()
        weights, learned = Learner(corpus, positive).learn_and_check(
            folds, self._recipe(), HEAD_START * trust * built_in
        )
        columns = [built_in[held], learned[held], np.ones(len(held))]
        usual = USUAL_BLEND * (trust, 1, 1)
        self.built_in_share_, *blend = fit_blend(columns, positive[held], usual, FIRMNESS)
        self.weights_ = weights.rescaled(*blend)

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        built_in = corpus.derive(_log_odds_of, self.built_in_)
        return self.built_in_share_ * built_in + super()._log_odds(corpus)

    def judge(self, texts: TextBuffer) -> Verdicts:
        """Neutral where the built-in model finds a review so, and the labels did not settle it."""
        p_positive = super().judge(texts).p_positive
        neutral = np.abs(p_positive - 0.5) < expit(NEUTRAL_LOG_ODDS) - 0.5
        unsure = texts.spans(texts.starts[neutral], texts.ends[neutral])
        neutral[neutral] = self.built_in_.judge(unsure).neutral
        return Verdicts(p_positive, neutral)

    def _arrays(self) -> Arrays:
        return super()._arrays() | {"built_in_share": np.array([self.built_in_share_])}

    def _restore(self, saved: SavedModel) -> None:
        super()._restore(saved)
        self.built_in_ = built_in_fast()
        self.built_in_share_ = saved.array("built_in_share", np.float64, 1).item()
