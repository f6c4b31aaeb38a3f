"""The sentiment towards each mention, from a model's verdicts on the text around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.models.contract import Model
from plaudit.topics.scopes import Scopes
from plaudit.topics.tagging import Parsed

MOST_LOG_ODDS = 6.0


class Judgements(NamedTuple):
    sides: NDArray[np.int8]  # -1, 0 or 1.
    confidence: NDArray[np.float64]


def scope_verdicts(
    parsed: Parsed, scopes: Scopes, model: Model
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Log-odds and neutrality, with a row for each scope and a last one for the whole review."""
    words = parsed.words
    texts = words.text_of(scopes.core[0])
    runs = [*scopes, (words.offsets[texts], words.offsets[texts + 1])]
    firsts, ends = np.array(runs).swapaxes(0, 1)
    # Many scopes repeat the narrower one, or the same one of the mention before.
    numbers = np.arange(firsts.size).reshape(firsts.shape)
    for row in range(len(runs)):
        is_new = np.append(True, (np.diff(firsts[row]) != 0) | (np.diff(ends[row]) != 0))[
            : len(texts)
        ]
        numbers[row] = np.maximum.accumulate(np.where(is_new, numbers[row], 0))
        if row:
            is_same = (firsts[row] == firsts[row - 1]) & (ends[row] == ends[row - 1])
            numbers[row] = np.where(is_same, numbers[row - 1], numbers[row])
    is_asked = np.zeros(firsts.size, np.bool_)
    is_asked[numbers] = True
    verdicts = model.judge(words.stretch(firsts.ravel()[is_asked], ends.ravel()[is_asked]))
    answers = (np.cumsum(is_asked) - 1)[numbers]
    p_positive = verdicts.p_positive.clip(1e-9, 1 - 1e-9)
    log_odds = np.log(p_positive / (1 - p_positive)).clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
    return log_odds[answers], verdicts.neutral[answers]


def judge_mentions(parsed: Parsed, scopes: Scopes, model: Model) -> Judgements:
    log_odds, neutral = scope_verdicts(parsed, scopes, model)
    blend = np.array([0.2, 0.2, 0.2, 0.2, 0.2, 0.2]) @ log_odds
    sides = np.where(neutral[2] & neutral[3], 0, np.sign(blend)).astype(np.int8)
    return Judgements(sides, np.abs(np.tanh(blend / 2)))
