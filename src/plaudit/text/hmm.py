"""A bigram hidden Markov part-of-speech tagger with Viterbi decoding.

Known words are looked up in lower case, because reviews use capitals for emphasis rather than for
names. An unknown word is judged by its shape and its longest known suffix, as learned from the
corpus's rare words (Brants 2000, "TnT").
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from math import prod
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from plaudit.text.buffer import TextBuffer
from plaudit.text.compiling import kernel
from plaudit.text.spans import Index, distinct_spans

LONGEST_SUFFIX = 4
RARE_WORD_COUNT = 10
FEWEST_SUFFIX_WORDS = 4
# How many sightings a shorter suffix's evidence is worth to a suffix, and a suffix's to a word.
SUFFIX_SMOOTHING, WORD_SMOOTHING = 4.0, 0.3
MOVE_SMOOTHING = 0.1
# Decoding weighs only a word's likeliest tags, which is what makes it quick.
MOST_CANDIDATES, SMALLEST_CHANCE = 4, 0.004


@cache
def _clue_steps() -> tuple[list[pl.Expr], list[pl.Expr]]:
    spelling = pl.col("spelling")
    word = spelling.str.to_lowercase().str.replace_all("[0-9]", "0").str.replace_all("’", "'")
    shape = (
        pl.when(spelling.str.contains(r"^\p{Lu}.*\p{Ll}"))
        .then(pl.lit("Aa"))
        .when(spelling.str.contains(r"\p{L}"))
        .then(pl.when(spelling.str.contains("-")).then(pl.lit("a-a")).otherwise(pl.lit("a")))
        .otherwise(pl.lit("?"))
    )
    suffixed = (
        (pl.col("shape") + pl.col("word").str.tail(length)).alias(str(length))
        for length in range(LONGEST_SUFFIX + 1)
    )
    return [word.alias("word"), (shape + " ").alias("shape")], [*suffixed, pl.col("word")]


def _clues(spellings: pl.Series) -> list[pl.Series]:
    """Ever more telling facts about each word: its shape, with longer suffixes, then itself."""
    first, second = _clue_steps()
    return spellings.to_frame("spelling").select(first).select(second).get_columns()


def _most_telling(clues: Sequence[pl.Series], known: Index) -> NDArray[np.int32]:
    """For each word, the row of `known` with its last clue that is there; 0 where none is."""
    rows = known.rows_of(pl.concat(clues)).reshape(len(clues), -1)
    best = np.zeros(rows.shape[1], np.int32)
    for found in rows:
        best = np.where(found >= 0, found, best)
    return best


@kernel
def _viterbi(
    clues: NDArray[np.int32],
    offsets: NDArray[np.int64],
    candidates: NDArray[np.uint8],
    counts: NDArray[np.uint8],
    emissions: NDArray[np.float32],
    transitions: NDArray[np.float32],
    scores: NDArray[np.float32],
    back: NDArray[np.uint8],
    tags: NDArray[np.uint8],
) -> None:
    for text in range(len(offsets) - 1):
        first, length = offsets[text], offsets[text + 1] - offsets[text]
        for at in range(length):
            clue, now = uint64(clues[first + at]), uint64(at & 1)
            previous, then = uint64(clues[first + max(at - 1, 0)]), uint64(~at & 1)
            top = np.float32(-np.inf)
            for candidate in range(counts[clue]):
                tag = candidates[clue, candidate]
                best, source = (transitions[-1, tag] if at == 0 else np.float32(-np.inf)), 0
                for option in range(counts[previous] if at else 0):
                    score = scores[then, option] + transitions[candidates[previous, option], tag]
                    if score > best:
                        best, source = score, option
                best += emissions[clue, candidate]
                scores[now, candidate], back[uint64(at), candidate] = best, source
                if best > top:
                    top, choice = best, candidate
            for candidate in range(counts[clue]):  # Keeps a long text within float32's precision.
                scores[now, candidate] -= top
        for at in range(length - 1, -1, -1):
            tags[first + at] = candidates[clues[first + at], choice]
            choice = back[at, choice]


@dataclass(frozen=True)
class HmmTagger:
    tags: tuple[str, ...]
    clues: pl.Series  # Words, and shapes with suffixes. The first stands for no clue at all.
    candidates: NDArray[np.uint8]  # Each clue's likeliest tags.
    emissions: NDArray[np.float32]  # log P(clue | candidate) but for a constant; -inf if ruled out.
    transitions: NDArray[np.float32]  # log P(column | row); the last row begins a text.

    @classmethod
    def train(cls, sentences: Iterable[Sequence[tuple[str, str]]]) -> Self:
        """Learn from sentences of `(word, tag)` pairs, with up to 255 different tags."""
        sentences = [sentence for sentence in sentences if sentence]
        pairs = list(chain.from_iterable(sentences))
        (spellings, types), (names, tags) = (
            _distinct(list(map(itemgetter(part), pairs))) for part in (0, 1)
        )
        names, tags = names.sort(), names.rank().to_numpy().astype(np.int32)[tags] - 1
        first_tags = tags[np.cumsum([0, *map(len, sentences)])[:-1]]

        # A sentence follows the last one's end too, so that a text may hold many.
        moves = _count_tags(tags[:-1], tags[1:], (len(names) + 1, len(names))) + MOVE_SMOOTHING
        moves[-1] += np.bincount(first_tags, minlength=len(names))
        transitions = np.log(moves / moves.sum(axis=1, keepdims=True))

        prior = np.bincount(tags) / len(tags)
        clues, chances = _tag_chances(spellings, types, tags, prior)
        candidates, chances = _take_likeliest(chances)
        likely = chances >= np.minimum(SMALLEST_CHANCE, chances[:, :1])
        emissions = np.where(likely, np.log(chances / prior[candidates]), -np.inf)
        weights = (emissions.astype(np.float32), transitions.astype(np.float32))
        return cls(tuple(names), clues, candidates, *weights)

    @cached_property
    def _index(self) -> Index:
        return Index(self.clues)

    @cached_property
    def _candidate_counts(self) -> NDArray[np.uint8]:
        return np.isfinite(self.emissions).sum(axis=1, dtype=np.uint8)

    def decode(
        self, spellings: pl.Series, types: NDArray[np.int32], offsets: NDArray[np.int64]
    ) -> NDArray[np.uint8]:
        """Positions in `tags` for the words `spellings[types]`, which `offsets` cuts into texts."""
        clues = _most_telling(_clues(spellings), self._index)[types]
        model = self.candidates, self._candidate_counts, self.emissions, self.transitions
        scores = np.empty((2, MOST_CANDIDATES), np.float32)
        back = np.empty((np.diff(offsets).max(initial=0), MOST_CANDIDATES), np.uint8)
        tags = np.empty(len(types), np.uint8)
        _viterbi(clues, offsets, *model, scores, back, tags)
        return tags

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """The tags of sentences that are already split into words."""
        offsets = np.cumsum([0, *map(len, sentences)])
        decoded = self.decode(*_distinct(list(chain.from_iterable(sentences))), offsets)
        tags = np.array(self.tags, object)[decoded].tolist()
        return [tags[first:end] for first, end in pairwise(offsets.tolist())]

    def save(self, path: Path) -> None:
        tensors: dict[str, NDArray[Any]] = {
            "tags": np.frombuffer("\n".join(self.tags).encode(), np.uint8),
            "clues": np.frombuffer("\n".join(self.clues).encode(), np.uint8),
            "candidates": self.candidates,
            "emissions": self.emissions.astype(np.float16),
            "transitions": self.transitions,
        }
        save_file(tensors, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = load_file(path)
        tags, clues = (saved[name].tobytes().decode().split("\n") for name in ("tags", "clues"))
        weights = saved["emissions"].astype(np.float32), saved["transitions"]
        return cls(tuple(tags), pl.Series(clues), saved["candidates"], *weights)


def _distinct(words: list[str]) -> tuple[pl.Series, NDArray[np.int32]]:
    return distinct_spans(TextBuffer.from_series(pl.Series(words, dtype=pl.String)))


def _count_tags(
    rows: NDArray[np.int32], tags: NDArray[np.int32], shape: tuple[int, int]
) -> NDArray[np.int64]:
    return np.bincount(rows * np.int64(shape[1]) + tags, minlength=prod(shape)).reshape(shape)


def _take_likeliest(chances: NDArray[np.float64]) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """Each row's likeliest columns and their chances, which are struck out of it."""
    rows, columns, values = np.arange(len(chances)), [], []
    for _ in range(min(MOST_CANDIDATES, chances.shape[1])):
        columns.append(chances.argmax(axis=1))
        values.append(chances[rows, columns[-1]])
        chances[rows, columns[-1]] = -1
    return np.column_stack(columns).astype(np.uint8), np.column_stack(values)


