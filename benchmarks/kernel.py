"""How near the scoring kernel is to loops that only hash the same bytes, on one thread."""

import numpy as np
from numpy import uint64

from benchmarks.measuring import show, timed
from benchmarks.samples import distinct_texts
from plaudit.models.fast import built_in_fast
from plaudit.models.fast_kernel import FOURGRAMS, context_space, score_texts
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import character_table
from plaudit.text.compiling import kernel
from plaudit.text.ngrams import feature_space, hash_features
from plaudit.text.tokens import token_space
from training.corpora import LANGUAGES

REVIEWS, RUNS = 50_000, 7
FNV_START, FNV_PRIME = uint64(0xCBF29CE484222325), uint64(0x100000001B3)


@kernel
def hash_bytes(data, starts, ends, hashes):
    """FNV-1a, as fastText hashes its words."""
    for text in range(len(starts)):
        hashed = FNV_START
        for at in range(starts[text], ends[text]):
            hashed = (hashed ^ data[uint64(at)]) * FNV_PRIME
        hashes[text] = hashed


@kernel
def hash_ngrams(data, starts, ends, table, tokens, features):
    for text in range(len(starts)):
        hash_features(data, starts[text], ends[text], table, tokens, features, FOURGRAMS)


def rates(language):
    texts, model = TextBuffer.from_series(distinct_texts(language, REVIEWS)), built_in_fast()
    spans, tokens = (texts.data, texts.starts, texts.ends), token_space(texts.starts, texts.ends)
    table, room = character_table(), (tokens, feature_space(tokens))
    weighing = model.entries, model.steps, *room, *context_space(tokens), np.empty((REVIEWS, 3))
    loops = {
        "hashing bytes": (hash_bytes, *spans, np.empty(REVIEWS, uint64)),
        "hashing n-grams": (hash_ngrams, *spans, table, *room),
        "scoring": (score_texts, *spans, table, *weighing),
    }
    megabytes = (texts.ends - texts.starts).sum() / 1e6
    found = {name: megabytes / timed(*call, runs=RUNS)[1] for name, call in loops.items()}
    share = 100 * found["scoring"] / found["hashing bytes"]
    return {"MB/s": language, **found, "scoring as % of hashing bytes": share}


if __name__ == "__main__":
    show([rates(language) for language in LANGUAGES], decimals=0)
