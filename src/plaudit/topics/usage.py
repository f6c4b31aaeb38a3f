"""How a sample uses each word that could make a topic."""

import numpy as np
import polars as pl

from plaudit.text.clauses import enclosing
from plaudit.text.matching import keys_of, match_phrases
from plaudit.text.roles import Role
from plaudit.text.words import Part, roots, split_words, words_in
from plaudit.topics.doubts import are_settings
from plaudit.topics.lists import Listed, listed_keys
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import STATEMENT, THING, WHOLE, Spans

CONTENT_PARTS = (Part.NOUN, Part.NAME, Part.VERB, Part.ADJECTIVE)
# A product is called by the first few words of its name, short of any description.
SHORT_NAME = r"^\W*((?:[^\s,|(（【/]+\s*){1,3})"
# Or by the beginning of its name, as Instagram is by "insta".
SHORTEST_NICKNAME_BYTES = 4


def candidates(parsed: Parsed, spans: Spans) -> pl.DataFrame:
    """The `listed_keys`, and then the `key` and `root` of the main word of each other term."""
    words = parsed.words
    inside, bounds = words_in(spans.firsts, spans.ends)
    parts, in_thing = words.parts[inside], spans.kinds_by_word()[inside] != STATEMENT
    is_content = np.isin(parts, CONTENT_PARTS) | in_thing & (parts != Part.PUNCTUATION)
    is_content &= (parsed.roles[inside] == 0) & (parsed.listed[inside] != Listed.FILLER)
    heads = np.maximum.reduceat(np.where(is_content, inside, -1), bounds[:-1])
    is_new = (heads >= 0) & (parsed.listed[heads] == 0)
    firsts, heads = spans.firsts[is_new], heads[is_new]

    # One character of a longer Chinese or Japanese term says too little by itself.
    is_short = (words.vocabulary["form"].str.len_chars() == 1).to_numpy()[words.types[heads]]
    keys = keys_of(words, np.where(is_short, np.maximum(firsts, heads - 1), heads), heads + 1)
    unlisted = keys.filter(keys.str.contains(r"\p{L}")).unique(maintain_order=True).to_frame("key")
    unlisted = unlisted.with_columns(root=roots(pl.col("key"), words.language))
    both = pl.concat([listed_keys(words.language), unlisted], how="diagonal")
    return both.unique("key", keep="first", maintain_order=True)


def find_uses(parsed: Parsed, spans: Spans, keys: pl.Series, products: pl.Series) -> pl.DataFrame:
    """A row for each use of a `key` in a `review`, with a flag for each way to use one."""
    words = parsed.words
    rows, lengths = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    kinds, reviews = spans.kinds_by_word()[lasts], words.text_of(lasts)
    is_last = parsed.phrase_ends()[lasts]
    before = np.maximum(lasts - lengths[lasts], words.offsets[reviews])
    has_capital = (
        words.vocabulary["spelling"].str.contains(r"\p{Lu}").to_numpy()[words.types[lasts]]
    )
    runs = lasts + 1 - lengths[lasts], lasts + 1
    is_setting = are_settings(parsed, runs, enclosing(parsed.cuts.clauses, *runs))
    uses = pl.DataFrame(
        {
            "key": keys.gather(rows[lasts]),
            "review": reviews,
            "product": products.gather(reviews),
            "thing": (kinds == THING) & is_last,
            "whole": kinds == WHOLE,
            "statement": kinds == STATEMENT,
            "noun": np.where(is_last, parsed.nouns()[lasts] | (kinds == THING), kinds == WHOLE),
            "setting": is_setting & (kinds == THING) & is_last,
            "pointed_at": (parsed.roles[before] & Role.DEMONSTRATIVE.value != 0) & is_last,
            "capitalised": has_capital & ~np.isin(lasts, parsed.cuts.sentences),
        }
    )
    if products.is_null().all():
        return uses.drop("product").with_columns(in_name=False)
    names = _keys_in_names(products.drop_nulls().unique(), keys, words.language)
    uses = uses.join(names.with_columns(in_name=True), ["product", "key"], "left")
    stem = pl.col("key").str.strip_chars()
    is_short_for = pl.col("product").str.to_lowercase().str.starts_with(stem)
    is_short_for &= stem.str.len_bytes() >= SHORTEST_NICKNAME_BYTES
    return uses.with_columns((pl.col("in_name") | is_short_for).fill_null(False)).drop("product")


def _keys_in_names(products: pl.Series, keys: pl.Series, language: str) -> pl.DataFrame:
    words = split_words(products.str.extract(SHORT_NAME), language)
    rows, _ = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    named = {"product": products.gather(words.text_of(lasts)), "key": keys.gather(rows[lasts])}
    return pl.DataFrame(named).unique()
