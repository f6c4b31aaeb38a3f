"""Which words make topics in one language of a sample, and which belong together."""

import numpy as np
import polars as pl

from plaudit.text.en.segmenter import roots
from plaudit.text.matching import keys_of, match_phrases, words_in
from plaudit.text.roles import Role
from plaudit.text.words import Part, split_words
from plaudit.topics.lists import Listed, listed_keys, listings, product_keys
from plaudit.topics.mentions import ENTRY_SCHEMA, Rank, is_noun, kinds_by_word
from plaudit.topics.tagging import STATEMENT, THING, WHOLE, Parsed, Spans

# An unlisted word is common once this share of the reviews has it as a term.
COMMON_SHARE = 0.004
# The shares of a word's uses that the tagger must mark for all of them to count, or for any to.
SURE_THING_SHARE, SURE_STATEMENT_SHARE, LEAST_SHARE = 0.4, 0.3, 0.2
# How many uses the lists' say-so is worth, against those in the sample.
PRIOR_USES = 2
# A doubtful word joins a topic whose plain words are in this many reviews for each of its own.
LEAST_SUPPORT = 0.5
# Shares of a noun's uses that follow "this", as the product's own name does.
OFTEN_POINTED_AT, MOSTLY_POINTED_AT = 0.06, 0.25
# A noun that is taken for the product is the product once it is used this much.
FEWEST_FOR_PRODUCT, PRODUCT_SHARE = 10, 0.25
# Begins the stand-in name of an unlisted topic, to keep it apart from the lists' labels.
UNLISTED = " "

listed, seen, nouns, thing, whole, statement = map(
    pl.col, ("listed", "seen", "nouns", "thing", "whole", "statement")
)


