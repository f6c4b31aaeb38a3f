"""Logistic regression by AdaGrad, with each feature scaled by its naive Bayes ratio (NBSVM)."""

import numpy as np
import polars as pl

from plaudit.models.fast_kernel import (
    AMOUNT,
    CHECK_BITS,
    FOURGRAMS,
    OPINION,
    SENTIMENT,
    SLOTS,
    UNKNOWN,
    WHEN_NEGATED,
    context_space,
    if_known,
    multipliers,
    weigh_tokens,
)
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import character_table
from plaudit.text.compiling import inlined, kernel
from plaudit.text.ngrams import FEATURES_PER_TOKEN, feature_space, hash_features
from plaudit.text.tokens import token_space

EPOCH_RATES = (0.22, 0.11)
# Trigrams learn more slowly, since they carry over less to other domains.
FEATURE_RATES = (1.0, 1.0, 0.6, 1.0)
SMOOTHING, LEAST_RATIO, STARTING_SHARE_OF_RATIO = 6, 0.1, 0.25
# A sentence's weight is spread over several visits in each epoch.
SENTENCE_VISITS = 3
# Tokens are hidden at random, so that each weight is of use without its usual company.
DROPOUT, SHORTEST_WITH_DROPOUT = 0.2, 7
# Stars that the words flatly contradict are often slips, and count for less.
DOUBT = 0.3
LEAST_GRADIENT = 1e-4

# The layers of the training state, each shaped like the weights.
WEIGHT, SQUARES, RATE = range(3)


@inlined
def _read(reading, text):
    """A text's tokens in context, the slots of their features (0 if unknown), and its scale."""
    data, starts, ends, table, entries, steps, tokens, features, found, context = reading
    count = hash_features(data, starts[text], ends[text], table, tokens, features, FOURGRAMS)
    _, _, scale = weigh_tokens(features, count, entries, steps, found, context)
    for row in range(count):
        for column in range(FEATURES_PER_TOKEN):
            feature, entry = features[row, column], found[row, column]
            known = (entry != 0) & (if_known(feature, entry) < UNKNOWN)
            features[row, column] = (feature >> CHECK_BITS) * known
    return count, scale, features, context


@kernel
def _count_classes(reading, labels, last_seen, counts):
    """Count each feature once a text. Where it is negated, it counts for the other class."""
    for text in range(len(labels)):
        count, _, slots, context = _read(reading, text)
        target, weight = labels[text]
        for row in range(count):
            factors = multipliers(context, row)
            for slot in slots[row]:
                if last_seen[slot] == text:
                    continue
                last_seen[slot] = text
                for column in range(OPINION):
                    positive = target if factors[column] > 0 else 1 - target
                    counts[slot, column, 0] += weight * abs(factors[column]) * (1 - positive)
                    counts[slot, column, 1] += weight * abs(factors[column]) * positive


@inlined
def _chance(log_odds):
    return 1 / (1 + np.exp(-log_odds))


@inlined
def _step(state, slots, column, gradient, rate):
    for feature in range(FEATURES_PER_TOKEN):
        own = state[slots[feature], :, column]
        scale = own[RATE] * FEATURE_RATES[feature]
        own[SQUARES] += (gradient * scale) ** 2
        own[WEIGHT] -= rate * scale * gradient * scale / np.sqrt(own[SQUARES])


@kernel
def _descend(reading, labels, order, state, shown, rate, seed):
    for text in order:
        count, scale, slots, context = _read(reading, text)
        dropout = DROPOUT * (count >= SHORTEST_WITH_DROPOUT)
        scale /= 1 - dropout
        kept = 0
        for row in range(count):
            seed = (seed * 1103515245 + 12345) % 2**31
            shown[kept] = row
            kept += seed >= dropout * 2**31

        sentiment = opinion = 0.0
        for row in shown[:kept]:
            factors = multipliers(context, row)
            for slot in slots[row]:
                weights = state[slot, WEIGHT]
                sentiment += factors[SENTIMENT] * weights[SENTIMENT]
                sentiment += factors[WHEN_NEGATED] * weights[WHEN_NEGATED]
                sentiment += factors[AMOUNT] * weights[AMOUNT]
                opinion += factors[OPINION] * weights[OPINION]

        target, weight, has_opinion, opinion_weight, from_stars = labels[text]
        error = _chance(sentiment * scale) - target
        error *= weight * (1 - abs(error)) ** (DOUBT * from_stars)
        errors = error, error, error, (_chance(opinion * scale) - has_opinion) * opinion_weight
        for row in shown[:kept]:
            factors = multipliers(context, row)
            for column in range(OPINION + 1):
                gradient = errors[column] * scale * factors[column]
                if abs(gradient) > LEAST_GRADIENT:
                    _step(state, slots[row], column, gradient, rate)


def _starting_state(examples: pl.DataFrame, reading: tuple, used: np.ndarray) -> np.ndarray:
    # Complaints run longer than praise, which would make every common word look negative.
    length = pl.col("text").str.len_bytes() ** 0.8
    evened = pl.col("weight") * length.mean().over("set") / length.mean().over("set", "target")
    labels = examples.select("target", evened).to_numpy(order="c")
    counts = np.full((SLOTS, OPINION, 2), SMOOTHING, np.float32)
    _count_classes(reading, labels, np.full(SLOTS, -1, np.int32), counts)
    ratios = np.log(counts[used, :, 1] / counts[used, :, 0])

    state = np.zeros((SLOTS, 3, OPINION + 1), np.float32)
    state[:, SQUARES] = 0.01
    state[used, WEIGHT, :AMOUNT] = ratios[:, :AMOUNT] * STARTING_SHARE_OF_RATIO
    state[used, RATE, :OPINION] = np.abs(ratios) + LEAST_RATIO
    state[used, RATE, OPINION] = 1
    return state


def fit_weights(
    examples: pl.DataFrame, texts: TextBuffer, entries: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    tokens = token_space(texts.starts, texts.ends)
    room = tokens, feature_space(tokens), *context_space(tokens)
    reading = texts.data, texts.starts, texts.ends, character_table(), entries, steps, *room
    state = _starting_state(examples, reading, used=entries != 0)

    from_stars = examples["kind"].is_in(["review", "end"])
    visits = np.where(from_stars, 1, SENTENCE_VISITS)
    labels = examples.select(
        "target", pl.col("weight") / visits, "has_opinion", "opinion_weight", from_stars
    )
    order, shuffler = np.repeat(np.arange(len(examples)), visits), np.random.default_rng(0)
    shown = np.empty(len(tokens), np.int64)
    labels = labels.cast(pl.Float64).to_numpy(order="c")
    for epoch, rate in enumerate(EPOCH_RATES):
        shuffler.shuffle(order)
        _descend(reading, labels, order, state, shown, rate, epoch)
    return state[:, WEIGHT]
