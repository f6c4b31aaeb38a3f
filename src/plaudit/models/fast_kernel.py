"""The arithmetic of the `fast` model, which its training shares.

Each token brings the weights of the known n-grams that end at it. Cue words set how far that
token is negated, and how much emphasis it has, by pushing on four running values: one of each
that carries forwards ("not good", "but ...") and one of each that carries backwards ("良くない",
"... but"). Every token keeps a share of each value, so a cue fades with distance and stops at
the end of its clause.
"""

from typing import Any

import numpy as np
from numpy import float32, uint32, uint64
from numpy.typing import NDArray

from plaudit.text.characters import DIGIT, PUNCTUATION
from plaudit.text.compiling import inlined, kernel
from plaudit.text.ngrams import (
    BIGRAM,
    FEATURES_PER_TOKEN,
    STEM_OR_FOURGRAM,
    TRIGRAM,
    UNIGRAM,
    hash_features,
)
from plaudit.text.tokens import KIND

# A feature is known if the key in its slot holds its hash's low bits. Unknown ones, most names
# among them, are sent to slot 0, which holds nothing.
SLOT_BITS = 20
SLOTS = 1 << SLOT_BITS
ROLE_BITS = 4
ROLES = 1 << ROLE_BITS
CHECK_MASK = (1 << 16 - ROLE_BITS) - 1

# The columns of the weights: a feature's sentiment, what is added when it is negated (beyond the
# change of sign), and how much it shows that there is an opinion at all.
SENTIMENT, WHEN_NEGATED, OPINION = range(3)

# `roles[role, direction, KEEP or PUSH, PLAIN or EMPHASIS]`. Plainness is 1 less negation: running
# values that rest at zero would decay into the slow denormal numbers.
FORWARDS, BACKWARDS = KEEP, PUSH = PLAIN, EMPHASIS = range(2)
WORD_ROLE, CHARACTER_ROLE, EDGE_ROLE = range(3)
LEAST_EMPHASIS = float32(0.1)

# The columns of a token's context.
NEGATION, ROLE = PLAIN, 2

# Longer texts hold more evidence, but not in proportion.
LENGTH_POWER = -0.6


def context_space(tokens: NDArray[np.uint32]) -> NDArray[np.float32]:
    return np.empty((len(tokens), 3), float32)


@inlined
def _look_up(
    features: NDArray[np.uint32], row: Any, column: int, keys: NDArray[np.uint16], role: Any
) -> Any:
    """Replace a feature's hash with its slot. Gives its role if it is a cue, or else `role`."""
    hashed = features[row, column]
    slot = uint32(hashed >> 32 - SLOT_BITS)
    key = keys[slot]
    # Masks, since a branch here would be mispredicted half the time.
    known = np.int64((key >> ROLE_BITS ^ hashed) & CHECK_MASK) - 1 >> 63
    features[row, column] = slot & known
    return max(role, key & known & ROLES - 1)


@inlined
def read_context(
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    count: int,
    keys: NDArray[np.uint16],
    roles: NDArray[np.float32],
    context: NDArray[np.float32],
) -> float:
    """Turn features into slots and fill in each token's context. Gives the scale of their sum."""
    plain, emphasis = float32(1), roles[EDGE_ROLE, FORWARDS, PUSH, EMPHASIS]
    for index in range(count):
        row = uint64(index)
        role = np.int64(tokens[row, KIND] < DIGIT)
        role = _look_up(features, row, UNIGRAM, keys, role)
        role = _look_up(features, row, BIGRAM, keys, role)
        role = _look_up(features, row, TRIGRAM, keys, role)
        if tokens[row, KIND] >= DIGIT:
            _look_up(features, row, STEM_OR_FOURGRAM, keys, role)
        else:  # Runs of four characters add time but no accuracy.
            features[row, STEM_OR_FOURGRAM] = 0
        context[row, PLAIN], context[row, EMPHASIS], context[row, ROLE] = plain, emphasis, role
        step = roles[uint64(role), FORWARDS]
        plain = plain * step[KEEP, PLAIN] + step[PUSH, PLAIN]
        emphasis = emphasis * step[KEEP, EMPHASIS] + step[PUSH, EMPHASIS]

    plain, emphasis = float32(1), roles[EDGE_ROLE, BACKWARDS, PUSH, EMPHASIS]
    length = float32(1)
    for index in range(count):
        row = uint64(count - 1 - index)
        context[row, NEGATION] = float32(1) - context[row, PLAIN] * plain
        context[row, EMPHASIS] = max(context[row, EMPHASIS] + emphasis, LEAST_EMPHASIS)
        length += context[row, EMPHASIS]
        step = roles[uint64(np.int64(context[row, ROLE])), BACKWARDS]
        plain = plain * step[KEEP, PLAIN] + step[PUSH, PLAIN]
        emphasis = emphasis * step[KEEP, EMPHASIS] + step[PUSH, EMPHASIS]
    return length ** float32(LENGTH_POWER)


