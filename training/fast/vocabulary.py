"""Which n-grams the model knows."""

import numpy as np
import polars as pl

from plaudit.models.fast_kernel import CHECK_BITS, CHECK_MASK, CHECK_SHIFT, ROLE_SHIFT, ROLES, SLOTS
from plaudit.models.tokenising import token_keys
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import DIGIT, character_table
from plaudit.text.compiling import kernel
from plaudit.text.ngrams import (
    FEATURES_PER_TOKEN,
    STEM_OR_FOURGRAM,
    TRIGRAM,
    UNIGRAM,
    feature_space,
    hash_features,
)
from plaudit.text.spans import HASH_BASE, KeyIndex, find_slot
from plaudit.text.tokens import END, KIND, START, token_space
from training.fast.roles import cue_roles
from training.people import words_for_people

LEAST_WEIGHT = 3
# Where two of these want one slot, the one worth more gets it.
MOST_NGRAMS = 800_000
CANDIDATE_BITS = 25
CANDIDATE = np.dtype(
    [("hash", "u4"), ("is_word", "u4"), ("lead", "f4"), ("weight", "f4"), ("positive", "f4")]
)
# A word or stem of this weight gets its slot before a longer n-gram does: in a short review, or a
# new domain, it is often all that there is.
COMMON_WEIGHT, WORD_PRIORITY = 20, 100


@kernel
def _phrase_hashes(data, starts, ends, table, tokens, features, hashes):
    for text in range(len(starts)):
        count = hash_features(data, starts[text], ends[text], table, tokens, features)
        count -= tokens[count - 1, START] == tokens[count - 1, END]  # The added full stop.
        if count > TRIGRAM + 1:
            raise ValueError("a cue has more than three tokens")
        for column in range(FEATURES_PER_TOKEN):
            if column < count or column == STEM_OR_FOURGRAM:
                hashes[text, column] = features[count - 1, column]


def phrase_hashes(phrases: list[str]) -> np.ndarray:
    """The features that end at each phrase's last token, with 0 for n-grams longer than it."""
    texts = TextBuffer.from_series(pl.Series(phrases))
    tokens = token_space(texts.starts, texts.ends)
    hashes = np.zeros((len(texts), FEATURES_PER_TOKEN), np.uint32)
    room = tokens, feature_space(tokens), hashes
    _phrase_hashes(texts.data, texts.starts, texts.ends, character_table(), *room)
    return hashes


def _role_changes() -> dict[int, int]:
    """The kernel adds up roles, so a cue holds its difference from the shorter cues that end it."""
    cues, changes = cue_roles(), {}
    ngrams = [list(filter(None, row[: TRIGRAM + 1])) for row in phrase_hashes(list(cues)).tolist()]
    for (*endings, own), role in sorted(
        zip(ngrams, cues.values(), strict=True), key=lambda cue: len(cue[0])
    ):
        changes[own] = (role - sum(changes.get(ending, 0) for ending in endings)) % ROLES
    assert len({hashed >> CHECK_BITS for hashed in changes}) == len(changes), (
        "two cues share a slot"
    )
    return changes


@kernel
def _count(data, starts, ends, table, tokens, features, targets, weights, blind, candidates):
    """Count n-grams by class. Those that share a cell vote, and the commonest keeps it."""
    table_of_names, names = blind
    for text in range(len(starts)):
        since_blind = TRIGRAM + 1
        for row in range(hash_features(data, starts[text], ends[text], table, tokens, features)):
            since_blind += 1
            key = features[row, UNIGRAM] * HASH_BASE  # As `token_keys` makes them.
            if table_of_names[find_slot(table_of_names, names, key)] >= 0:
                since_blind = 0
            for column in range(STEM_OR_FOURGRAM + (tokens[row, KIND] >= DIGIT)):
                if since_blind <= column % STEM_OR_FOURGRAM:
                    continue
                hashed, weight = features[row, column], weights[text]
                cell = candidates[hashed >> 32 - CANDIDATE_BITS]
                if cell.hash != hashed:
                    cell.lead -= weight
                    if cell.lead > 0:
                        continue
                    cell.hash, cell.lead, cell.weight, cell.positive = hashed, 0, 0, 0
                    cell.is_word = column % STEM_OR_FOURGRAM == UNIGRAM
                cell.lead += weight
                cell.weight += weight
                cell.positive += weight * targets[text]


def blank_entries(examples: pl.DataFrame, texts: TextBuffer) -> np.ndarray:
    """Entries, with no weights yet, for the n-grams that say most, and for the cues.

    None holds a proper name or a word for a man or a woman, so these cannot move a score.
    """
    names = phrase_hashes(words_for_people(examples))
    index = KeyIndex(token_keys(names[:, UNIGRAM]))
    blind = index.table, index.hashes
    candidates = np.zeros(1 << CANDIDATE_BITS, CANDIDATE)
    tokens = token_space(texts.starts, texts.ends)
    labels = examples["target"].to_numpy(), examples["weight"].to_numpy()
    spans = texts.data, texts.starts, texts.ends
    _count(*spans, character_table(), tokens, feature_space(tokens), *labels, blind, candidates)

    found = candidates[candidates["weight"] >= LEAST_WEIGHT]
    found = found[~np.isin(found["hash"], names[:, STEM_OR_FOURGRAM])]
    lean = np.log((found["positive"] + 2) / (found["weight"] - found["positive"] + 2))
    worth = found["weight"] ** 0.7 * (np.abs(lean) + 0.3)
    worth[(found["is_word"] == 1) & (found["weight"] >= COMMON_WEIGHT)] *= WORD_PRIORITY
    best_last = found["hash"][np.argsort(worth, kind="stable")[-MOST_NGRAMS:]]

    cues = _role_changes()
    hashes = np.concatenate([best_last, list(cues)]).astype(np.uint64)
    roles = np.concatenate([np.zeros_like(best_last), list(cues.values())]).astype(np.uint64)
    entries = np.zeros(SLOTS, np.uint64)
    entries[hashes >> CHECK_BITS] = (hashes & CHECK_MASK) << CHECK_SHIFT | roles << ROLE_SHIFT
    entries[0] = 0  # Where the kernel sends a feature that it does not use.
    return entries
