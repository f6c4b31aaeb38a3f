from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit.text.hmm import HmmTagger

CORPUS = [
    "the/D dog/N can/M run/V",
    "the/D can/N rusted/V",
    "a/D run/N helped/V",
    "we/P can/M run/V",
    "we/P walked/V slowly/R",
    "dogs/N barked/V loudly/R",
    "we/P waited/V calmly/R",
    "a/D dog/N jumped/V badly/R",
]


@pytest.fixture(scope="module")
def tagger():
    return HmmTagger.train([tuple(pair.split("/")) for pair in line.split()] for line in CORPUS)


def test_neighbours_settle_an_ambiguous_word(tagger):
    tagged = tagger.tag([["we", "can", "run"], ["the", "can", "rusted"], [], ["a", "run"]])
    assert tagged == [list("PMV"), list("DNV"), [], list("DN")]


def test_an_unknown_word_is_judged_by_its_suffix(tagger):
    tagged = tagger.tag([["WE", "zorped", "zorply"], ["the", "zorp", "zorped"]])
    assert tagged == [list("PVR"), list("DNV")]


@given(
    st.lists(st.sampled_from(["the", "can", "run", "we", "dog", "slowly"]), min_size=1, max_size=5)
)
def test_viterbi_finds_the_best_of_all_paths(tagger, words):
    rows = [tagger.clues.index_of(word) for word in words]
    options = [
        dict(zip(tagger.candidates[row], tagger.emissions[row], strict=True)) for row in rows
    ]

    def score(path):
        moves = sum(tagger.transitions[pair] for pair in zip([-1, *path], path, strict=False))
        return moves + sum(option[tag] for option, tag in zip(options, path, strict=True))

    found = [tagger.tags.index(tag) for tag in tagger.tag([words])[0]]
    assert score(found) == pytest.approx(max(map(score, product(*options))), abs=1e-4)


def test_a_saved_tagger_tags_the_same(tagger, tmp_path):
    tagger.save(tmp_path / "tagger.safetensors")
    loaded = HmmTagger.load(tmp_path / "tagger.safetensors")
    sentences = [["the", "can", "zorped", "slowly"], ["we", "can", "run", "42", "!"]]
    assert loaded.tag(sentences) == tagger.tag(sentences)
    np.testing.assert_array_equal(loaded.transitions, tagger.transitions)