def discover_entries(parsed: Parsed, spans: Spans, products: pl.Series) -> pl.DataFrame:
    """The language's entries. For now a `topic` is a listed label, or an unlisted word's key."""
    language = parsed.words.language
    known = pl.concat([listed_keys(language), _unlisted_heads(parsed, spans)], how="diagonal")
    known = known.unique("key", keep="first", maintain_order=True).with_row_index("entry")
    uses = _uses(parsed, spans, known["key"], products)
    counts = uses.group_by("entry").agg(
        pl.col("thing", "whole", "statement", "pointed_at", "capitalised", "in_name").sum(),
        seen=pl.len(),
        nouns=(pl.col("noun") | pl.col("thing")).sum(),
        reviews=pl.col("review").filter(thing | whole | statement).n_unique(),
    )
    known = known.join(counts, "entry", "left", maintain_order="left").with_columns(
        pl.exclude("listed", "key").fill_null(0)
    )
    known = known.join(_labels(language, known, uses), "key", "left", maintain_order="left")
    return _decide(_with_topics(known, language), language, len(parsed.words.texts))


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
    is_capitalised = words.vocabulary["spelling"].str.contains(r"\p{Lu}").to_numpy()
    uses = pl.DataFrame(
        {
            "review": reviews,
            "entry": rows[lasts].astype(np.uint32),
            "noun": is_noun(words.parts[lasts]) & (ends_phrase | (kinds == WHOLE)),
            "thing": (kinds == THING) & ends_phrase,
            "whole": kinds == WHOLE,
            "statement": kinds == STATEMENT,
            "pointed_at": (parsed.roles[before] & Role.DEMONSTRATIVE.value != 0) & ends_phrase,
            "capitalised": is_capitalised[words.types[lasts]]
            & ~np.isin(lasts, parsed.cuts.sentences),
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
    """The `label` of each listed `key` that has one in this file."""
    options = listings(language).drop_nulls("label").unique(["key", "label"], maintain_order=True)
    used = uses.filter(thing | statement).select("review", "entry").unique()
    used = used.join(known.select("entry", "key"), "entry").join(options, "key")
    plain_keys = options.filter(pl.col("key").is_unique() & ~pl.col("doubtful"))
    plain = used.join(plain_keys, "key", "semi").select("review", "label").unique()
    counts = (
        (plain.group_by("label").agg(support=pl.len()), ["label"]),
        (used.group_by("key", "label").agg(reviews=pl.len()), ["key", "label"]),
        (
            used.join(plain, ["review", "label"]).group_by("key", "label").agg(together=pl.len()),
            ["key", "label"],
        ),
    )
    for table, columns in counts:
        options = options.join(table, columns, "left", maintain_order="left")
    is_borne_out = pl.col("support") + PRIOR_USES >= LEAST_SUPPORT * pl.col("reviews")
    return (
        options.fill_null(0)
        .filter(~pl.col("doubtful") | is_borne_out)
        .sort("together", "doubtful", descending=[True, False], maintain_order=True)
        .unique("key", keep="first", maintain_order=True)
        .select("key", "label")
    )


def _with_topics(known: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give each key a `topic`, which it shares with the other forms of its verb.

    A listed word that has no label here counts as an unlisted noun, or else as filler.
    """
    # A listed statement such as "snaps" says nothing of a file whose reviews use it as a noun.
    is_misread = listed.eq_missing(Listed.STATEMENT) & (thing + whole > 3 * statement + PRIOR_USES)
    label, key = pl.when(~is_misread).then("label"), pl.col("key")
    root = roots(key) if language == "en" else key
    is_verb = key.str.contains("(?:ing|ed) $") | (statement > thing)
    inherited = pl.when(is_verb & listed.is_null()).then(label.drop_nulls().first().over(root))
    return known.with_columns(
        listed=pl.when(label.is_not_null())
        .then(listed)
        .when((listed == Listed.FILLER) | listed.is_not_null() & (statement > thing))
        .then(Listed.FILLER),
        topic=pl.coalesce(label, inherited, UNLISTED + root),
    )


def _decide(known: pl.DataFrame, language: str, review_count: int) -> pl.DataFrame:
    is_cue = listed.is_in([Listed.STATEMENT, Listed.STATEMENT_ANYWHERE]).fill_null(False)
    is_listed = listed.is_not_null()
    is_statement = pl.when(is_listed).then(is_cue).otherwise(statement > thing + whole)
    marked = (thing + whole + statement + PRIOR_USES * is_listed) / (
        pl.when(is_statement).then(seen).otherwise(nouns + statement) + PRIOR_USES
    )
    is_filler = listed.eq_missing(Listed.FILLER) | (marked < LEAST_SHARE) & ~is_listed
    is_filler |= ~is_statement & _is_bare_name(language, review_count)
    is_common = is_listed | (pl.col("reviews") >= max(3, COMMON_SHARE * review_count))
    anywhere = listed.eq_missing(Listed.STATEMENT_ANYWHERE)
    sure_share = pl.when(is_cue).then(SURE_STATEMENT_SHARE).otherwise(SURE_THING_SHARE)
    return known.select(
        "key",
        topic=pl.when(~is_filler).then("topic"),
        rank=pl.when(is_filler)
        .then(Rank.FILLER)
        .when(is_statement | ~is_common)
        .then(Rank.RARE)
        .when(listed == Listed.LIGHT_THING)
        .then(Rank.LIGHT)
        .otherwise(Rank.COMMON),
        is_statement=is_statement,
        anywhere=anywhere,
        is_sure=~is_filler & (is_cue | ~is_statement) & (anywhere | (marked > sure_share)),
    ).cast(ENTRY_SCHEMA)


def _is_bare_name(language: str, review_count: int) -> pl.Expr:
    """Whether a noun names the product itself.

    The tagger's word is not enough: it takes many a part that it has never met for a product.
    """
    is_unlisted, pointed_at = listed.is_null(), pl.col("pointed_at") / nouns
    is_kind = pl.col("key").is_in(product_keys(language).implode())
    is_a_whole = (3 * pl.col("capitalised") > nouns) | (
        nouns > max(FEWEST_FOR_PRODUCT, PRODUCT_SHARE * review_count)
    ) & (whole > 4 * thing)
    return (
        is_kind & ((whole > 2 * thing) | (nouns == nouns.filter(is_kind).max()))
        | (is_unlisted & is_a_whole & (whole > thing))
        | (whole > thing) & (pointed_at >= OFTEN_POINTED_AT)
        | (2 * whole > thing) & (pointed_at >= MOSTLY_POINTED_AT)
        | (2 * pl.col("in_name") > seen) & (is_unlisted | (4 * whole > thing))
    )
