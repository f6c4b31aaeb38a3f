"""NBSVM that starts from the built-in model, so that a hundred labels already help."""

from typing import ClassVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.models.base import Arrays
from plaudit.models.contract import Verdicts, logistic
from plaudit.models.corpus import Corpus
from plaudit.models.fast import EVEN_MIX_LOG_ODDS, FastModel, built_in_fast
from plaudit.models.holdout import held_out_folds, held_rows
from plaudit.models.linear.blending import fit_blend
from plaudit.models.linear.learning import Learner
from plaudit.models.linear.nbsvm import NBSVM
from plaudit.models.storage import SavedModel
from plaudit.text.buffer import TextBuffer

#: The share of the built-in log-odds that learning starts from.
HEAD_START = 0.8
# The usual blend where the built-in model is sound, and how firmly it and a bias of 0 are held.
BUILT_IN_SHARE, LEARNED_SHARE = 0.9, 0.45
FIRMNESS = (10, 10, 10)
#: Learned log-odds below this do not overrule the built-in model's finding no opinion.
FAINT_LOG_ODDS = 1.8
#: Begins the names of the built-in model's arrays in a saved one.
BUILT_IN = "built_in."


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
        usual = BUILT_IN_SHARE * trust, max(LEARNED_SHARE, 1 - abs(trust)), 0
        self.built_in_share_, *blend = fit_blend(columns, positive[held], usual, FIRMNESS)
        self.weights_ = weights.rescaled(*blend)

    def _log_odds(self, corpus: Corpus) -> NDArray[np.float64]:
        built_in = corpus.derive(_log_odds_of, self.built_in_)
        return self.built_in_share_ * built_in + super()._log_odds(corpus)

    def judge(self, texts: TextBuffer) -> Verdicts:
        """Neutral for an even mix, or where neither model finds much of an opinion."""
        self._check_fitted()
        evidence, calibration = self.built_in_.evidence(texts), self.built_in_.calibration
        learned = self.weights_.log_odds(texts)
        log_odds = self.built_in_share_ * calibration.log_odds(evidence) + learned
        # The less the built-in model is heeded, the less its finding no opinion counts.
        is_faint = np.abs(learned) < FAINT_LOG_ODDS * min(self.built_in_share_, 1)
        no_opinion = calibration.verdicts(evidence).neutral & is_faint
        return Verdicts(logistic(log_odds), no_opinion | (np.abs(log_odds) < EVEN_MIX_LOG_ODDS))

    def _span_weights(self, texts: TextBuffer) -> pl.DataFrame:
        built_in = self.built_in_.token_weights(texts)
        built_in = built_in.with_columns(pl.col("weight") * self.built_in_share_)
        return pl.concat([built_in, super()._span_weights(texts)], how="vertical_relaxed")

    def _arrays(self) -> Arrays:
        # Carried along, because a later release will have other built-in weights.
        built_in = {
            BUILT_IN + name: array for name, array in self.built_in_.to_saved().arrays.items()
        }
        return super()._arrays() | built_in | {"share": np.array([self.built_in_share_])}

    def _restore(self, saved: SavedModel) -> None:
        super()._restore(saved)
        names = (name for name in saved.arrays if name.startswith(BUILT_IN))
        arrays = {name.removeprefix(BUILT_IN): saved.arrays[name] for name in names}
        self.built_in_ = FastModel.from_saved(SavedModel("fast", {}, arrays))
        self.built_in_share_ = saved.array("share", np.float64, 1).item()
