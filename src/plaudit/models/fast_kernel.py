"""The arithmetic of the `fast` model, which its training shares.

Each token brings the weights of the known n-grams that end at it. Cue words set how far that
token is negated, and how much emphasis it has, by pushing on four running values: one of each
that carries forwards ("not good", "but ...") and one of each that carries backwards ("良くない",
"... but"). Every token keeps a share of each value, so a cue fades with distance and stops at
the end of its clause.
"""

from typing import Any

import numpy as np
from numpy import float32, int16, int64, uint64
from numpy.typing import NDArray

from plaudit.text.characters import DIGIT, PUNCTUATION
from plaudit.text.compiling import inlined, kernel
from plaudit.text.ngrams import FEATURES_PER_TOKEN, STEM_OR_FOURGRAM, hash_features
from plaudit.text.tokens import KIND

# The top bits of a feature's hash choose a slot, and the rest must match the entry in it. Unknown
# n-grams, most names among them, so count for nothing.
SLOT_BITS, CHECK_BITS = 20, 12
SLOTS = 1 << SLOT_BITS
CHECK_MASK = (1 << CHECK_BITS) - 1

# An entry is one integer, so that a look-up is one load and one addition sums all that it holds.
# From the bottom: 16 bits for each of three weights, 4 for a cue's role, and the check.
SENTIMENT, WHEN_NEGATED, OPINION = range(3)
WEIGHT_BITS, ROLE_SHIFT, CHECK_SHIFT = 16, 48, 52
# Added before a field is read, this pays back what negative weights below it have borrowed.
HALVES = 0x8000_8000_8000
# All ones at 0. The compiler makes any comparison a branch, mispredicted half the time.
MATCH_MASKS = -(np.arange(CHECK_MASK + 1) == 0).astype(np.int8)
WORD_MASKS = -(np.arange(256) >= DIGIT).astype(np.int8)

ROLES = 16
WORD_ROLE, CHARACTER_ROLE, EDGE_ROLE = range(3)

# Records, since their layout is known when compiling and a table's width is not. Plainness is 1
# less negation: values that rest at zero would decay into the slow denormal numbers.
STEP = np.dtype(
    [(f"{does}_{value}", "f4") for value in ("plain", "emphasis") for does in ("keep", "push")]
)
CONTEXT = np.dtype(
    [
        ("entries", "u8", FEATURES_PER_TOKEN),
        ("weights", "u8"),
        ("role", "u8"),
        ("plain", "f4"),
        ("emphasis", "f4"),
    ]
)
FORWARDS, BACKWARDS = range(2)
LEAST_EMPHASIS = float32(0.1)

# Longer texts hold more evidence, but not in proportion.
LENGTH_POWER = float32(-0.6)


def context_space(tokens: NDArray[np.uint32]) -> NDArray[Any]:
    return np.empty(len(tokens), CONTEXT)


@inlined
def if_known(hashed: Any, entry: Any) -> Any:
    """The entry in a feature's slot if it is that feature's own, or else 0."""
    return entry & uint64(int64(MATCH_MASKS[uint64((entry >> CHECK_SHIFT ^ hashed) & CHECK_MASK)]))


@inlined
def unpack(weights: Any) -> tuple[Any, Any, Any]:
    """The three weights of an entry or a sum of entries, allowing for what negative ones borrow."""
    return (
        float32(int16(weights)),
        float32(int16(weights + uint64(0x8000) >> uint64(WEIGHT_BITS))),
        float32(int16(weights + uint64(0x80008000) >> uint64(2 * WEIGHT_BITS))),
    )


@inlined
def multipliers(token: Any) -> tuple[Any, Any, Any]:
    """What each of a token's weights is multiplied by. Negation turns its sentiment round."""
    negated = token.emphasis - token.emphasis * token.plain
    return token.emphasis - negated - negated, negated, token.emphasis


@inlined
def _advance(plain: Any, emphasis: Any, step: Any) -> tuple[Any, Any]:
    return (
        plain * step.keep_plain + step.push_plain,
        emphasis * step.keep_emphasis + step.push_emphasis,
    )


