"""Which words make topics in one language of a sample, and which belong together."""

import polars as pl

from plaudit.topics.lists import Listed, filler_keys, listings, product_keys, senses
from plaudit.topics.mentions import ENTRY_SCHEMA, Rank
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import Spans
from plaudit.topics.usage import candidates, find_uses

# An unlisted word is common once so many reviews, and such a share of them, have it as a term.
FEWEST_COMMON, COMMON_SHARE = 3, 0.004
# The shares of a word's uses that the tagger must mark for all of them to count, or for any to.
SURE_THING_SHARE, SURE_STATEMENT_SHARE, LEAST_SHARE = 0.4, 0.3, 0.2
# A doubtful word needs so much more.
DOUBT = 0.3
# How many uses the lists' say-so is worth, against those in the sample.
PRIOR_USES = 2
# A doubtful word joins a topic whose plain words are in this many reviews for each of its own.
LEAST_SUPPORT = 0.3
# Shares of a noun's uses that follow "this", as the product's own name does.
OFTEN_POINTED_AT, MOSTLY_POINTED_AT = 0.06, 0.15
# A noun that is nearly always taken for the product is the product once it is used this much.
FEWEST_FOR_PRODUCT, PRODUCT_SHARE = 10, 0.25
# A topic that mostly says where, as "room" does for a lamp, is none, given so many uses.
FEWEST_FOR_SETTING, SETTING_SHARE = 10, 0.55
# Reviews are of one kind of product if they name it this often, and more than all other kinds.
KIND_SHARE = 0.1
# Begins the stand-in name of an unlisted topic, to keep it apart from the lists' labels.
UNLISTED = " "

key, listed, seen, noun, thing, whole, statement = map(
    pl.col, ("key", "listed", "seen", "noun", "thing", "whole", "statement")
)


def discover_entries(parsed: Parsed, spans: Spans, products: pl.Series) -> pl.DataFrame:
    """The language's entries. For now a `topic` is a listed label, or an unlisted word's root."""
    language, review_count = parsed.words.language, len(parsed.words.texts)
    known = candidates(parsed, spans)
    uses = find_uses(parsed, spans, known["key"], products)
    terms = uses.filter(thing | whole | statement).select("key", "review").unique()
    for facts in (
        uses.group_by("key").agg(pl.col(pl.Boolean).sum(), seen=pl.len()),
        terms.group_by("key").agg(reviews=pl.len()),
        _labels(terms, language),
    ):
        known = known.join(facts, "key", "left", maintain_order="left")
    known = known.with_columns(pl.col(pl.get_index_type()).fill_null(0))
    known = _with_senses(known, language, review_count)
    return _decide(_with_topics(known, language), language, review_count)


def _labels(terms: pl.DataFrame, language: str) -> pl.DataFrame:
    """The `label` of each listed `key` that has one in this file, and whether it is `doubtful`."""
    options = listings(language).drop_nulls("label").unique(["key", "label"], maintain_order=True)
    plain = options.filter(key.is_unique() & ~pl.col("doubtful"))
    attested = terms.join(plain, "key").select("review", "label").unique()
    used = terms.join(options, "key")
    for rows, by, name in (
        (attested, ["label"], "support"),
        (used, ["key", "label"], "reviews"),
        (used.join(attested, ["review", "label"]), ["key", "label"], "together"),
    ):
        options = options.join(rows.group_by(by).len(name), by, "left", maintain_order="left")
    is_borne_out = pl.col("support") + PRIOR_USES >= LEAST_SUPPORT * pl.col("reviews")
    return (
        options.fill_null(0)
        .filter(~pl.col("doubtful") | is_borne_out)
        .sort("together", "doubtful", descending=[True, False], maintain_order=True)
        .unique("key", keep="first", maintain_order=True)
        .select("key", "label", "doubtful")
    )


def _with_senses(known: pl.DataFrame, language: str, review_count: int) -> pl.DataFrame:
    """An app's "screen" is a part of its interface, and a phone's is not."""
    sense, signs = pl.col("sense"), senses(language).filter(sense="signs")
    is_kind = key.is_in(pl.concat([product_keys(language), signs["key"]]).implode())
    named = known.filter(is_kind).select("key", "noun").join(signs, "key", "left")
    least = max(named["noun"].sum() / 2, KIND_SHARE * review_count)
    kinds = named.group_by("kind").agg(noun.sum()).filter(noun > least)
    changed = senses(language).join(kinds, "kind", "semi").filter(sense != "signs")
    is_idle = sense.eq_missing("filler")
    return known.join(changed, "key", "left", maintain_order="left").with_columns(
        label=pl.when(~is_idle).then(pl.coalesce(sense, "label")), is_idle=is_idle
    )


