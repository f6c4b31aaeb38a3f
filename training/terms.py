"""Rebuild each language's term tagger from the model-labelled sentences and zh/jd_food's spans."""

import json
import sys
from itertools import pairwise

import numba
import numpy as np
import polars as pl
from safetensors.numpy import save_file

from plaudit.text.wordlists import language_file
from plaudit.topics import tagging
from plaudit.topics.tagging import LABELS, STATEMENT, THING, WHOLE, Parsed
from training.corpora import LANGUAGES, corpus
from training.crf import POSSIBLE, Examples, train_crf
from training.sentences import labelled_sentences
from training.word_classes import build_word_classes

KINDS = {"thing": THING, "whole": WHOLE, "statement": STATEMENT}
STEPS_PER_NAT = 20
# Its targets follow rules of their own, which would swamp the sentences of every other domain.
JD_FOOD_ROWS = 1200
# A CRF's likeliest path misses more terms than it invents, and this evens them up.
OUTSIDE_PENALTY = 0.3


def labelled_terms(language: str) -> list[tuple[str, list[tuple[int, int, int]], bool]]:
    """Texts, their terms as `(start, end, kind)`, and whether all kinds were marked."""
    labelled = []
    for text, opinions in labelled_sentences(language).select("text", "opinions").rows():
        fields = [opinion.split(":") for opinion in (opinions or "").split()]
        terms = [(*map(int, span.split("-")), KINDS[kind]) for span, kind, _ in fields]
        labelled.append((text, terms, True))
    return labelled


def jd_food_targets(rows: pl.DataFrame) -> list[tuple[str, list[tuple[int, int, int]], bool]]:
    return [
        (
            text,
            [(t["head"], t["tail"], THING) for a in json.loads(aspects) for t in a["target"]],
            False,
        )
        for text, aspects in rows.select("text", "aspects").rows()
    ]


@numba.njit
def _all_slots(attributes, sentences, room, slots):
    for first, end in zip(sentences[:-1], sentences[1:]):  # noqa: B905
        tagging.describe_sentence(attributes, first, end, room)
        for word in range(end - first):
            for feature in range(slots.shape[1]):
                slots[first + word, feature] = tagging.feature_slot(room, word, feature)


def feature_slots(parsed: Parsed) -> np.ndarray:
    slots = np.empty((len(parsed.words), len(tagging.FEATURES)), np.int32)
    sentences = parsed.cuts.sentences
    _all_slots(parsed.attributes(), sentences, tagging.sentence_room(sentences), slots)
    return slots


def allowed_labels(parsed: Parsed, labelled: list) -> np.ndarray:
    table = parsed.words.table()
    middles = ((table["start"] + table["end"]) / 2).to_numpy()
    labels = np.zeros(len(table), np.int64)
    for (_, terms, _), (first, end) in zip(labelled, pairwise(parsed.words.offsets), strict=True):
        for start, stop, kind in terms:
            inside = first + np.flatnonzero(
                (middles[first:end] >= start) & (middles[first:end] <= stop)
            )
            if not labels[inside].any():
                labels[inside] = 2 * kind
                labels[inside[:1]] -= 1
    begins = parsed.cuts.sentences[:-1]
    labels[begins] -= (labels[begins] > 0) & (labels[begins] % 2 == 0)
    allowed = np.eye(LABELS, dtype=bool)[labels]
    is_complete = np.array([complete for *_, complete in labelled])[table["text"]]
    allowed[~is_complete & (labels == 0), 2 * WHOLE - 1 :] = True
    return allowed


def train_term_tagger(labelled: list, language: str, vectors: np.ndarray) -> dict[str, np.ndarray]:
    """The tensors of a `TermTagger`. `vectors` has a row for each common word."""
    parsed = Parsed.read(pl.Series([text for text, *_ in labelled]), language)
    vectors = np.vstack([np.zeros(vectors.shape[1]), vectors]).astype(np.float32)
    by_word = vectors[parsed.by_type[parsed.words.types, tagging.COMMON_WORD]]
    allowed = allowed_labels(parsed, labelled)
    examples = Examples(parsed.cuts.sentences, feature_slots(parsed), by_word, allowed)
    weights, projection, transitions = train_crf(examples)
    transitions[:, 0] -= OUTSIDE_PENALTY

    steps = np.rint(np.vstack([weights, vectors @ projection.T]) * STEPS_PER_NAT).clip(-127, 127)
    is_kept = np.abs(steps).max(axis=1) > 1
    is_kept[-1] = True
    moves = np.where(POSSIBLE, np.rint(transitions * STEPS_PER_NAT), -30_000)
    return {
        "slots": np.flatnonzero(is_kept).astype(np.int32),
        "weights": steps[is_kept].astype(np.int8),
        "transitions": moves.astype(np.int16),
    }


def training_terms(language: str) -> list:
    labelled = labelled_terms(language)
    if language == "zh":
        labelled += jd_food_targets(
            corpus("zh/jd_food").filter("pool").sample(JD_FOOD_ROWS, seed=0)
        )
    return labelled


def main() -> None:
    for language in sys.argv[1:] or LANGUAGES:
        vectors = build_word_classes(language)
        tensors = train_term_tagger(training_terms(language), language, vectors)
        save_file(tensors, language_file(language, "terms.safetensors"))


if __name__ == "__main__":
    main()
