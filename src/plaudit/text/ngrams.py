"""The one definition of a hashed feature, for training and for scoring."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from plaudit.text.characters import DIGIT, PUNCTUATION
from plaudit.text.compiling import inlined
from plaudit.text.tokens import END, HASH, KIND, START, STEM, tokenise

# The features that end at each token. The last is a word's stem, or else a run of four tokens,
# since Chinese and Japanese tokens are single characters.
UNIGRAM, BIGRAM, TRIGRAM, STEM_OR_FOURGRAM = range(4)
FEATURES_PER_TOKEN = 4
FULL_STOP = ord(".")


def feature_space(tokens: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return np.empty((len(tokens), FEATURES_PER_TOKEN), uint32)


@inlined
def _chain(earlier: int, token: int) -> int:
    """The hash of a run of tokens, from that of the run before its last one."""
    mixed = (earlier ^ earlier >> 15) * 0x2C1B3C6D + token * 0x9E3779B1
    return mixed & 0xFFFFFFFF


@inlined
def hash_features(
    data: NDArray[np.uint8],
    start: int,
    end: int,
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
) -> int:
    """Fill a row of `tokens` and of `features` for each token of a text, and count the rows.

    A feature's slot in a table of 2**n weights is the top n bits of its hash. A text is read as
    if it lay between full stops, so a sentence has the same features alone and in a review.
    """
    count = tokenise(data, start, end, table, tokens)
    if count and tokens[uint64(count - 1), KIND] != PUNCTUATION:
        stop = uint64(count)
        tokens[stop, HASH], tokens[stop, STEM], tokens[stop, KIND] = (
            FULL_STOP,
            FULL_STOP,
            PUNCTUATION,
        )
        tokens[stop, START] = tokens[stop, END] = end - start
        count += 1

    unigram = bigram = trigram = _chain(0, FULL_STOP)
    for index in range(count):
        row = uint64(index)
        token = np.int64(tokens[row, HASH])
        stem, fourgram = _chain(1, tokens[row, STEM]), _chain(trigram, token)
        unigram, bigram, trigram = _chain(0, token), _chain(unigram, token), _chain(bigram, token)
        features[row, UNIGRAM], features[row, BIGRAM] = unigram, bigram
        features[row, TRIGRAM] = trigram
        features[row, STEM_OR_FOURGRAM] = stem if tokens[row, KIND] >= DIGIT else fourgram
    return count
