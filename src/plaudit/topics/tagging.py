"""The term tagger: a linear-chain CRF over words, their tags and their classes.

`training/terms.py` learns its weights, and `training/word_classes.py` the classes, which let it
treat a noun that it was never shown like the ones that are used in the same way.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray
from safetensors.numpy import load_file

from plaudit.text.clauses import Positions
from plaudit.text.compiling import inlined, kernel
from plaudit.text.spans import HASH_BASE
from plaudit.text.threads import map_shares
from plaudit.text.wordlists import language_file
from plaudit.text.words import split_words
from plaudit.topics.parsing import Parsed

# A word's label is 0 outside a term, `2 * kind - 1` where one begins and `2 * kind` further in.
THING, WHOLE, STATEMENT = 1, 2, 3
LABELS = 7

# What is known of a word: what `Parsed.by_type` holds, and then what its place tells. 0 is no word.
WORD, SUFFIX, PREFIX, BROAD_CLASS, FINE_CLASS, LEANING, COMMON_WORD = range(7)
TAG, PART, LISTED, NOTHING, ATTRIBUTES = range(7, 12)
INSIDE_LISTED = 8
REACH = 3

# A feature joins up to three attributes, each of the word so many places away.
FEATURES: tuple[Mapping[int, Sequence[int]], ...] = (
    *({0: (name,)} for name in (WORD, SUFFIX, PREFIX, BROAD_CLASS, FINE_CLASS)),
    *({away: (name,)} for away in (-1, 1) for name in (WORD, FINE_CLASS)),
    *({away: (name,)} for away in (-2, 2) for name in (WORD, BROAD_CLASS)),
    *({away: (LEANING, PART)} for away in (-2, -1, 0, 1, 2, 3)),
    *({away: (WORD,), 0: (name,)} for away in (-1, 1) for name in (WORD, TAG)),
    *({away: (name,), 0: (name,)} for away in (-1, 1) for name in (TAG, BROAD_CLASS)),
    *({away: (LISTED,), 0: (LISTED, PART)} for away in (-1, 1)),
    *({away: (PART,), away + 1: (PART,), away + 2: (PART,)} for away in (-2, -1, 0)),
    {-1: (WORD,), 0: (PART,), 1: (WORD,)},
    {0: (PART,), 1: (WORD,), 2: (PART,)},
    {0: (PART,), 1: (WORD,), 3: (PART,)},
    {-1: (LEANING, PART), 0: (PART,)},
)
PLACES = np.array(
    [
        [
            *((REACH + away) * ATTRIBUTES + name for away in feature for name in feature[away]),
            *2 * [NOTHING],
        ][:3]
        for feature in FEATURES
    ],
    uint64,
)
SLOT_BITS = 18
# After these come one slot for an unknown word and one for each common word.
SLOTS = uint64(1 << SLOT_BITS)
# A slot is one integer, so that adding it up takes two additions. It has a byte for each label, and
# a last one for whether a term is judged or only mentioned.
ZERO_WEIGHT, STEPS_PER_NAT = 128, 20
EVERY_OTHER_BYTE = uint64(0x00FF00FF00FF00FF)


def sentence_room(sentences: Positions) -> NDArray[np.uint64]:
    """Room for `describe_sentence` to describe any of these."""
    return np.empty((np.diff(sentences).max(initial=0) + 2 * REACH) * ATTRIBUTES, uint64)


@inlined
def describe_sentence(attributes: tuple, first: int, end: int, room: NDArray[np.uint64]) -> None:
    """Lay out each word's attributes in `room`, with `REACH` blank words at either end."""
    by_type, types, tags, parts, listed, listed_lengths = attributes
    for word in range(first - REACH, end + REACH):
        row = uint64((word - first + REACH) * ATTRIBUTES)
        for name in range(ATTRIBUTES):
            room[row + uint64(name)] = 0
        if first <= word < end:
            for name in range(TAG):
                room[row + uint64(name)] = by_type[uint64(types[word]), name]
            room[row + uint64(TAG)], room[row + uint64(PART)] = tags[word] + 1, parts[word] + 1
            # The last word of a listed phrase marks the earlier ones as inside it.
            room[row + uint64(LISTED)] = listed[word]
            for earlier in range(1, min(listed_lengths[word], word - first + 1)):
                room[row - uint64(earlier * ATTRIBUTES - LISTED)] = listed[word] + INSIDE_LISTED


@inlined
def feature_slot(room: NDArray[np.uint64], word: int, feature: int) -> np.uint64:
    row, hashed = uint64(word * ATTRIBUTES), uint64(feature + 1) << uint64(40)
    for part in range(3):
        hashed = (hashed + room[row + PLACES[feature, part]]) * HASH_BASE
    return hashed >> uint64(64 - SLOT_BITS)


