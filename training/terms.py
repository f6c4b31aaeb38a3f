"""Rebuild the word classes and the term tagger of each language, or of those given as arguments.

The tagger learns from the model-labelled sentences and from some of zh/jd_food's spans.
"""

import json
import sys
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np
import polars as pl
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from plaudit.text.wordlists import language_file
from plaudit.text.words import split_words
from plaudit.topics import tagging
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import LABELS, STATEMENT, STEPS_PER_NAT, THING, WHOLE
from training.corpora import LANGUAGES, corpus
from training.crf import POSSIBLE, Examples, train_crf
from training.sentences import labelled_sentences
from training.word_classes import build_word_classes

KINDS = {"thing": THING, "whole": WHOLE, "statement": STATEMENT}
# Its targets follow rules of their own, which would swamp the sentences of every other domain.
JD_FOOD_ROWS = 1200
# A CRF's likeliest path misses more terms than it invents, and this evens them up.
OUTSIDE_PENALTY = 0.3
IMPOSSIBLE_MOVE = -30_000


class Term(NamedTuple):
    start: int
    end: int
    kind: int
    is_judged: bool


class Labelled(NamedTuple):
    text: str
    terms: list[Term]
    has_every_kind: bool  # Otherwise only judged things are marked.


def labelled_terms(language: str) -> list[Labelled]:
    labelled = []
    for text, opinions in labelled_sentences(language)["text", "opinions"].rows():
        fields = [opinion.split(":") for opinion in (opinions or "").split()]
        terms = [
            Term(*map(int, at.split("-")), KINDS[kind], side != "0") for at, kind, side in fields
        ]
        labelled.append(Labelled(text, terms, True))
    return labelled


def jd_food_targets(rows: pl.DataFrame) -> list[Labelled]:
    labelled = []
    for text, aspects in rows["text", "aspects"].rows():
        targets = [target for aspect in json.loads(aspects) for target in aspect["target"]]
        terms = [Term(target["head"], target["tail"], THING, True) for target in targets]
        labelled.append(Labelled(text, terms, False))
    return labelled


@numba.njit
def _all_slots(attributes, sentences, room, slots):
    for sentence in range(len(sentences) - 1):
        first, end = sentences[sentence], sentences[sentence + 1]
        tagging.describe_sentence(attributes, first, end, room)
        for word in range(end - first):
            for feature in range(slots.shape[1]):
                slots[first + word, feature] = tagging.feature_slot(room, word, feature)


def feature_slots(parsed: Parsed) -> np.ndarray:
    slots = np.empty((len(parsed.words), len(tagging.FEATURES)), np.int32)
    sentences = parsed.cuts.sentences
    _all_slots(parsed.attributes(), sentences, tagging.sentence_room(sentences), slots)
    return slots


def word_labels(parsed: Parsed, labelled: list[Labelled]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's label, and whether it is in a judged term. A word lies where its middle does."""
    table = parsed.words.table()
    middles = ((table["start"] + table["end"]) / 2).to_numpy()
    labels, is_judged = np.zeros(len(table), np.int64), np.zeros(len(table), bool)
    for example, (first, end) in zip(labelled, pairwise(parsed.words.offsets), strict=True):
        for term in example.terms:
            own = middles[first:end]
            inside = first + np.flatnonzero((own >= term.start) & (own <= term.end))
            if not labels[inside].any():
                labels[inside], is_judged[inside] = 2 * term.kind, term.is_judged
                labels[inside[:1]] -= 1
    begins = parsed.cuts.sentences[:-1]
    labels[begins] -= (labels[begins] > 0) & (labels[begins] % 2 == 0)
    return labels, is_judged


def judgement_weights(slots: np.ndarray, is_judged: np.ndarray) -> np.ndarray:
    """By slot, the log-odds that a word's term is judged rather than only mentioned."""
    rows = np.repeat(np.arange(len(slots), dtype=np.int32), slots.shape[1])
    shape = len(slots), int(tagging.SLOTS)
    features = sparse.csr_array((np.ones(slots.size), (rows, slots.ravel())), shape)
    regression = LogisticRegression(C=0.1, solver="liblinear", fit_intercept=False, random_state=0)
    return regression.fit(features, is_judged).coef_[0]


def train_term_tagger(labelled: list[Labelled], language: str, vectors: np.ndarray) -> dict:
    """The tensors of a `TermTagger`. `vectors` has a row for each common word."""
    parsed = Parsed.of(split_words(pl.Series([example.text for example in labelled]), language))
    slots, (labels, is_judged) = feature_slots(parsed), word_labels(parsed, labelled)
    is_complete = np.repeat(
        [example.has_every_kind for example in labelled], np.diff(parsed.words.offsets)
    )
    allowed = np.eye(LABELS, dtype=bool)[labels]
    allowed[~is_complete & (labels == 0), 2 * WHOLE - 1 :] = True

    vectors = np.vstack([np.zeros(vectors.shape[1]), vectors]).astype(np.float32)
    by_word = vectors[parsed.by_type[parsed.words.types, tagging.COMMON_WORD]]
    by_slot, projection, moves = train_crf(Examples(parsed.cuts.sentences, slots, by_word, allowed))
    moves[:, 0] -= OUTSIDE_PENALTY
    in_term = is_complete & (labels > 0)
    judgement = judgement_weights(slots[in_term], is_judged[in_term])

    weights = np.block(
        [[by_slot, judgement[:, None]], [vectors @ projection.T, np.zeros((len(vectors), 1))]]
    )
    steps = np.rint(weights * STEPS_PER_NAT).clip(-127, 127).astype(np.int8)
    is_kept = np.abs(steps).max(axis=1) > 1
    is_kept[-1] = True  # The last slot gives the table its size.
    return {
        "slots": np.flatnonzero(is_kept).astype(np.int32),
        "weights": steps[is_kept],
        "transitions": np.where(POSSIBLE, moves * STEPS_PER_NAT, IMPOSSIBLE_MOVE).astype(np.int16),
    }


def main() -> None:
    for language in sys.argv[1:] or LANGUAGES:
        vectors, labelled = build_word_classes(language), labelled_terms(language)
        if language == "zh":
            food = corpus("zh/jd_food").filter("pool").sample(JD_FOOD_ROWS, seed=0)
            labelled += jd_food_targets(food)
        tensors = train_term_tagger(labelled, language, vectors)
        save_file(tensors, language_file(language, "terms.safetensors"))


if __name__ == "__main__":
    main()
