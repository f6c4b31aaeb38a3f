"""Which words make topics in one language of a sample, and which belong together."""


import numpy as np
import polars as pl

from plaudit.text.roles import Role
from plaudit.text.words import Part, split_words
from plaudit.topics.lists import Listed, listed_keys, listings
from plaudit.topics.matching import keys_of, match_phrases, words_in
from plaudit.topics.mentions import ENTRY_SCHEMA, Rank, is_noun, kinds_by_word
from plaudit.topics.tagging import STATEMENT, THING, WHOLE, Parsed, Spans

# An unlisted word is common once this share of the reviews has it as a term.
COMMON_SHARE = 0.004
# The shares of a word's uses that the tagger must mark for all of them to count, or for any to.
SURE_THING_SHARE, SURE_STATEMENT_SHARE, LEAST_SHARE = 0.5, 0.3, 0.2
# How many uses the lists' say-so is worth, against those in the sample.
PRIOR_USES = 2
# A word that follows "this" so often names the product, whatever the tagger took it for.
POINTED_AT_SHARE = 0.05

listed, seen = pl.col("listed"), pl.col("seen")


def discover_entries(parsed: Parsed, spans: Spans, products: pl.Series) -> pl.DataFrame:
    """The language's entries. For now a `topic` is a listed label, or an unlisted word's key."""
    language = parsed.words.language
    known = pl.concat([listed_keys(language), _unlisted_heads(parsed, spans)], how="diagonal")
    known = known.unique("key", keep="first", maintain_order=True).with_row_index("entry")
    uses = _uses(parsed, spans, known["key"], products)
    counts = uses.group_by("entry").agg(
        pl.col("thing", "whole", "statement", "pointed_at", "in_name").sum(),
        seen=pl.len(),
        nouns=(pl.col("noun") | pl.col("thing")).sum(),
        reviews=pl.col("review").filter(pl.col("thing") | pl.col("statement")).n_unique(),
    )
    known = known.join(counts, "entry", "left", maintain_order="left").with_columns(
        pl.exclude("listed", "key").fill_null(0)
    )
    known = known.join(_labels(language, known, uses), "key", "left", maintain_order="left")
    return _decide(known, len(parsed.words.texts))


def _unlisted_heads(parsed: Parsed, spans: Spans) -> pl.DataFrame:
    """The `key` of the main word of each term, unless that is listed."""
    words = parsed.words
    inside, bounds = words_in(spans.firsts, spans.ends)
    parts = words.parts[inside]
    is_statement = np.repeat(spans.kinds == STATEMENT, np.diff(bounds))
    says_much = np.isin(parts, [Part.NOUN, Part.NAME, Part.VERB, Part.ADJECTIVE])
    is_content = (says_much | ~is_statement & (parts != Part.PUNCTUATION)) & (
        parsed.roles[inside] == 0
    )
    is_content &= parsed.listed[inside] != Listed.FILLER
    heads = np.maximum.reduceat(np.where(is_content, inside, -1), bounds[:-1])
    is_new = (heads >= 0) & (parsed.listed[heads] == 0)
    firsts, heads = spans.firsts[is_new], heads[is_new]
    # One character of a longer Chinese or Japanese term says too little by itself.
    is_short = (words.vocabulary["form"].str.len_chars() == 1).to_numpy()[words.types[heads]]
    keys = keys_of(words, np.where(is_short, np.maximum(firsts, heads - 1), heads), heads + 1)
    return keys.to_frame("key").filter(pl.col("key").str.contains(r"\p{L}"))


