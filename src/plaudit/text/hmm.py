"""A bigram hidden Markov part-of-speech tagger with Viterbi decoding.

Known words are looked up in lower case, because reviews use capitals for emphasis rather than for
names. An unknown word is judged by its shape and its longest known suffix, as learned from the
corpus's rare words (Brants 2000, "TnT").
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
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
# Decoding weighs only a word's likeliest tags, which is what makes it quick.
MOST_CANDIDATES, SMALLEST_CHANCE = 4, 0.004


def _clues(spellings: pl.Series) -> list[pl.Series]:
    """Ever more telling facts about each word: its shape, with longer suffixes, then itself."""
    spelling = pl.col("spelling")
    word = spelling.str.to_lowercase().str.replace_all("[0-9]", "0").str.replace_all("’", "'")
    shape = (
        pl.when(spelling.str.contains(r"^\p{Lu}.*\p{Ll}"))
        .then(pl.lit("Aa"))
        .when(spelling.str.contains(r"\p{L}"))
        .then(pl.when(spelling.str.contains("-")).then(pl.lit("a-a")).otherwise(pl.lit("a")))
        .otherwise(pl.lit("?"))
    )
    described = spellings.to_frame("spelling").select(word=word, shape=shape + " ")
    suffixed = (
        (pl.col("shape") + pl.col("word").str.tail(length)).alias(str(length))
        for length in range(LONGEST_SUFFIX + 1)
    )
    return described.select(*suffixed, "word").get_columns()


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
        rows = [(*pair, at == 0) for sentence in sentences for at, pair in enumerate(sentence)]
        words, tag_names, begins = pl.DataFrame(rows, orient="row").get_columns()
        names = tag_names.unique().sort()
        tags = Index(names).rows_of(tag_names)

        # A sentence follows the last one's end too, so that a text may hold many.
        pairs = np.full((len(names) + 1, len(names)), 0.1)
        np.add.at(pairs, (tags[:-1], tags[1:]), 1)
        np.add.at(pairs[-1], tags[begins], 1)
        transitions = np.log(pairs / pairs.sum(axis=1, keepdims=True))

        prior = np.bincount(tags) / len(tags)
        clues, chances = _tag_chances(words, tags, prior)
        candidates = np.argsort(-chances, axis=1, kind="stable")[:, :MOST_CANDIDATES]
        chances = np.take_along_axis(chances, candidates, axis=1)
        likely = chances >= np.minimum(SMALLEST_CHANCE, chances[:, :1])
        emissions = np.where(likely, np.log(chances / prior[candidates]), -np.inf)
        weights = (emissions.astype(np.float32), transitions.astype(np.float32))
        return cls(tuple(names), clues, candidates.astype(np.uint8), *weights)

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
        words = pl.Series(list(chain.from_iterable(sentences)), dtype=pl.String)
        offsets = np.cumsum([0, *map(len, sentences)])
        decoded = self.decode(*distinct_spans(TextBuffer.from_series(words)), offsets)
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


def _tag_chances(
    words: pl.Series, tags: NDArray[np.int32], prior: NDArray[np.float64]
) -> tuple[pl.Series, NDArray[np.float64]]:
    """Every clue with P(tag | clue), each smoothed towards the less telling clue before it."""
    *suffixes, lower = _clues(words)
    rare = lower.to_frame().select(pl.len().over("word") <= RARE_WORD_COUNT).to_series().to_numpy()
    known, chances = pl.Series([""]), prior[np.newaxis]
    for level, clues in enumerate([*suffixes, lower]):
        is_word = clues is lower
        seen = np.flatnonzero(rare | is_word)
        distinct = clues.gather(seen).unique(maintain_order=True)
        rows = Index(distinct).rows_of(clues.gather(seen))
        counts = np.zeros((len(distinct), len(prior)))
        np.add.at(counts, (rows, tags[seen]), 1)

        example = np.empty(len(distinct), np.int64)
        example[rows] = seen
        # A word's first sighting may have had a capital, so its suffix is read in lower case.
        before = _clues(distinct)[:-1] if is_word else [s.gather(example) for s in suffixes[:level]]
        index = Index(known)
        counts += (WORD_SMOOTHING if is_word else SUFFIX_SMOOTHING) * (
            chances[_most_telling(before, index)] if before else prior
        )
        sightings = np.bincount(rows, minlength=len(distinct))
        kept = (is_word | (sightings >= FEWEST_SUFFIX_WORDS)) & (index.rows_of(distinct) < 0)
        known = pl.concat([known, distinct.filter(kept)])
        chances = np.concatenate([chances, (counts / counts.sum(axis=1, keepdims=True))[kept]])
    return known, chances
