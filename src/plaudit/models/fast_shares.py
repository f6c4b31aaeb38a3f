"""Each token's share of the `fast` model's score, for explanations."""

from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from plaudit.models.fast_kernel import (
    BACKWARDS,
    FORWARDS,
    FOURGRAMS,
    PLAIN,
    if_known,
    multipliers,
    sentiment_of,
    step_of,
    weigh_tokens,
)
from plaudit.text.characters import PUNCTUATION
from plaudit.text.compiling import inlined, kernel
from plaudit.text.ngrams import FEATURES_PER_TOKEN, STEM_OR_FOURGRAM, hash_features
from plaudit.text.tokens import END, KIND, START


@inlined
def _split(
    sentiment: float, tokens: NDArray[np.uint32], first: int, end: int, shares: NDArray[np.float64]
) -> None:
    """Among an n-gram's words, or among its marks if it has no words."""
    words = 0
    for row in range(first, end):
        words += tokens[row, KIND] != PUNCTUATION
    for row in range(first, end):
        if not words or tokens[row, KIND] != PUNCTUATION:
            shares[row] += sentiment / (words or end - first)


@inlined
def _is_in_negation(
    found: NDArray[np.uint64], context: NDArray[np.float32], row: int, steps: NDArray[Any]
) -> bool:
    """Whether a token is well negated, or is the cue that negates."""
    least = context[row, PLAIN + FORWARDS] * context[row, PLAIN + BACKWARDS]
    for direction in (FORWARDS, BACKWARDS):
        step = step_of(steps, found, row, direction)
        least = min(least, step.keep_plain + step.push_plain)
    return bool(least < 0.5)


@kernel
def share_out(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    entries: NDArray[np.uint64],
    steps: NDArray[Any],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    found: NDArray[np.uint64],
    context: NDArray[np.float32],
    spans: NDArray[np.int64],
    all_shares: NDArray[np.float64],
) -> None:
    """Write the span and the share of every token of every text. The shares must start at 0."""
    done = 0
    for text in range(len(starts)):
        count = hash_features(data, starts[text], ends[text], table, tokens, features, FOURGRAMS)
        weigh_tokens(features, count, entries, steps, found, context)
        shares = all_shares[done:]
        for row in range(count):
            spans[done + row, 0], spans[done + row, 1] = tokens[row, START], tokens[row, END]
            by = multipliers(context, uint64(row))
            for column in range(FEATURES_PER_TOKEN):
                sentiment = sentiment_of(if_known(features[row, column], found[row, column]), by)
                _split(sentiment, tokens, max(0, row - column % STEM_OR_FOURGRAM), row + 1, shares)
        done += count

        # The words of a negation share alike, so that the credit goes to "not bad", not to "bad".
        first, total = 0, 0.0
        for row in range(count + 1):
            is_word = row < count and tokens[row, KIND] != PUNCTUATION
            if is_word and _is_in_negation(found, context, row, steps):
                total += shares[row]
                continue
            for token in range(first, row):
                shares[token] = total / (row - first)
            first, total = row + 1, 0.0
