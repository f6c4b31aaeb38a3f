"""From the pool to a calibrated model."""

from dataclasses import replace

import numpy as np
import polars as pl

from plaudit.models.fast import Calibration, FastModel
from plaudit.text.buffer import TextBuffer
from training.fast.calibrating import calibrate
from training.fast.examples import examples
from training.fast.fitting import fit_weights
from training.fast.roles import role_table
from training.fast.vocabulary import choose_keys

HELD_OUT = ("en/android_apps", "en/cebab", "en/hotels", "zh/hotpot", "zh/nlpcc2014", "ja/amazon")
# Weights are rounded to 8 bits, which costs no accuracy and keeps the table in the cache.
STEPS_PER_UNIT = 14


def _fit(rows: pl.DataFrame, calibration: Calibration) -> FastModel:
    texts = TextBuffer.from_series(rows["text"])
    keys, roles = choose_keys(rows, texts), role_table()
    steps = np.round(fit_weights(rows, texts, keys, roles) * STEPS_PER_UNIT)
    return FastModel(keys, roles, steps.clip(-127, 127).astype(np.int8), calibration)


def held_out_model() -> FastModel:
    """A model that has not learned from the `HELD_OUT` sets, calibrated on them."""
    rows, is_held_out = examples(), pl.col("set").is_in(HELD_OUT)
    model = _fit(rows.filter(~is_held_out), Calibration(1, 0, 1, 0, 0))
    unseen = rows.filter(is_held_out)
    evidence = model.evidence(TextBuffer.from_series(unseen["text"]))
    return replace(model, calibration=calibrate(unseen, evidence))


def whole_model(calibration: Calibration) -> FastModel:
    return _fit(examples(), calibration)
