"""Whether training helped: a model beside the built-in one, on held-out reviews."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plaudit.evaluation.contenders import ready_made
from plaudit.evaluation.labelled import number_texts
from plaudit.evaluation.metrics import headline_figures, is_right
from plaudit.evaluation.significance import SIGNIFICANCE_LEVEL, mcnemar_test
from plaudit.models.base import Method
from plaudit.models.contract import logistic
from plaudit.models.corpus import Corpus
from plaudit.models.holdout import held_out_folds, held_rows, is_worth_refitting
from plaudit.models.training import Examples, fit

#: A slow method is trained once, without one part in this many.
SLOW_FOLDS = 10
BUILT_IN = "fast"


@dataclass(frozen=True)
class HeldOut:
    corpus: Corpus
    positive: NDArray[np.bool_]
    name: str
    p_positive: NDArray[np.float64]

    def __str__(self) -> str:
        positive, ours = self.positive, self.p_positive
        built_in = logistic(ready_made("fast").fit(self.corpus, positive)(self.corpus))
        width = max(len(self.name), len(BUILT_IN))
        lines = [
            f"On {len(positive):,} held-out reviews:",
            f"{'':{width}}  accuracy  macro F1  negatives found  positives found",
        ]
        for name, answers in ((self.name, ours), (BUILT_IN, built_in)):
            figures, right = headline_figures(positive, answers), is_right(positive, answers)
            found = (right[side].sum() / max(side.sum(), 1) for side in (~positive, positive))
            lines.append(
                f"{name:{width}}  {figures['accuracy']:8.1%}  {figures['macro_f1']:8.1%}  "
                + "  ".join(f"{share:15.1%}" for share in found)
            )
        return "\n".join([*lines, self._verdict(built_in)])

    def _verdict(self, built_in: NDArray[np.float64]) -> str:
        answers = self.p_positive, built_in
        ours, theirs = (is_right(self.positive, given) for given in answers)
        p_value = mcnemar_test(ours, theirs, number_texts(self.corpus))
        chance = "< 0.001" if p_value < 0.001 else f"= {p_value:.3f}"
        tested = f"on these reviews (McNemar's test, p {chance})."
        if p_value >= SIGNIFICANCE_LEVEL:
            return f"{self.name} and the built-in model, {BUILT_IN}, cannot be told apart {tested}"
        classes = (rows for rows in (self.positive, ~self.positive) if rows.any())
        gains = [ours[rows].mean() - theirs[rows].mean() for rows in classes]
        is_ahead = ours.sum() > theirs.sum()
        if is_ahead != (sum(gains) > 0):
            return "Each is better on one class. Choose by the mistakes that cost you more."
        if is_ahead:
            return f"{self.name} is better than the built-in model, {BUILT_IN}, {tested}"
        return f"The built-in model, {BUILT_IN}, is better {tested} Keep it, or train on more."


def train_and_check(method: Method, examples: Examples) -> tuple[Method, HeldOut | None, int]:
    """The model, how it did on held-out reviews, and how many reviews it learned from."""
    corpus, positive, _ = examples
    if method.trains_quickly:
        folds = held_out_folds(corpus.buffer, positive)
    else:
        folds = held_out_folds(corpus.buffer, positive, folds=SLOW_FOLDS)[:1]
    p_positive = np.empty(len(corpus))
    for fold in folds:
        model = fit(method, corpus[~fold], positive[~fold])
        p_positive[fold] = model.judge(corpus[fold].buffer).p_positive
    held_out = _held_out(method, examples, folds, p_positive)
    if not folds or (method.trains_quickly and is_worth_refitting(folds)):
        return fit(method, corpus, positive), held_out, len(corpus)
    return model, held_out, int((~folds[-1]).sum())


def check(model: Method, examples: Examples) -> HeldOut | None:
    """For a model that was fitted without these labels."""
    folds = held_out_folds(examples.corpus.buffer, examples.positive)
    p_positive = np.empty(len(examples.corpus))
    for fold in folds:
        p_positive[fold] = model.judge(examples.corpus[fold].buffer).p_positive
    return _held_out(model, examples, folds, p_positive)


def _held_out(
    method: Method, examples: Examples, folds: list[NDArray[np.bool_]], answers: NDArray[np.float64]
) -> HeldOut | None:
    if not folds:
        return None
    rows = held_rows(folds)
    corpus = Corpus(examples.corpus[rows].buffer)  # By itself, so that the rest is not tokenised.
    return HeldOut(corpus, examples.positive[rows], method.name, answers[rows])
