"""Rebuild the table of evidence that tells English from other languages in Latin letters."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from plaudit.models.tokenising import hash_words
from plaudit.text import languages
from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import LATIN, character_table
from plaudit.text.compiling import kernel
from plaudit.text.tokens import KIND, token_space, tokenise
from training.corpora import CORPORA, pool
from training.sentences import written_sentences

WORDS_PER_SET = 30_000
# Languages with little text are repeated up to this, and the few written reviews many times over.
LEAST_WORDS_PER_LANGUAGE, WORDS_PER_SENTENCE = 8_000, 8
REPEATS_OF_WRITTEN = 20
# Regression gives a rare spelling little weight however foreign it is. Naive Bayes adds some.
NAIVE_BAYES_SHARE, SMOOTHING = 0.1, 0.3
LONGEST_SNIPPET = 4


@kernel
def _fill_slots(data, starts, ends, table, tokens, slots, offsets):
    for row in range(len(starts)):
        filled = offsets[row]
        for token in tokens[: tokenise(data, starts[row], ends[row], table, tokens)]:
            if token[KIND] == LATIN:
                filled += languages.word_slots(data, starts[row], token, table, slots[filled:])
        offsets[row + 1] = filled


def features(snippets: pl.Series) -> csr_array:
    texts = TextBuffer.from_series(snippets)
    slots = np.empty(5 * len(texts.data), np.uint32)
    offsets = np.zeros(len(texts) + 1, np.int32)
    tokens = token_space(texts.starts, texts.ends)
    _fill_slots(texts.data, texts.starts, texts.ends, character_table(), tokens, slots, offsets)
    columns = slots[: offsets[-1]].astype(np.int32)
    shape = len(texts), 1 << languages.EVIDENCE_BITS
    return csr_array((np.ones(len(columns)), columns, offsets), shape=shape)


def snippets(texts: pl.Series, words: int, seed: int) -> pl.Series:
    """Runs of a few words, since long texts are easy and teach nothing."""
    found = texts.shuffle(seed).str.extract_all(r"\S+").explode().drop_nulls().head(words)
    found = found.gather(np.arange(words) % len(found))
    runs = np.cumsum(np.random.default_rng(seed).random(words) < 2 / (1 + LONGEST_SNIPPET))
    table = pl.DataFrame({"run": runs, "word": found})
    return table.group_by("run", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]


def other_languages() -> pl.DataFrame:
    """Nine sentences in ten. The rest measure the result."""
    rows = pl.read_parquet(CORPORA / "raw" / "other_languages.parquet").with_row_index()
    return rows.filter(pl.col("index") % 10 != 0, pl.col("text").str.contains(r"^\W*\p{Latin}"))


def common_words(english: pl.Series, steps: np.ndarray) -> np.ndarray:
    """Where two words want one slot, the commoner gets it."""
    found = english.str.to_lowercase().str.extract_all(r"[a-z]+").explode().drop_nulls()
    counts = found.alias("word").value_counts().filter(pl.col("count") > 1)
    words = counts.sort("count", "word")["word"]
    hashes = hash_words(words)
    table = np.zeros((languages.COMMON_SLOTS, 2), np.int64)
    table[hashes % len(table)] = np.column_stack([hashes, features(words) @ steps])
    return table


def main() -> None:
    english = [snippets(rows["text"], WORDS_PER_SET, 0) for rows in pool("en").values()]
    english += [written_sentences(name)["text"] for name in ("en", "en-expressions")] * 2
    other = [
        snippets(rows["text"], max(LEAST_WORDS_PER_LANGUAGE, WORDS_PER_SENTENCE * len(rows)), 0)
        for _, rows in other_languages().group_by("language", maintain_order=True)
    ]
    other += [written_sentences("other")["text"]] * REPEATS_OF_WRITTEN
    # People often type without accents.
    other += [part.str.normalize("NFD").str.replace_all(r"\p{Mn}", "")[::3] for part in other]

    is_english = np.repeat([True, False], [sum(map(len, english)), sum(map(len, other))])
    model = LogisticRegression(C=0.3, fit_intercept=False, solver="liblinear", dual=True)
    counts = features(pl.concat(english + other))
    model.set_params(random_state=0, tol=0.1).fit(counts, is_english)
    in_english, in_others = counts.T @ is_english, counts.T @ ~is_english
    in_others *= in_english.sum() / in_others.sum()
    ratios = np.log((in_english + SMOOTHING) / (in_others + SMOOTHING))
    evidence = model.coef_[0] + NAIVE_BAYES_SHARE * ratios
    steps = np.round(evidence * languages.STEPS_PER_NAT).clip(-127, 127)
    np.save(languages.EVIDENCE_PATH, steps.astype(np.int8))
    np.save(languages.COMMON_PATH, common_words(pl.concat(english), steps))


if __name__ == "__main__":
    main()
