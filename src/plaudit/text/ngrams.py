"""The one definition of a hashed feature, for training and for scoring."""

import numpy as np
from numpy import uint32, uint64
from numpy.typing import NDArray

from plaudit.text.characters import DIGIT, PUNCTUATION
from plaudit.text.compiling import inlined
from plaudit.text.packing import STIR
from plaudit.text.tokens import END, HASH, KIND, START, STEM, tokenise

# The features that end at each token. The last is a word's stem, or else a run of four tokens,
# since Chinese and Japanese tokens are single characters.
UNIGRAM, BIGRAM, TRIGRAM, STEM_OR_FOURGRAM = range(4)
FEATURES_PER_TOKEN = 4
FULL_STOP = ord(".")
CHAIN = uint64(0x2C1B3C6D)


def feature_space(tokens: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return np.empty((len(tokens), FEATURES_PER_TOKEN), uint32, "F")


@inlined
def _unigram(token: int) -> np.uint64:
    return uint64(token) * STIR >> uint64(32)


@inlined
def hash_features(
    data: NDArray[np.uint8],
    start: int,
    end: int,
    table: NDArray[np.uint32],
    tokens: NDArray[np.uint32],
    features: NDArray[np.uint32],
    fourgrams: bool = True,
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

    unigram = bigram = trigram = _unigram(FULL_STOP)
    for index in range(count):
        row = uint64(index)
        token = _unigram(tokens[row, HASH])
        stem, fourgram = uint64(tokens[row, STEM]), (trigram * CHAIN + token) * uint64(fourgrams)
        unigram, bigram, trigram = token, unigram * CHAIN + token, bigram * CHAIN + token
        features[row, UNIGRAM], features[row, BIGRAM] = unigram, bigram
        features[row, TRIGRAM] = trigram
        features[row, STEM_OR_FOURGRAM] = stem if tokens[row, KIND] >= DIGIT else fourgram
    return count
