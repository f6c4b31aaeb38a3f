"""The kernel against the same arithmetic in plain Python."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.models import fast_kernel as kernel
from plaudit.models.fast import built_in_fast
from plaudit.text.buffer import TextBuffer

PIECES = [
    *"不好太差噪音大小良くない,.?",
    "not ",
    "good ",
    "but ",
    "bad ",
    "wait ",
    "long ",
    "zqxj ",
]


def weights_and_role(features, entries):
    weights, role = np.zeros(4), 0
    for feature in features:
        entry = int(entries[feature >> kernel.CHECK_BITS])
        if entry >> kernel.CHECK_SHIFT == feature & kernel.CHECK_MASK:
            for field in range(4):
                weight = (entry + kernel.HALF) % (2 * kernel.HALF) - kernel.HALF
                weights[field] += weight
                entry = (entry - weight) >> kernel.WEIGHT_BITS
            role += entry
    is_character = features[-1] == 0
    return weights, role % kernel.ROLES or int(is_character)


def running_values(roles, steps):
    """Plainness, emphasis and worth as each token is reached."""
    values = np.array([1, steps[kernel.EDGE_ROLE]["push_emphasis"], 1])
    for role in roles:
        yield values
        step = np.array(steps[role].tolist())
        values = values * step[::2] + step[1::2]


def plain_scores(features, model):
    weights, roles = zip(*(weights_and_role(row, model.entries) for row in features), strict=True)
    ahead = np.array([*running_values(roles, model.steps[::2])])
    behind = np.array([*running_values(roles[::-1], model.steps[1::2])])[::-1]
    emphasis = np.maximum(ahead[:, 1] + behind[:, 1], kernel.LEAST_EMPHASIS)
    negation, worth = 1 - ahead[:, 0] * behind[:, 0], ahead[:, 2] - 1
    sentiment, when_negated, amount, opinion = np.transpose(weights)
    each = (1 - 2 * negation) * (sentiment + worth * amount) + negation * when_negated
    return np.array([each, opinion]) @ emphasis * (emphasis.sum() + 1) ** kernel.LENGTH_POWER


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=90).map("".join))
def test_the_kernel_does_what_plain_python_does(text):
    model, scores = built_in_fast(), np.empty((1, 3))
    arguments = model._arguments(TextBuffer.from_series(pl.Series([text])), slice(None), scores)
    kernel.score_texts(*arguments)
    features = arguments[-4][: int(scores[0, 2])].tolist()
    assert scores[0, :2] == pytest.approx(plain_scores(features, model), abs=0.01)
