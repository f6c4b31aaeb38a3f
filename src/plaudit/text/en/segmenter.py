"""English words, split as the Penn Treebank splits them ("do", "n't"), and their Penn tags."""

from functools import cache

import numpy as np
import polars as pl
from numpy import uint64
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.characters import DIGIT, IGNORED, KIND_SHIFT, SPACE, character_table
from plaudit.text.compiling import inlined, kernel
from plaudit.text.hmm import HmmTagger
from plaudit.text.spans import distinct_spans
from plaudit.text.tokens import read_character
from plaudit.text.wordlists import language_file, replacements
from plaudit.text.words import Part, TagSet, Words, folded, has_no_letter

TAGGER_PATH = language_file("en", "tagger.safetensors")
PENN_PARTS = {
    Part.PUNCTUATION: ". , : ( ) '' SYM",
    Part.NAME: "NNP",
    Part.NOUN: "NN",
    Part.VERB: "VB",
    Part.ADJECTIVE: "JJ",
    Part.ADVERB: "RB",
    Part.AUXILIARY: "MD",
    Part.DETERMINER: "DT PDT PRP$ POS",
    Part.PRONOUN: "PRP EX W",
    Part.PARTICLE: "IN TO RP",
    Part.CONJUNCTION: "CC",
    Part.NUMBER: "CD",
}
BLANK, HYPHEN, FULL_STOP, COMMA, COLON, LETTER_N, LETTER_T = b" -.,:nt"
LONGEST_CLITIC = 2

PLURAL = (
    (r"([^aeiou ]..+)ies$", "${1}y"),
    (r"(ch|sh|ss|x)es$|(..[^sui' ])s$", "${1}${2}"),
)
# Enough of Porter's stemmer to give "price" and "priced", or "ship" and "shipping", one root. Stems
# keep these endings, since "listing" and "list" are seldom about the same thing.
ROOTING = (
    (r"\b([^aeiou ]*[aeiouy][^aeiouwxy ])(?:ing|ed) $", "${1}e "),
    (r"([aeiouy]\w*?)(?:(b)b|(g)g|(m)m|(n)n|(p)p|(t)t|([^e]))(?:ing|ed) $", "$1$2$3$4$5$6$7$8 "),
    (r"\b([^aeiou ]*[aeiouy][^aeiouwxy ]e) $|([aeiouy]\w*[^e])e $", "$1$2 "),
)


@cache
def shipped_tagger() -> HmmTagger:
    return HmmTagger.load(TAGGER_PATH)


@cache
def _penn_tags() -> TagSet:
    return TagSet.by_prefix(shipped_tagger().tags, PENN_PARTS)


@inlined
def _is_digit(byte: np.uint8) -> bool:
    return bool(48 <= byte <= 57)


@kernel
def _split(
    data: NDArray[np.uint8],
    text_starts: NDArray[np.int64],
    text_ends: NDArray[np.int64],
    table: NDArray[np.uint32],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    offsets: NDArray[np.int64],
) -> None:
    count = 0
    for text in range(len(text_starts)):
        at, end = text_starts[text], text_ends[text]
        word = -1  # Where the word being read began, while there is one.
        word_end = apostrophe = tail = 0
        while at < end or word >= 0:
            first, kind, byte = at, SPACE, BLANK
            if at < end:
                byte = data[uint64(at)]
                entry, at = read_character(data, at, end, table)
                kind = entry >> KIND_SHIFT
            if kind >= DIGIT:
                if word < 0:
                    word, apostrophe = first, -1
                word_end, tail = at, tail + 1
                continue
            if word >= 0:
                if at < end and first == word_end:  # Marks inside "don't", "wi-fi" and "3.5".
                    following = data[uint64(at)]
                    between_digits = _is_digit(following) and _is_digit(data[uint64(first - 1)])
                    if 97 <= following | 32 <= 122 and (kind == IGNORED or byte == HYPHEN):
                        apostrophe, tail = (first if kind == IGNORED else -1), 0
                        continue
                    if between_digits and byte in (HYPHEN, FULL_STOP, COMMA, COLON):
                        continue
                if apostrophe >= 0 and tail <= LONGEST_CLITIC:
                    is_not = (
                        data[apostrophe - 1] | 32 == LETTER_N
                        and data[word_end - 1] | 32 == LETTER_T
                    )
                    cut = apostrophe - is_not
                    starts[count], ends[count] = word, cut
                    count, word = count + (cut > word), cut
                starts[uint64(count)], ends[uint64(count)], word = word, word_end, -1
                count += 1
            # The character table counts dashes and slashes as space, but they part clauses.
            is_dash = at - first == 3 and byte == 0xE2 and 0x93 <= data[uint64(at - 1)] <= 0x95
            if kind > IGNORED or (
                kind == SPACE and (is_dash or (at - first == 1 and byte > BLANK))
            ):
                starts[uint64(count)], ends[uint64(count)] = first, at
                count += 1
        offsets[text + 1] = count


@cache
def _description() -> tuple[pl.Expr, ...]:
    """From spellings to their `form`, and from that to the other columns."""
    spelling = pl.col("spelling")
    form = folded(spelling).str.replace(r"[’‘`´ʼ]|\s\p{M}|&(?:#\w+|apos|rsquo);", "'")
    form = form.str.replace(r"^(?:<.+|\s)$", "\n").alias("form")
    stem = pl.col("form").str.replace_all("-", " ", literal=True)
    for ending, replacement in PLURAL:
        stem = stem.str.replace(ending, replacement)
    stem = pl.col("form").replace_strict(replacements("en", "stems"), default=stem) + " "
    # The tagger has met no line break or emoji, and in reviews they end a sentence.
    is_stop = has_no_letter(pl.col("form")) & ~spelling.str.contains("^[!-~]$")
    to_tag = pl.when(is_stop).then(pl.lit(".")).otherwise(spelling)
    return form, pl.col("form").alias("base"), stem.alias("stem"), to_tag.alias("to_tag")


def word_spans(texts: TextBuffer) -> tuple[TextBuffer, NDArray[np.int64]]:
    """The words, and the number of each text's first one: all that needs no tagger."""
    # Pages of this room that no word reaches are never given memory.
    room = np.empty((2, np.add.reduce(texts.ends - texts.starts)), np.int64)
    offsets = np.zeros(len(texts) + 1, np.int64)
    _split(texts.data, texts.starts, texts.ends, character_table(), room[0], room[1], offsets)
    return texts.spans(room[0, : offsets[-1]], room[1, : offsets[-1]]), offsets


def segment(texts: pl.Series) -> Words:
    buffer = TextBuffer.from_series(texts)
    spans, offsets = word_spans(buffer)
    spellings, types = distinct_spans(spans)
    form, *others = _description()
    vocabulary = spellings.to_frame("spelling").with_columns(form).with_columns(others)
    tags = shipped_tagger().decode(vocabulary.drop_in_place("to_tag"), types, offsets)
    return Words("en", buffer, offsets, spans, types, vocabulary, tags, _penn_tags())
