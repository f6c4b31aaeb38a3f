"""The arithmetic of the `fast` model, which its training shares.

Each token brings the weights of the known n-grams that end at it. Cue words set how far that
token is negated, and how much emphasis it has, by pushing on four running values: one of each
that carries forwards ("not good", "but ...") and one of each that carries backwards ("良くない",
"... but"). A fifth, worth, says whether more of the thing being measured is better ("the battery
life is long") or worse ("the wait is long"). Every token keeps a share of each value, so a cue
fades with distance and stops at the end of its clause.
"""

from typing import Any

import numpy as np
from numpy import float32, int32, uint64
from numpy.typing import NDArray

from plaudit.text.compiling import inlined, kernel, summing
from plaudit.text.ngrams import FEATURES_PER_TOKEN, STEM_OR_FOURGRAM, hash_features

# The top bits of a feature's hash choose a slot, and the rest must match the entry in it. Unknown
# n-grams, most names among them, so count for nothing.
SLOT_BITS, CHECK_BITS = 20, 12
SLOTS = 1 << SLOT_BITS
CHECK_MASK = (1 << CHECK_BITS) - 1

# Runs of four characters add no accuracy. Their feature is 0, and slot 0 is kept empty.
FOURGRAMS = False

# An entry is one integer, so that a look-up is one load and one addition sums all that it holds.
# From the bottom: 12 bits for each of four weights, 4 for a cue's role, and the check.
SENTIMENT, WHEN_NEGATED, AMOUNT, OPINION = range(4)
WEIGHT_BITS, ROLE_SHIFT, CHECK_SHIFT = 12, 48, 52
HALF = 1 << WEIGHT_BITS - 1
#: So that the sum of a token's entries still fits.
HEAVIEST = HALF // FEATURES_PER_TOKEN - 1
#: An entry with no weights and no role.
UNKNOWN = uint64(1 << CHECK_SHIFT)
# Added before a field is read, this pays back what negative weights below it have borrowed.
HALVES = uint64(0x800_800_800_800)

ROLES = 16
# Roles 0 and 1 are those of a word and of a character that is no cue.
EDGE_ROLE = 2
FORWARDS, BACKWARDS = range(2)
# What a role does in one direction. Plainness is 1 less negation, and worth rests at 1 too:
# values that rest at zero would decay into the slow denormal numbers.
STEP = np.dtype(
    [
        (f"{does}_{value}", "f4")
        for value in ("plain", "emphasis", "worth")
        for does in ("keep", "push")
    ]
)
LEAST_EMPHASIS = float32(0.1)
# Longer texts hold more evidence, but not in proportion.
LENGTH_POWER = float32(-0.6)

# The columns of `found`, after those that hold the entry fetched for each feature.
WEIGHTS, ROLE = FEATURES_PER_TOKEN, FEATURES_PER_TOKEN + 1
# The columns of `context`. Add a direction to the first two.
PLAIN, EMPHASIS, WORTH = 0, 2, 4


def context_space(tokens: NDArray[np.uint32]) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """Room for `found` and `context`, by column, so that loops take several tokens at a time."""
    rows = len(tokens)
    return np.empty((rows, ROLE + 1), uint64, "F"), np.empty((rows, WORTH + 1), float32, "F")


@inlined
def if_known(feature: Any, entry: Any) -> Any:
    """The entry, less its check, if that is the feature's own. Otherwise `UNKNOWN`."""
    return min(entry ^ uint64(feature) << uint64(CHECK_SHIFT), UNKNOWN)


@inlined
def step_of(steps: NDArray[Any], found: NDArray[np.uint64], row: Any, direction: int) -> Any:
    return steps[found[row, ROLE] * uint64(2) + uint64(direction)]


@inlined
def weight_in(entry: Any, field: int) -> Any:
    """One of the weights of an entry, or of a sum of entries."""
    raised = entry + HALVES >> uint64(field * WEIGHT_BITS) & uint64(2 * HALF - 1)
    return float32(int32(raised)) - float32(HALF)


@inlined
def multipliers(context: NDArray[np.float32], row: np.uint64) -> tuple[Any, Any, Any, Any]:
    """What each of a token's weights is multiplied by. Negation turns its sentiment round."""
    emphasis = context[row, EMPHASIS + FORWARDS] + context[row, EMPHASIS + BACKWARDS]
    emphasis = max(emphasis, LEAST_EMPHASIS)
    negated = emphasis - emphasis * context[row, PLAIN + FORWARDS] * context[row, PLAIN + BACKWARDS]
    signed = emphasis - negated - negated
    return signed, negated, signed * (context[row, WORTH] - float32(1)), emphasis


@inlined
def sentiment_of(entry: Any, by: tuple[Any, ...]) -> Any:
    return (
        by[SENTIMENT] * weight_in(entry, SENTIMENT)
        + by[WHEN_NEGATED] * weight_in(entry, WHEN_NEGATED)
        + by[AMOUNT] * weight_in(entry, AMOUNT)
    )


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
        by, summed = multipliers(context, uint64(index)), found[uint64(index), WEIGHTS]
        sentiment += sentiment_of(summed, by)
        opinion += by[OPINION] * weight_in(summed, OPINION)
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
    worth = float32(1)
    for index in range(count):
        row, mirrored = uint64(index), uint64(count - 1 - index)
        context[row, PLAIN + FORWARDS], context[row, EMPHASIS + FORWARDS] = ahead
        context[mirrored, PLAIN + BACKWARDS], context[mirrored, EMPHASIS + BACKWARDS] = behind
        context[row, WORTH], step = worth, step_of(steps, found, row, FORWARDS)
        ahead, worth = _advance(ahead, step), worth * step.keep_worth + step.push_worth
        behind = _advance(behind, step_of(steps, found, mirrored, BACKWARDS))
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
