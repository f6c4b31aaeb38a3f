"""Training a linear-chain CRF whose labels may be only partly known."""

from typing import NamedTuple

import numba
import numpy as np

from plaudit.topics.tagging import LABELS, SLOT_BITS

# A term goes on only from its own beginning or inside. The first row also begins a sentence.
POSSIBLE = np.array(
    [[to == 0 or to % 2 or at in (to - 1, to) for to in range(LABELS)] for at in range(LABELS)],
    bool,
)


class Examples(NamedTuple):
    sentences: np.ndarray  # Where each begins, and last the number of words.
    slots: np.ndarray  # Each word's features.
    vectors: np.ndarray  # Each word's real-valued features.
    allowed: np.ndarray  # For each word, whether each label could be the right one.


@numba.njit(cache=True, fastmath=True)
def _add_chances(potentials, moves, sign, word_gradient, move_gradient):
    """Forward-backward: add each label's and each move's chance to the gradients."""
    length = len(potentials)
    forward = np.zeros((length + 1, LABELS))
    forward[0, 0] = 1
    for word in range(length):
        for at in range(LABELS):
            for to in range(LABELS):
                forward[word + 1, to] += forward[word, at] * moves[at, to] * potentials[word, to]
        forward[word + 1] /= forward[word + 1].sum()
    backward, joint = np.ones(LABELS), np.empty((LABELS, LABELS))
    for word in range(length - 1, -1, -1):
        earlier = np.zeros(LABELS)
        for at in range(LABELS):
            for to in range(LABELS):
                onward = moves[at, to] * potentials[word, to] * backward[to]
                earlier[at] += onward
                joint[at, to] = forward[word, at] * onward
        scale = sign / joint.sum()
        for at in range(LABELS):
            for to in range(LABELS):
                word_gradient[word, to] += scale * joint[at, to]
                move_gradient[at, to] += scale * joint[at, to]
        backward = earlier / earlier.sum()


@numba.njit(cache=True, fastmath=True)
def _train(examples, order, rate, vector_rate, dropout):
    np.random.seed(0)
    sentences, slots, vectors, allowed = examples
    weights, projection = np.zeros((1 << SLOT_BITS, LABELS)), np.zeros((LABELS, vectors.shape[1]))
    transitions = np.zeros((LABELS, LABELS))
    # AdaGrad's sums. They start well above zero so that a feature seen once learns little.
    squares, transition_squares = np.ones(1 << SLOT_BITS), np.ones((LABELS, LABELS))
    projection_squares = np.ones(LABELS)
    for sentence in order:
        first, length = sentences[sentence], sentences[sentence + 1] - sentences[sentence]
        kept = (np.random.random((length, slots.shape[1])) >= dropout) / (1 - dropout)
        scores = np.zeros((length, LABELS))
        for word in range(length):
            for label in range(LABELS):
                for dimension in range(vectors.shape[1]):
                    scores[word, label] += (
                        projection[label, dimension] * vectors[first + word, dimension]
                    )
            for feature, slot in enumerate(slots[first + word]):
                for label in range(LABELS):
                    scores[word, label] += kept[word, feature] * weights[slot, label]
            scores[word] -= scores[word].max()
        potentials, moves = np.exp(scores), np.exp(transitions) * POSSIBLE

        gradient, move_gradient = np.zeros((length, LABELS)), np.zeros((LABELS, LABELS))
        _add_chances(
            potentials * allowed[first : first + length], moves, 1, gradient, move_gradient
        )
        _add_chances(potentials, moves, -1, gradient, move_gradient)

        transition_squares += move_gradient**2
        transitions += rate * move_gradient / np.sqrt(transition_squares)
        for word in range(length):
            size = (gradient[word] ** 2).sum()
            if size < 1e-6:
                continue
            for feature, slot in enumerate(slots[first + word]):
                if kept[word, feature]:
                    squares[slot] += size
                    for label in range(LABELS):
                        weights[slot, label] += (
                            rate * gradient[word, label] / np.sqrt(squares[slot])
                        )
            for label in range(LABELS):
                projection_squares[label] += gradient[word, label] ** 2
                step = vector_rate * gradient[word, label] / np.sqrt(projection_squares[label])
                for dimension in range(vectors.shape[1]):
                    projection[label, dimension] += step * vectors[first + word, dimension]
    return weights, projection, transitions


def train_crf(examples, *, epochs=10, rate=0.08, vector_rate=1.0, dropout=0.3):
    """Weights by slot and label, weights of the real-valued features, and transition scores."""
    random, count = np.random.default_rng(0), len(examples.sentences) - 1
    order = np.concatenate([random.permutation(count) for _ in range(epochs)])
    return _train(examples, order, rate, vector_rate, dropout)
