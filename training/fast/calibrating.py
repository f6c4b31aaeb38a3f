"""Fitting the probabilities and the neutral rule on sets that the weights have not seen."""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from plaudit.models.fast import Calibration, Evidence


def _rows(evidence: Evidence, mask: pl.Series) -> Evidence:
    return Evidence(*(column[mask.to_numpy()] for column in evidence))


def calibrate(examples: pl.DataFrame, evidence: Evidence) -> Calibration:
    is_polar = examples["target"] != 0.5
    polar, polar_evidence = examples.filter(is_polar), _rows(evidence, is_polar)
    # Each class counts the same within each set: `p_positive` starts from even odds.
    weights = polar.select(1 / pl.len().over("set", "kind", "target")).to_series().to_numpy()
    signs = 2 * polar["target"].to_numpy() - 1
    unit = np.abs(polar_evidence.sentiment).mean()

    def curve(guess: np.ndarray) -> Calibration:
        return Calibration(np.exp(guess[0]) / unit, guess[1], np.exp(guess[2]), 0, 0)

    def loss(guess: np.ndarray) -> float:
        return weights @ np.logaddexp(0, -signs * curve(guess).log_odds(polar_evidence))

    calibration = curve(minimize(loss, [1, 0, 1], method="Nelder-Mead").x)

    # Only sentences are labelled for having no opinion.
    is_sentence = examples["kind"] == "sentence"
    sentences = _rows(evidence, is_sentence)
    no_opinion = examples.filter(is_sentence)["has_opinion"].to_numpy() == 0
    signals = np.column_stack([sentences.opinion, np.abs(calibration.log_odds(sentences))])
    opinion, strength = LogisticRegression(C=1e6).fit(signals, no_opinion).coef_[0]
    combined = signals @ [opinion / strength, 1]
    cuts = np.quantile(combined, np.linspace(0.02, 0.4, 77))
    # The best cut leaves most sentences right, as one of positive, negative and neutral.
    targets = examples.filter(is_sentence)["target"].to_numpy()
    sides = sentences.sentiment > 0
    best = max(cuts, key=lambda cut: (np.where(combined < cut, 0.5, sides) == targets).sum())
    return calibration._replace(opinion_scale=opinion / strength, least_opinion=best)
