"""The arithmetic of the `fast` model, which its training shares.

Each token brings the weights of the known n-grams that end at it. Cue words set how far that
token is negated, and how much emphasis it has, by pushing on four running values: one of each
that carries forwards ("not good", "but ...") and one of each that carries backwards ("良くない",
"... but"). Every token keeps a share of each value, so a cue fades with distance and stops at
the end of its clause.
"""

from typing import Any

import numpy as np
from numpy import float32, int16, uint64
from numpy.typing import NDArray

from plaudit.text.characters import PUNCTUATION
from plaudit.text.compiling import inlined, kernel, summing
from plaudit.text.ngrams import FEATURES_PER_TOKEN, STEM_OR_FOURGRAM, hash_features
from plaudit.text.tokens import KIND

# The top bits of a feature's hash choose a slot, and the rest must match the entry in it. Unknown
# n-grams, most names among them, so count for nothing.
SLOT_BITS, CHECK_BITS = 20, 12
SLOTS = 1 << SLOT_BITS
CHECK_MASK = (1 << CHECK_BITS) - 1

# Runs of four characters add no accuracy. Their feature is 0, and slot 0 is kept empty.
FOURGRAMS = False

# An entry is one integer, so that a look-up is one load and one addition sums all that it holds.
# From the bottom: 16 bits for each of three weights, 4 for a cue's role, and the check.
SENTIMENT, WHEN_NEGATED, OPINION = range(3)
WEIGHT_BITS, ROLE_SHIFT, CHECK_SHIFT = 16, 48, 52
#: An entry with no weights and no role.
UNKNOWN = uint64(1 << CHECK_SHIFT)
# Added before a field is read, this pays back what negative weights below it have borrowed.
HALVES = uint64(0x8000_8000_8000)

ROLES = 16
WORD_ROLE, CHARACTER_ROLE, EDGE_ROLE = range(3)
FORWARDS, BACKWARDS = range(2)
# What a role does in one direction. Plainness is 1 less negation: values that rest at zero would
# decay into the slow denormal numbers.
STEP = np.dtype(
    [(f"{does}_{value}", "f4") for value in ("plain", "emphasis") for does in ("keep", "push")]
)
LEAST_EMPHASIS = float32(0.1)
# Longer texts hold more evidence, but not in proportion.
LENGTH_POWER = float32(-0.6)

# The columns of `found`, after those that hold the entry fetched for each feature.
WEIGHTS, ROLE = FEATURES_PER_TOKEN, FEATURES_PER_TOKEN + 1
# The columns of `context`. Add a direction to each.
PLAIN, EMPHASIS = 0, 2


def context_space(tokens: NDArray[np.uint32]) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """Room for `found` and `context`, by column, so that loops take several tokens at a time."""
    return np.empty((len(tokens), ROLE + 1), uint64, "F"), np.empty((len(tokens), 4), float32, "F")


@inlined
def if_known(feature: Any, entry: Any) -> Any:
    """The entry, less its check, if that is the feature's own. Otherwise `UNKNOWN`."""
    return min(entry ^ uint64(feature) << uint64(CHECK_SHIFT), UNKNOWN)


@inlined
def _step(steps: NDArray[Any], found: NDArray[np.uint64], row: Any, direction: int) -> Any:
    return steps[found[row, ROLE] * uint64(2) + uint64(direction)]


@inlined
def unpack(weights: Any) -> tuple[Any, Any, Any]:
    """The three weights of an entry or a sum of entries, allowing for what negative ones borrow."""
    return (
        float32(int16(weights)),
        float32(int16(weights + uint64(0x8000) >> uint64(WEIGHT_BITS))),
        float32(int16(weights + uint64(0x80008000) >> uint64(2 * WEIGHT_BITS))),
    )


@inlined
def multipliers(context: NDArray[np.float32], row: np.uint64) -> tuple[Any, Any, Any]:
    """What each of a token's weights is multiplied by. Negation turns its sentiment round."""
    emphasis = context[row, EMPHASIS + FORWARDS] + context[row, EMPHASIS + BACKWARDS]
    emphasis = max(emphasis, LEAST_EMPHASIS)
    negated = emphasis - emphasis * context[row, PLAIN + FORWARDS] * context[row, PLAIN + BACKWARDS]
    return emphasis - negated - negated, negated, emphasis


@inlined
def _advance(state: tuple[Any, Any], step: Any) -> tuple[Any, Any]:
    plain, emphasis = state
    return (
        plain * step.keep_plain + step.push_plain,
        emphasis * step.keep_emphasis + step.push_emphasis,
    )


