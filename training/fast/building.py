"""From the pool to a calibrated model."""

from dataclasses import replace

import numpy as np
import polars as pl

from plaudit.models.fast import Calibration, FastModel
from plaudit.models.fast_kernel import CHECK_SHIFT, HEAVIEST, WEIGHT_BITS
from plaudit.text.buffer import TextBuffer
from training.fast.calibrating import calibrate
from training.fast.examples import HELD_OUT_SENTENCES, examples
from training.fast.fitting import fit_weights
from training.fast.roles import step_table
from training.fast.vocabulary import blank_entries

HELD_OUT = ("en/android_apps", "en/cebab", "en/hotels", "zh/hotpot", "zh/nlpcc2014", "ja/amazon")
# Rounding the weights this coarsely costs no accuracy, and the file compresses to a third.
WEIGHT_UNITS = 14


def _fit(rows: pl.DataFrame, calibration: Calibration) -> FastModel:
    texts = TextBuffer.from_series(rows["text"])
    entries, steps = blank_entries(rows, texts), step_table()
    weights = np.round(fit_weights(rows, texts, entries, steps) * WEIGHT_UNITS)
    weights = weights.clip(-HEAVIEST, HEAVIEST).astype(np.int64)
    # A negative weight borrows from the fields above it, but must not from the check.
    below_check = (1 << CHECK_SHIFT) - 1
    packed = entries + (weights @ (1 << WEIGHT_BITS * np.arange(4))).astype(np.uint64)
    return FastModel(entries - (entries & below_check) + (packed & below_check), steps, calibration)


def held_out_model() -> FastModel:
    """A model that has not learned from the `HELD_OUT` sets, calibrated on them."""
    rows, is_held_out = examples(), pl.col("set").is_in([*HELD_OUT, HELD_OUT_SENTENCES])
    model = _fit(rows.filter(~is_held_out), Calibration(1, 0, 1, 0, 0))
    unseen = rows.filter(is_held_out, pl.col("kind").is_in(["review", "sentence"]))
    evidence = model.evidence(TextBuffer.from_series(unseen["text"]))
    return replace(model, calibration=calibrate(unseen, evidence))


def whole_model(calibration: Calibration) -> FastModel:
    return _fit(examples(), calibration)
