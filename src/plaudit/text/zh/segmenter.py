"""Chinese words and their tags, from jieba. Traditional characters are read as Simplified."""

from collections import Counter
from functools import cache
from itertools import chain

import numpy as np
import polars as pl
import rjieba

from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import CODE_MASK, HAN, KIND_SHIFT, character_table
from plaudit.text.spans import distinct_spans
from plaudit.text.wordlists import replacements
from plaudit.text.words import Part, TagSet, Words, folded, gapless_words, has_no_letter

# Any other tag counts as the one named by its first letter, or failing that as the first here.
TAG_NAMES = "x w n nr ns nt nz eng v vn a an ad b z zg i l d r p u uj ul y c m q f s t k"
JIEBA_TAGS = TagSet.by_prefix(
    TAG_NAMES.split(),
    {
        Part.PUNCTUATION: "w",
        Part.NAME: "nr ns nt",
        Part.NOUN: "n vn an eng s",
        Part.VERB: "v",
        Part.ADVERB: "d ad zg",
        Part.ADJECTIVE: "a b z i l",
        Part.PRONOUN: "r",
        Part.PARTICLE: "p u y f k",
        Part.CONJUNCTION: "c",
        Part.NUMBER: "m q",
    },
)
_TAG_NUMBERS = {name: number for number, name in enumerate(JIEBA_TAGS.names)}
_SPELLING = pl.col("spelling")
_FORM = folded(_SPELLING)
_DESCRIPTION = (
    _FORM.alias("form"),
    _FORM.alias("base"),
    _FORM.str.replace("^(..+)儿$", "${1}").alias("stem"),
    pl.when(has_no_letter(_SPELLING)).then(_TAG_NUMBERS["w"]).otherwise("tag").alias("tag"),
)
THREE_BYTE_CODES = range(0x800, 0x10000)
SCRIPT_SAMPLE = 30_000  # Characters.


@cache
def _to_simplified() -> str:
    """A table for `str.translate` that keeps every character's length in UTF-8."""
    entries = character_table()[: THREE_BYTE_CODES.stop]
    codes = entries & CODE_MASK
    folds = (entries >> KIND_SHIFT == HAN) & (codes < THREE_BYTE_CODES.stop)
    table = np.where(folds, codes, np.arange(len(entries))).astype("<u4")
    return table.tobytes().decode("utf-32-le", "surrogatepass")


def respell(names: pl.Series, texts: pl.Series) -> pl.Series:
    """Simplified names, with each character in the form that the texts use most."""
    counts, table = Counter(texts.str.join().item()[:SCRIPT_SAMPLE]), _to_simplified()
    forms = {ord(char.translate(table)): char for char, _ in reversed(counts.most_common())}
    return pl.Series([name.translate(forms) for name in names], dtype=pl.String)


@cache
def _jieba() -> rjieba.Jieba:
    """Our own copy, so that the corrections reach no other user of jieba in the process."""
    jieba = rjieba.Jieba()
    for word, tag in replacements("zh", "dictionary").items():
        jieba.add_word(word, 0 if tag == "split" else max(jieba.suggest_freq(word), 100), "x")
    return jieba


def segment(texts: pl.Series) -> Words:
    jieba, table = _jieba(), _to_simplified()
    # Guessing unknown words (`hmm`) halves the speed and glues opinions to their nouns.
    cuts = (jieba.cut(text.translate(table), hmm=False) for text in texts.to_list())
    words = pl.Series(list(chain.from_iterable(cuts)), dtype=pl.String)
    spellings, types = distinct_spans(TextBuffer.from_series(words))
    tags = pl.Series("tag", list(map(_tag, spellings.to_list())), pl.UInt8)
    vocabulary = pl.DataFrame([spellings.alias("spelling"), tags]).with_columns(_DESCRIPTION)
    return gapless_words("zh", texts, types, vocabulary, JIEBA_TAGS)


def _tag(word: str) -> int:
    """jieba's tag depends on the word alone, so each is asked about once."""
    name = replacements("zh", "dictionary").get(word) or _jieba().tag(word, hmm=False)[-1][1]
    return _TAG_NUMBERS.get(name, _TAG_NUMBERS.get(name[:1], 0))