@summing
def _add_up(
    found: NDArray[np.uint64], context: NDArray[np.float32], count: int
) -> tuple[Any, Any, Any]:
    sentiment = opinion = length = float32(0)
    for index in range(count):
        by, weight = multipliers(context, uint64(index)), unpack(found[uint64(index), WEIGHTS])
        sentiment += by[SENTIMENT] * weight[SENTIMENT] + by[WHEN_NEGATED] * weight[WHEN_NEGATED]
        opinion += by[OPINION] * weight[OPINION]
        length += by[OPINION]
    return sentiment, opinion, (length + float32(1)) ** LENGTH_POWER


@inlined
def weigh_tokens(
    features: NDArray[np.uint32],
    count: int,
    entries: NDArray[np.uint64],
    steps: NDArray[Any],
    found: NDArray[np.uint64],
    context: NDArray[np.float32],
) -> tuple[Any, Any, Any]:
    """Fill in `found` and `context`. Gives the total sentiment and opinion, and their scale."""
    # Fetching has a loop to itself, so that many misses of the cache are waited for at once.
    for index in range(count):
        row = uint64(index)
        for column in range(FEATURES_PER_TOKEN):
            found[row, column] = entries[uint64(features[row, column] >> CHECK_BITS)]

    for index in range(count):
        row, weights = uint64(index), uint64(0)
        for column in range(FEATURES_PER_TOKEN):
            weights += if_known(features[row, column], found[row, column])
        cue = weights + HALVES >> uint64(ROLE_SHIFT) & uint64(ROLES - 1)
        is_plain_character = (cue == 0) & (features[row, STEM_OR_FOURGRAM] == 0)
        found[row, WEIGHTS], found[row, ROLE] = weights, cue | uint64(is_plain_character)

    # Each step waits for the one before, so the two directions share a loop to overlap.
    ahead = float32(1), steps[2 * EDGE_ROLE + FORWARDS].push_emphasis
    behind = float32(1), steps[2 * EDGE_ROLE + BACKWARDS].push_emphasis
    for index in range(count):
        row, mirrored = uint64(index), uint64(count - 1 - index)
        context[row, PLAIN + FORWARDS], context[row, EMPHASIS + FORWARDS] = ahead
        context[mirrored, PLAIN + BACKWARDS], context[mirrored, EMPHASIS + BACKWARDS] = behind
        ahead = _advance(ahead, _step(steps, found, row, FORWARDS))
        behind = _advance(behind, _step(steps, found, mirrored, BACKWARDS))
    return _add_up(found, context, count)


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
    found: NDArray[np.uint64],
    context: NDArray[np.float32],
    scores: NDArray[np.float64],
) -> None:
    """Write each text's sentiment, evidence of an opinion and number of tokens to `scores`."""
    for text in range(len(starts)):
        count = hash_features(data, starts[text], ends[text], table, tokens, features, FOURGRAMS)
        sentiment, opinion, scale = weigh_tokens(features, count, entries, steps, found, context)
        scores[text, 0], scores[text, 1] = sentiment * scale, opinion * scale
        scores[text, 2] = count


@inlined
def _is_in_negation(
    found: NDArray[np.uint64], context: NDArray[np.float32], row: int, steps: NDArray[Any]
) -> bool:
    """Whether a token is well negated, or is the cue that negates."""
    least = context[row, PLAIN + FORWARDS] * context[row, PLAIN + BACKWARDS]
    for direction in (FORWARDS, BACKWARDS):
        step = _step(steps, found, row, direction)
        least = min(least, step.keep_plain + step.push_plain)
    return bool(least < 0.5)


@kernel
def share_out(
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    found: NDArray[np.uint64],
    context: NDArray[np.float32],
    steps: NDArray[Any],
    shares: NDArray[np.float64],
) -> None:
    """After `score_texts` on one text, split each n-gram's sentiment among its words.

    The words of a negation then share alike, so that the credit goes to "not bad", not to "bad".
    """
    for row in range(len(shares)):
        by = multipliers(context, uint64(row))
        for column in range(FEATURES_PER_TOKEN):
            weight = unpack(if_known(features[row, column], found[row, column]))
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
        if is_word and _is_in_negation(found, context, row, steps):
            total += shares[row]
            continue
        for token in range(first, row):
            shares[token] = total / (row - first)
        first, total = row + 1, 0.0