def _uses(parsed: Parsed, spans: Spans, keys: pl.Series, products: pl.Series) -> pl.DataFrame:
    """A row for each use of a key, with what the tagger made of it."""
    words = parsed.words
    rows, lengths = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    kinds, reviews = kinds_by_word(spans, len(words))[lasts], words.text_of(lasts)
    before = np.maximum(lasts - lengths[lasts], words.offsets[reviews])
    # In "this battery pack" and "kettle lid", it is the last noun that is or is not the product.
    ends_phrase = ~is_noun(words.parts[np.minimum(lasts + 1, len(words) - 1)])
    uses = pl.DataFrame(
        {
            "review": reviews,
            "entry": rows[lasts].astype(np.uint32),
            "noun": is_noun(words.parts[lasts]) & (ends_phrase | (kinds == WHOLE)),
            "thing": (kinds == THING) & ends_phrase,
            "whole": kinds == WHOLE,
            "statement": kinds == STATEMENT,
            "pointed_at": (parsed.roles[before] & Role.DEMONSTRATIVE.value != 0) & ends_phrase,
            "product": products.gather(reviews),
        }
    )
    names = _naming_entries(products.drop_nulls().unique(), keys, words.language)
    uses = uses.join(names.with_columns(in_name=True), ["product", "entry"], "left")
    return uses.with_columns(pl.col("in_name").fill_null(False))


def _naming_entries(products: pl.Series, keys: pl.Series, language: str) -> pl.DataFrame:
    """The entries that each `product` is called by: its first few words, short of any description."""
    names = products.str.extract(r"^\W*((?:[^\s,|(（【/]+\s*){1,3})")
    words = split_words(names, language)
    rows, _ = match_phrases(words, keys)
    lasts = np.flatnonzero(rows >= 0)
    found = {
        "product": products.gather(words.text_of(lasts)),
        "entry": rows[lasts].astype(np.uint32),
    }
    return pl.DataFrame(found).unique()


def _labels(language: str, known: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    """Each listed `key` and its `label`: of several, the one whose words it is said with most."""
    options = listings(language).drop_nulls("label").unique(["key", "label"], maintain_order=True)
    options = options.select("key", "label", doubtful=pl.len().over("key") > 1)
    used = uses.filter(pl.col("thing") | pl.col("statement")).select("review", "entry").unique()
    used = used.join(known.select("entry", "key"), "entry").join(options, "key")
    plain = used.filter(~pl.col("doubtful")).select("review", "label").unique()
    together = (
        used.filter("doubtful").join(plain, ["review", "label"]).group_by("key", "label").len()
    )
    return (
        options.join(together, ["key", "label"], "left", maintain_order="left")
        .group_by("key")
        .agg(pl.col("label").get(pl.col("len").fill_null(0).arg_max()))
    )


def _decide(known: pl.DataFrame, review_count: int) -> pl.DataFrame:
    thing, whole, statement, nouns = map(pl.col, ("thing", "whole", "statement", "nouns"))
    is_listed = listed.is_not_null()
    is_statement = listed.is_in([Listed.STATEMENT, Listed.STATEMENT_ANYWHERE]).fill_null(
        statement > thing
    )
    is_pointed_at = pl.col("pointed_at") >= POINTED_AT_SHARE * nouns
    is_bare_name = ~is_statement & (
        (whole > thing) & (is_pointed_at | ~is_listed)
        | (2 * pl.col("in_name") > seen) & (~is_listed | (4 * whole > thing))
    )
    share = (thing + whole + statement + PRIOR_USES * is_listed) / (
        pl.when(is_statement).then(seen).otherwise(nouns + statement) + PRIOR_USES
    )
    is_filler = listed.eq_missing(Listed.FILLER) | is_bare_name | (share < LEAST_SHARE) & ~is_listed
    is_common = is_listed | (pl.col("reviews") >= max(3, COMMON_SHARE * review_count))
    return known.select(
        "key",
        topic=pl.when(~is_filler).then(pl.coalesce("label", " " + pl.col("key"))),
        rank=pl.when(is_filler)
        .then(Rank.FILLER)
        .when(is_statement | ~is_common)
        .then(Rank.RARE)
        .when(listed == Listed.LIGHT_THING)
        .then(Rank.LIGHT)
        .otherwise(Rank.COMMON),
        is_statement=is_statement,
        anywhere=listed.eq_missing(Listed.STATEMENT_ANYWHERE),
        is_sure=~is_filler
        & (
            share
            > pl.when(is_statement & is_listed)
            .then(SURE_STATEMENT_SHARE)
            .otherwise(SURE_THING_SHARE)
        ),
    ).cast(ENTRY_SCHEMA)