@inlined
def weigh_tokens(
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    count: int,
    entries: NDArray[np.uint64],
    steps: NDArray[Any],
    context: NDArray[Any],
) -> tuple[Any, Any, Any]:
    """Fill in each token's context. Gives the sums of sentiment and opinion, and their scale."""
    # Fetching has a loop to itself, so that many misses of the cache are waited for at once.
    for index in range(count):
        row = uint64(index)
        # Runs of four characters add no accuracy.
        features[row, STEM_OR_FOURGRAM] &= WORD_MASKS[tokens[row, KIND]]
        for column in range(FEATURES_PER_TOKEN):
            context[row].entries[column] = entries[uint64(features[row, column] >> CHECK_BITS)]

    plain, emphasis = float32(1), steps[2 * EDGE_ROLE + FORWARDS].push_emphasis
    for index in range(count):
        row = uint64(index)
        token, word_mask = context[row], WORD_MASKS[tokens[row, KIND]]
        weights = uint64(0)
        for column in range(FEATURES_PER_TOKEN):
            weights += if_known(features[row, column], token.entries[column])
        role = (weights + uint64(HALVES)) >> ROLE_SHIFT & ROLES - 1
        token.weights, token.role = weights, role | (role == 0) & (word_mask + 1)
        token.plain, token.emphasis = plain, emphasis
        plain, emphasis = _advance(plain, emphasis, steps[uint64(2 * token.role + FORWARDS)])

    plain, emphasis = float32(1), steps[2 * EDGE_ROLE + BACKWARDS].push_emphasis
    sentiment = opinion = length = float32(0)
    for index in range(count):
        token = context[uint64(count - 1 - index)]
        token.plain *= plain
        token.emphasis = max(token.emphasis + emphasis, LEAST_EMPHASIS)
        by, weight = multipliers(token), unpack(token.weights)
        sentiment += by[SENTIMENT] * weight[SENTIMENT] + by[WHEN_NEGATED] * weight[WHEN_NEGATED]
        opinion += by[OPINION] * weight[OPINION]
        length += token.emphasis
        plain, emphasis = _advance(plain, emphasis, steps[uint64(2 * token.role + BACKWARDS)])
    return sentiment, opinion, (length + float32(1)) ** LENGTH_POWER


@kernel
def score_texts(
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    entries: NDArray[np.uint64],
    steps: NDArray[Any],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    context: NDArray[Any],
    scores: NDArray[np.float64],
) -> None:
    """Write each text's sentiment, evidence of an opinion and number of tokens to `scores`."""
    for text in range(len(starts)):
        count = hash_features(data, starts[text], ends[text], table, tokens, features)
        sentiment, opinion, scale = weigh_tokens(tokens, features, count, entries, steps, context)
        scores[text, 0], scores[text, 1] = sentiment * scale, opinion * scale
        scores[text, 2] = count


@inlined
def _is_in_negation(token: Any, steps: NDArray[Any]) -> bool:
    """Whether a token is well negated, or is the cue that negates."""
    least = token.plain
    for direction in (FORWARDS, BACKWARDS):
        step = steps[uint64(2 * token.role + direction)]
        least = min(least, step.keep_plain + step.push_plain)
    return bool(least < 0.5)


@kernel
def share_out(
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    context: NDArray[Any],
    steps: NDArray[Any],
    shares: NDArray[np.float64],
) -> None:
    """After `score_texts` on one text, split each n-gram's sentiment among its words.

    The words of a negation then share alike, so that the credit goes to "not bad", not to "bad".
    """
    for row in range(len(shares)):
        by = multipliers(context[row])
        for column in range(FEATURES_PER_TOKEN):
            weight = unpack(if_known(features[row, column], context[row].entries[column]))
            sentiment = by[SENTIMENT] * weight[SENTIMENT] + by[WHEN_NEGATED] * weight[WHEN_NEGATED]
            first = max(0, row - column % STEM_OR_FOURGRAM)
            words = 0
            for token in range(first, row + 1):
                words += tokens[token, KIND] != PUNCTUATION
            for token in range(first, row + 1):
                if not words:
                    shares[token] += sentiment / (row + 1 - first)
                elif tokens[token, KIND] != PUNCTUATION:
                    shares[token] += sentiment / words

    first, total = 0, 0.0
    for row in range(len(shares) + 1):
        is_word = row < len(shares) and tokens[row, KIND] != PUNCTUATION
        if is_word and _is_in_negation(context[row], steps):
            total += shares[row]
            continue
        for token in range(first, row):
            shares[token] = total / (row - first)
        first, total = row + 1, 0.0