@kernel
def _decode(
    attributes: tuple,
    sentences: Positions,
    weights: NDArray[np.uint64],
    transitions: NDArray[np.int64],
    room: NDArray[np.uint64],
    scores: NDArray[np.int64],
    back: NDArray[np.uint8],
    labels: NDArray[np.uint8],
    judged: NDArray[np.uint16],
) -> None:
    """Viterbi. A score's lowest three bits hold its label, so `max` finds both at once."""
    for sentence in range(len(sentences) - 1):
        first, length = sentences[sentence], sentences[sentence + 1] - sentences[sentence]
        describe_sentence(attributes, first, first + length, room)
        for label in range(LABELS):
            scores[1, label] = (-1 << 40 if label else 0) | label
        for word in range(length):
            packed = weights[SLOTS + room[uint64((REACH + word) * ATTRIBUTES + COMMON_WORD)]]
            even, odd = packed & EVERY_OTHER_BYTE, packed >> uint64(8) & EVERY_OTHER_BYTE
            for feature in range(len(PLACES)):
                packed = weights[feature_slot(room, word, feature)]
                even += packed & EVERY_OTHER_BYTE
                odd += packed >> uint64(8) & EVERY_OTHER_BYTE
            judged[first + word] = odd >> uint64(48)
            now, then, top = uint64(word & 1), uint64(~word & 1), 0
            for label in range(LABELS):
                best = scores[then, 0] + transitions[0, label]
                for previous in range(1, LABELS):
                    best = max(best, scores[then, previous] + transitions[previous, label])
                own = (odd if label & 1 else even) >> uint64(16 * (label >> 1)) & uint64(0xFFFF)
                back[uint64(word), label] = best & 7
                scores[now, label] = (best & ~7) + (np.int64(own) << 3) + label
                top = max(top, scores[now, label])
        label = top & 7
        for word in range(length - 1, -1, -1):
            labels[first + word] = label
            label = back[word, label]


class Spans(NamedTuple):
    """Runs of words, in order, and the kind of each."""

    firsts: Positions
    ends: Positions
    kinds: NDArray[np.uint8]
    labels: NDArray[np.uint8]  # For every word, as is `judged`: see `judged_odds`.
    judged: NDArray[np.uint16]

    @classmethod
    def from_labels(cls, labels: NDArray[np.uint8], judged: NDArray[np.uint16]) -> Self:
        firsts = np.flatnonzero(labels & 1)
        goes_on = np.append((labels > 0) & (labels & 1 == 0), False)[1:]
        ends = np.flatnonzero((labels > 0) & ~goes_on) + 1
        return cls(firsts, ends, (labels[firsts] + 1) // 2, labels, judged)

    def kinds_by_word(self) -> NDArray[np.uint8]:
        """The kind of the span that each word is in, or 0."""
        return (self.labels + 1) // 2

    def judged_odds(self, firsts: Positions, ends: Positions) -> NDArray[np.float64]:
        """The log-odds, from wording alone, that these terms are judged and not just named."""
        steps = self.judged[firsts] / 2 + self.judged[ends - 1] / 2
        return (steps - ZERO_WEIGHT * (len(FEATURES) + 1)) / STEPS_PER_NAT


class TermTagger(NamedTuple):
    weights: NDArray[np.uint64]
    transitions: NDArray[np.int64]

    @classmethod
    def from_tensors(cls, tensors: dict[str, NDArray[Any]]) -> Self:
        """`weights` (int8, eight columns) of some `slots`, and `transitions`."""
        weights = np.full((tensors["slots"][-1] + 1, 8), ZERO_WEIGHT, np.uint8)
        weights[tensors["slots"]] = tensors["weights"].view(np.uint8) ^ ZERO_WEIGHT
        return cls(weights.view("<u8").ravel(), tensors["transitions"].astype(np.int64) << 3)

    def tag(self, parsed: Parsed) -> Spans:
        cuts = parsed.cuts.sentences
        labels = np.empty(len(parsed.words), np.uint8)
        judged = np.empty(len(parsed.words), np.uint16)

        def decode(share: slice) -> None:
            sentences = cuts[share.start : share.stop + 1]
            room, scores = sentence_room(sentences), np.empty((2, LABELS), np.int64)
            back = np.empty((len(room) // ATTRIBUTES, LABELS), np.uint8)
            _decode(parsed.attributes(), sentences, *self, room, scores, back, labels, judged)

        map_shares(decode, parsed.words.stretch(cuts[:-1], cuts[1:]))
        return Spans.from_labels(labels, judged)


@cache
def shipped_term_tagger(language: str) -> TermTagger:
    return TermTagger.from_tensors(load_file(language_file(language, "terms.safetensors")))


class Tagged(NamedTuple):
    """Some texts in one language, with their terms marked."""

    parsed: Parsed
    spans: Spans

    @classmethod
    def of(cls, texts: pl.Series, language: str) -> Self:
        parsed = Parsed.of(split_words(texts, language))
        return cls(parsed, shipped_term_tagger(language).tag(parsed))

    def of_texts(self, texts: Positions) -> "Tagged":
        """These texts alone, in this order."""
        kept = self.parsed.words_of(texts)
        spans = Spans.from_labels(self.spans.labels[kept], self.spans.judged[kept])
        return Tagged(self.parsed.of_texts(texts), spans)
