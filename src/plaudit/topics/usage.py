"""How a sample uses each word that could make a topic."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.buffer import TextBuffer
from plaudit.text.clauses import Positions, enclosing
from plaudit.text.matching import keys_of, match_phrases
from plaudit.text.roles import Role
from plaudit.text.spans import distinct_spans
from plaudit.text.words import Part, roots, split_words, words_in
from plaudit.topics.doubts import are_settings
from plaudit.topics.lists import Listed, listed_keys
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import STATEMENT, THING, WHOLE, Spans

CONTENT_PARTS = (Part.NOUN, Part.NAME, Part.VERB, Part.ADJECTIVE)
# What follows a noun that is being described: "the spout is", 壶嘴很.
DESCRIBES = Role.LINK | Role.DEGREE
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
    is_short &= words.parts[heads - 1] != Part.PARTICLE
    keys = keys_of(words, np.where(is_short, np.maximum(firsts, heads - 1), heads), heads + 1)
    unlisted = keys.filter(keys.str.contains(r"\p{L}")).unique(maintain_order=True).to_frame("key")
    unlisted = unlisted.with_columns(root=roots(pl.col("key"), words.language))
    both = pl.concat([listed_keys(words.language), unlisted], how="diagonal")
    return both.unique("key", keep="first", maintain_order=True)


def count_uses(
    parsed: Parsed, spans: Spans, keys: pl.Series, products: pl.Series
) -> tuple[pl.DataFrame, dict[str, set[int]]]:
    """How often each key is used in each way, a row a key; and the reviews it is a term of."""
    words = parsed.words
    rows, lengths = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    used, kinds, reviews = rows[lasts], spans.kinds_by_word()[lasts], words.text_of(lasts)
    is_last = parsed.phrase_ends()[lasts]
    is_thing = (kinds == THING) & is_last
    before = np.maximum(lasts - lengths[lasts], words.offsets[reviews])
    has_capital = words.vocabulary["spelling"].str.contains(r"\p{Lu}").to_numpy()
    runs = lasts + 1 - lengths[lasts], lasts + 1
    ways = {
        "seen": np.ones(len(lasts), np.bool_),
        "thing": is_thing,
        "whole": kinds == WHOLE,
        "statement": kinds == STATEMENT,
        "noun": np.where(is_last, parsed.nouns()[lasts] | is_thing, kinds == WHOLE),
        "setting": is_thing & are_settings(parsed, runs, enclosing(parsed.cuts.clauses, *runs)),
        "pointed_at": is_last & (parsed.roles[before] & Role.DEMONSTRATIVE.value != 0),
        "described": is_last & (np.append(parsed.roles, 0)[lasts + 1] & DESCRIBES != 0),
        "capitalised": has_capital[words.types[lasts]] & ~np.isin(lasts, parsed.cuts.sentences),
        "in_name": _are_in_names(used, reviews, keys, products, words.language),
    }
    counts = {way: np.bincount(used[is_so], minlength=len(keys)) for way, is_so in ways.items()}

    is_term = is_thing | ways["whole"] | ways["statement"]
    terms = pl.DataFrame({"row": used[is_term], "review": reviews[is_term]}).unique()
    counts["reviews"] = np.bincount(terms["row"], minlength=len(keys))
    listed = terms.group_by(key=pl.lit(keys).gather("row")).agg("review")
    return pl.DataFrame(counts), {key: set(numbers) for key, numbers in listed.rows()}


def _are_in_names(
    used: NDArray[np.int32], reviews: Positions, keys: pl.Series, products: pl.Series, language: str
) -> NDArray[np.bool_]:
    """Whether each use of a key is of a word that its review's product goes by."""
    if products.is_null().all():
        return np.zeros(len(used), np.bool_)
    names, numbers = distinct_spans(TextBuffer.from_series(products))
    words = split_words(names.str.extract(SHORT_NAME), language)
    rows, _ = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    owners = numbers[reviews].astype(np.int64)
    is_named = np.isin(owners * len(keys) + used, words.text_of(lasts) * len(keys) + rows[lasts])
    stem = pl.lit(keys.str.strip_chars().gather(used))
    is_nickname = pl.lit(names.str.to_lowercase().gather(owners)).str.starts_with(stem)
    is_nickname &= stem.str.len_bytes() >= SHORTEST_NICKNAME_BYTES
    return is_named | pl.select(is_nickname).to_series().to_numpy()