def _with_topics(known: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give each key a `topic`, which it shares with the other forms of its verb.

    A listed word that has no label here counts as an unlisted noun, or else as filler.
    """
    # A listed statement such as "snaps" says nothing of a file whose reviews use it as a noun.
    is_misread = listed.eq_missing(Listed.STATEMENT) & (thing + whole > 3 * statement + PRIOR_USES)
    label, root = pl.when(~is_misread).then("label"), pl.col("root")
    may_inherit = listed.is_null() & ((root != key) | (statement > thing))
    inherited = pl.when(may_inherit).then(label.drop_nulls().first().over(root))
    is_filler = key.is_in(filler_keys(language).implode()) | pl.col("is_idle")
    is_filler |= listed.is_not_null() & (statement > thing)
    return known.with_columns(
        listed=pl.when(label.is_not_null()).then(listed).when(is_filler).then(Listed.FILLER),
        topic=pl.coalesce(label, inherited, UNLISTED + root),
    )


def _decide(known: pl.DataFrame, language: str, review_count: int) -> pl.DataFrame:
    is_listed = listed.is_not_null()
    anywhere, is_cue, is_doubtful = map(pl.col, ("anywhere", "is_cue", "doubtful"))
    is_statement, is_product, is_filler = map(pl.col, ("is_statement", "is_product", "is_filler"))
    marked, settings = pl.col("marked"), pl.sum("setting").over("topic")

    chances = pl.when(is_statement).then(seen).otherwise(noun + statement)
    is_setting = settings > (SETTING_SHARE * thing.sum().over("topic")).clip(FEWEST_FOR_SETTING)
    is_seldom_marked = (marked < LEAST_SHARE) & ~is_listed
    is_common = is_listed | (pl.col("reviews") >= max(FEWEST_COMMON, COMMON_SHARE * review_count))
    is_sure = anywhere | is_cue & (marked > SURE_STATEMENT_SHARE)
    is_sure |= ~is_statement & (marked > SURE_THING_SHARE + DOUBT * is_doubtful)
    return (
        known.with_columns(is_cue=listed.is_in([Listed.STATEMENT, Listed.STATEMENT_ANYWHERE]))
        .with_columns(pl.col("anywhere", "is_cue", "doubtful").fill_null(False))
        .with_columns(is_statement=is_cue | ~is_listed & (statement > thing + whole))
        .with_columns(
            marked=(thing + whole + statement + PRIOR_USES * is_listed) / (chances + PRIOR_USES),
            is_product=~is_statement & _is_bare_name(language, review_count),
        )
        .with_columns(
            is_filler=listed.eq_missing(Listed.FILLER) | is_seldom_marked | is_product | is_setting
        )
        .select(
            "key",
            topic=pl.when(~is_filler).then("topic"),
            rank=pl.when(is_product)
            .then(Rank.PRODUCT)
            .when(is_filler)
            .then(Rank.FILLER)
            .when(is_statement | ~is_common)
            .then(Rank.RARE)
            .when((listed == Listed.LIGHT_THING) | is_doubtful)
            .then(Rank.LIGHT)
            .otherwise(Rank.COMMON),
            is_statement=is_statement,
            anywhere=anywhere,
            is_sure=is_sure & ~is_filler,
        )
        .cast(ENTRY_SCHEMA)
    )


def _is_bare_name(language: str, review_count: int) -> pl.Expr:
    """Whether a noun names the product itself.

    The tagger's word is not enough: it takes many a part that it has never met for a product.
    """
    is_unlisted, pointed_at = listed.is_null(), pl.col("pointed_at")
    is_kind = key.is_in(product_keys(language).implode())
    is_everywhere = noun > max(FEWEST_FOR_PRODUCT, PRODUCT_SHARE * review_count)
    return pl.any_horizontal(
        is_kind & ((whole > 2 * thing) | (noun == noun.filter(is_kind).max())),
        is_unlisted & is_everywhere & (whole > 4 * thing),
        is_unlisted & (3 * pl.col("capitalised") > noun) & (whole > thing),
        is_unlisted & (3 * pl.col("capitalised") > 2 * seen) & (2 * whole > thing) & (whole > 1),
        (pointed_at > 1) & (pointed_at > OFTEN_POINTED_AT * noun) & (is_kind | (whole > thing)),
        (pointed_at > MOSTLY_POINTED_AT * noun) & (4 * whole > thing),
        (2 * pl.col("in_name") > seen) & (is_unlisted | (4 * whole > thing)),
    )