@inlined
def multipliers(context: NDArray[np.float32], row: Any) -> tuple[Any, Any, Any]:
    """What a token's weights are multiplied by, for each of their columns."""
    emphasis = context[row, EMPHASIS]
    negated = emphasis * context[row, NEGATION]
    return emphasis - negated - negated, negated, emphasis


@inlined
def _token_weight(slots: NDArray[np.uint32], row: Any, weights: NDArray[Any], column: int) -> Any:
    return float32(
        weights[slots[row, UNIGRAM], column]
        + weights[slots[row, BIGRAM], column]
        + weights[slots[row, TRIGRAM], column]
        + weights[slots[row, STEM_OR_FOURGRAM], column]
    )


@inlined
def token_evidence(
    slots: NDArray[np.uint32], context: NDArray[np.float32], row: Any, weights: NDArray[Any]
) -> tuple[Any, Any]:
    """What a token adds to its text's sentiment, and to the evidence of an opinion."""
    signed, negated, emphasis = multipliers(context, row)
    sentiment = signed * _token_weight(slots, row, weights, SENTIMENT)
    sentiment += negated * _token_weight(slots, row, weights, WHEN_NEGATED)
    return sentiment, emphasis * _token_weight(slots, row, weights, OPINION)


@inlined
def total_evidence(
    slots: NDArray[np.uint32], context: NDArray[np.float32], count: int, weights: NDArray[Any]
) -> tuple[float, float]:
    sentiment = opinion = 0.0
    for index in range(count):
        evidence = token_evidence(slots, context, uint64(index), weights)
        sentiment += evidence[0]
        opinion += evidence[1]
    return sentiment, opinion


@kernel
def score_texts(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    keys: NDArray[np.uint16],
    roles: NDArray[np.float32],
    weights: NDArray[np.int8],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    context: NDArray[np.float32],
    scores: NDArray[np.float64],
) -> None:
    """Write each text's sentiment, evidence of an opinion and number of tokens to `scores`."""
    for text in range(len(starts)):
        count = hash_features(data, starts[text], ends[text], table, tokens, features)
        scale = read_context(tokens, features, count, keys, roles, context)
        sentiment, opinion = total_evidence(features, context, count, weights)
        scores[text, 0], scores[text, 1], scores[text, 2] = (
            sentiment * scale,
            opinion * scale,
            count,
        )


@kernel
def share_out(
    tokens: NDArray[np.uint32],
    slots: NDArray[np.uint32],
    context: NDArray[np.float32],
    weights: NDArray[np.int8],
    shares: NDArray[np.float64],
) -> None:
    """After `score_texts` on one text, split each n-gram's sentiment among its tokens."""
    for row in range(len(shares)):
        signed, negated, _ = multipliers(context, row)
        for column in range(FEATURES_PER_TOKEN):
            slot = slots[row, column]
            sentiment = signed * weights[slot, SENTIMENT] + negated * weights[slot, WHEN_NEGATED]
            first = max(0, row - column % STEM_OR_FOURGRAM)
            words = 0
            for token in range(first, row + 1):
                words += tokens[token, KIND] != PUNCTUATION
            for token in range(first, row + 1):
                if not words:
                    shares[token] += sentiment / (row + 1 - first)
                elif tokens[token, KIND] != PUNCTUATION:
                    shares[token] += sentiment / words
