"""Japanese words, their tags and dictionary forms, from MeCab with the IPA dictionary."""

import re
from functools import cache
from itertools import chain

import fugashi
import ipadic
import numpy as np
import polars as pl

from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import distinct_spans
from plaudit.text.wordlists import replacements
from plaudit.text.words import Part, TagSet, Words, folded, gapless_words, has_no_letter

# In the order of the dictionary's own numbers for them.
TAG_NAMES = """
    その他-間投 フィラー 感動詞 記号-アルファベット 記号-一般 記号-括弧開 記号-括弧閉 記号-句点
    記号-空白 記号-読点 形容詞-自立 形容詞-接尾 形容詞-非自立 助詞-格助詞-一般 助詞-格助詞-引用
    助詞-格助詞-連語 助詞-係助詞 助詞-終助詞 助詞-接続助詞 助詞-特殊 助詞-副詞化 助詞-副助詞
    助詞-副助詞／並立助詞／終助詞 助詞-並立助詞 助詞-連体化 助動詞 接続詞 接頭詞-形容詞接続
    接頭詞-数接続 接頭詞-動詞接続 接頭詞-名詞接続 動詞-自立 動詞-接尾 動詞-非自立 副詞-一般
    副詞-助詞類接続 名詞-サ変接続 名詞-ナイ形容詞語幹 名詞-一般 名詞-引用文字列 名詞-形容動詞語幹
    名詞-固有名詞-一般 名詞-固有名詞-人名-一般 名詞-固有名詞-人名-姓 名詞-固有名詞-人名-名
    名詞-固有名詞-組織 名詞-固有名詞-地域-一般 名詞-固有名詞-地域-国 名詞-数 名詞-接続詞的
    名詞-接尾-サ変接続 名詞-接尾-一般 名詞-接尾-形容動詞語幹 名詞-接尾-助数詞 名詞-接尾-助動詞語幹
    名詞-接尾-人名 名詞-接尾-地域 名詞-接尾-特殊 名詞-接尾-副詞可能 名詞-代名詞-一般
    名詞-代名詞-縮約 名詞-動詞非自立的 名詞-特殊-助動詞語幹 名詞-非自立-一般
    名詞-非自立-形容動詞語幹 名詞-非自立-助動詞語幹 名詞-非自立-副詞可能 名詞-副詞可能 連体詞
"""
IPA_TAGS = TagSet.by_prefix(
    TAG_NAMES.split(),
    {
        Part.NAME: "名詞-固有名詞 記号-アルファベット",
        Part.PUNCTUATION: "記号",
        Part.ADJECTIVE: "形容詞 名詞-形容動詞語幹 名詞-ナイ形容詞語幹 名詞-接尾-形容動詞語幹",
        Part.AUXILIARY: "助動詞 動詞-接尾 動詞-非自立 名詞-接尾-助動詞語幹 名詞-特殊",
        Part.NUMBER: "名詞-数 名詞-接尾-助数詞 接頭詞-数接続",
        Part.PRONOUN: "名詞-代名詞 名詞-非自立",
        Part.ADVERB: "副詞 名詞-副詞可能",
        Part.NOUN: "名詞 接頭詞-名詞接続",
        Part.VERB: "動詞",
        Part.DETERMINER: "連体詞",
        Part.CONJUNCTION: "接続詞 助詞-接続助詞",
        Part.PARTICLE: "助詞",
    },
)
# Surface, tag number and dictionary form: half as quick again as building a node for each word.
OUTPUT_FORMAT = r'-F"%m\\t%h\\t%f[6]\\n" -U"%m\\t%h\\t%m\\n"'
CUTS_INFLECTIONS = True
POLITENESS = ("お", "ご", "御", "ます", "さん")
LAST_LINE = "EOS"
# MeCab skips white space (and, by a slip in the dictionary, Ð). Stand-ins of the same length in
# UTF-8 keep the words end to end.
LINE_BREAK_STAND_IN, SPACE_STAND_IN = "\x01", "\x02"
_READABLE = (
    pl.col("text")
    .str.replace_all(r"[\x00-\x09\x0b-\x20]", SPACE_STAND_IN)
    .str.replace_all("\n", LINE_BREAK_STAND_IN, literal=True)
    .str.replace_all("Ð", "ð", literal=True)
)
_FIELDS = (
    pl.col("line")
    .str.replace_all(LINE_BREAK_STAND_IN, "\n", literal=True)
    .str.replace_all(SPACE_STAND_IN, " ", literal=True)
    .str.splitn("\t", 3)
)
# MeCab's path costs overflow on a very long text, so one is cut up, at full stops if it has them.
PIECE = re.compile(".{1,2000}(?:。|$)|.{1,2000}")


@cache
def _mecab() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} {OUTPUT_FORMAT}")


def _output_lines(texts: pl.Series) -> TextBuffer:
    """MeCab's line for each word."""
    texts = texts.to_frame("text").select(_READABLE).to_series()
    pieces = chain.from_iterable(map(PIECE.findall, texts.to_list()))
    parse = _mecab().parse
    output = b"".join([parse(piece).removesuffix(LAST_LINE).encode() for piece in pieces])
    data = np.frombuffer(output, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    return TextBuffer(data, np.concatenate([[0], ends + 1])[:-1], ends)


@cache
def _description() -> tuple[pl.Expr, ...]:
    """From the fields of MeCab's lines to the vocabulary."""
    spelling, tag, base = (pl.col("line").struct[number] for number in range(3))
    base = folded(base).replace(replacements("ja", "stems"))
    stem = base.str.replace(f"^(?:{'|'.join(POLITENESS)})$|([ァ-ー]{{3}})ー$", "${1}")
    # The dictionary calls an unknown run of symbols a noun.
    symbol = pl.when(has_no_letter(spelling)).then(IPA_TAGS.names.index("記号-一般"))
    return (
        spelling.alias("spelling"),
        folded(spelling).alias("form"),
        base.alias("base"),
        stem.alias("stem"),
        symbol.otherwise(tag.cast(pl.UInt8)).alias("tag"),
    )


def segment(texts: pl.Series) -> Words:
    lines, types = distinct_spans(_output_lines(texts))
    fields = lines.to_frame("line").select(_FIELDS)
    return gapless_words("ja", texts, types, fields.select(_description()), IPA_TAGS)