def _tag_chances(
    spellings: pl.Series,
    types: NDArray[np.int32],
    tags: NDArray[np.int32],
    prior: NDArray[np.float64],
) -> tuple[pl.Series, NDArray[np.float64]]:
    """Every clue with P(tag | clue), each smoothed towards the less telling clue before it."""
    *suffixes, lower = _clues(spellings)
    words, word_of = distinct_spans(TextBuffer.from_series(lower))
    is_rare = (np.bincount(word_of[types]) <= RARE_WORD_COUNT)[word_of[types]]
    rare_types, rare_tags = types[is_rare], tags[is_rare]

    known, chances = pl.Series([""]), prior[np.newaxis]

    def learn(clues: pl.Series, counts: NDArray[np.int64], expected: NDArray[np.float64]) -> None:
        nonlocal known, chances
        smoothed = counts + expected
        known = pl.concat([known, clues])
        chances = np.concatenate([chances, smoothed / smoothed.sum(axis=1, keepdims=True)])

    fallbacks = np.zeros(len(spellings), np.int32)  # The row of each spelling's best clue so far.
    for suffix in suffixes:
        clues, clue_of = distinct_spans(TextBuffer.from_series(suffix))
        rows = clue_of[rare_types]
        is_new = np.bincount(rows, minlength=len(clues)) >= FEWEST_SUFFIX_WORDS
        is_new &= Index(known).rows_of(clues) < 0  # A short word is all of several suffixes.
        before = np.empty(len(clues), np.int32)
        before[clue_of] = fallbacks
        counts = _count_tags(rows, rare_tags, (len(clues), len(prior)))
        learn(clues.filter(is_new), counts[is_new], SUFFIX_SMOOTHING * chances[before[is_new]])
        found = Index(known).rows_of(clues)[clue_of]
        fallbacks = np.where(found >= 0, found, fallbacks)

    # A word may have been seen only with a capital, so its suffix is read in lower case.
    before = _most_telling(_clues(words)[:-1], Index(known))
    counts = _count_tags(word_of[types], tags, (len(words), len(prior)))
    learn(words, counts, WORD_SMOOTHING * chances[before])
    return known, chances
