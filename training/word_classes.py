"""Word classes for the term tagger: words that the pool uses in the same way share one.

Words are described by their neighbours (positive pointwise mutual information, reduced by SVD) and
clustered with k-means. A word's leaning is how far it sides with good or bad reviews.
"""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from plaudit.text.spans import Index
from plaudit.text.wordlists import language_file
from plaudit.text.words import Words, split_words
from training.corpora import pool

MOST_BYTES_A_SET = 12_000_000
MOST_BYTES = {"en/amazon24": 50_000_000, "en/blitzer": 20_000_000, "ja/hotels": 20_000_000}
MOST_WORDS, FEWEST_SIGHTINGS, CONTEXT_WORDS = 24_000, 8, 4000
# The nearest neighbours on each side tell a word's grammar, and the rest its subject.
CONTEXTS = ((-1,), (1,), (-3, -2, 2, 3))
DIMENSIONS = 80
CLASS_COUNTS = {"broad": 60, "fine": 500}
LEANING_STEPS = (-0.9, -0.4, 0.4, 0.9)
LEANING_SMOOTHING = 20


def pool_words(language: str) -> list[tuple[Words, pl.Series]]:
    """Each set's words, and its reviews' labels."""
    found = []
    for name, rows in pool(language).items():
        rows = rows.sample(fraction=1, shuffle=True, seed=0)
        size = pl.col("text").str.len_bytes().cum_sum()
        rows = rows.filter(size < MOST_BYTES.get(name, MOST_BYTES_A_SET))
        found.append((split_words(rows["text"], language), rows["label"]))
    return found


def common_words(sets: list[tuple[Words, pl.Series]]) -> pl.Series:
    counted = [words.vocabulary.select("base", count=np.bincount(words.types)) for words, _ in sets]
    counts = pl.concat(counted).group_by("base").sum().sort("count", "base", descending=True)
    printable = ~pl.col("base").str.contains(r"[\s\p{C}]|^$")
    return counts.filter(printable, pl.col("count") >= FEWEST_SIGHTINGS)["base"].head(MOST_WORDS)


def word_vectors(sequences: list[np.ndarray], size: int) -> np.ndarray:
    blocks = []
    for distances in CONTEXTS:
        counts = sparse.csr_array((size, CONTEXT_WORDS), dtype=np.float32)
        for sequence in sequences:
            for distance in distances:
                context = np.roll(sequence, -distance)
                seen = (sequence >= 0) & (context >= 0) & (context < CONTEXT_WORDS)
                pairs = sequence[seen], context[seen]
                counts += sparse.csr_array((np.ones(seen.sum(), np.float32), pairs), counts.shape)
        counts = counts.tocoo()
        context_share = counts.sum(axis=0) ** 0.75
        expected = counts.sum(axis=1)[counts.row] * context_share[counts.col] / context_share.sum()
        counts.data = np.log(counts.data / expected).clip(0)
        blocks.append(normalize(counts.tocsr()))
    left, strengths, _ = randomized_svd(sparse.hstack(blocks), DIMENSIONS, n_iter=3, random_state=0)
    return normalize(left * np.sqrt(strengths))


def leanings(
    sets: list[tuple[Words, pl.Series]], sequences: list[np.ndarray], size: int
) -> np.ndarray:
    """Log-odds against what each set's own balance would give, so that no subject leans."""
    observed, expected = np.zeros((2, 2, size))
    for (words, labels), sequence in zip(sets, sequences, strict=True):
        label = np.repeat(labels.fill_null(-1).to_numpy(), np.diff(words.offsets))
        counts = np.array(
            [
                np.bincount(sequence[(label == side) & (sequence >= 0)], None, size)
                for side in (0, 1)
            ]
        )
        observed += counts
        expected += counts.sum(axis=0) * counts.sum(axis=1, keepdims=True) / max(counts.sum(), 1)
    ratios = np.log((observed + LEANING_SMOOTHING) / (expected + LEANING_SMOOTHING))
    return np.digitize(ratios[1] - ratios[0], LEANING_STEPS) - 2


def build_word_classes(language: str) -> np.ndarray:
    """Write the language's `classes.tsv`, and return a vector for each of its rows."""
    sets = pool_words(language)
    bases = common_words(sets)
    sequences = [Index(bases).rows_of(words.vocabulary["base"])[words.types] for words, _ in sets]
    vectors = word_vectors(sequences, len(bases))
    weights = 1 / np.sqrt(np.arange(len(bases)) + 200)  # Common words deserve finer classes.
    classes = {
        name: KMeans(count, random_state=0, max_iter=30).fit(vectors, None, weights).labels_
        for name, count in CLASS_COUNTS.items()
    }
    table = pl.DataFrame(
        {"base": bases, **classes, "leaning": leanings(sets, sequences, len(bases))}
    )
    table.write_csv(language_file(language, "classes.tsv"), separator="\t", quote_style="never")
    return vectors
