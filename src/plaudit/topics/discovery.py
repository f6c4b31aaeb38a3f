"""Which words make topics in one language of a sample, and which belong together."""

import polars as pl

from plaudit.topics.lists import Listed, filler_keys, product_keys
from plaudit.topics.meanings import PRIOR_USES, choose_meanings, choose_senses
from plaudit.topics.mentions import ENTRY_SCHEMA, Rank
from plaudit.topics.parsing import Parsed
from plaudit.topics.tagging import Spans
from plaudit.topics.usage import candidates, count_uses

# An unlisted word is common once so many reviews, and such a share of them, have it as a term.
FEWEST_COMMON, COMMON_SHARE = 3, 0.004
# The shares of a word's uses that the tagger must mark for all of them to count, or for any to.
SURE_THING_SHARE, SURE_STATEMENT_SHARE, LEAST_SHARE = 0.4, 0.3, 0.2
# A doubtful word needs so much more.
DOUBT = 0.3
# Shares of a noun's uses that follow "this", as the product's own name does.
OFTEN_POINTED_AT, MOSTLY_POINTED_AT = 0.06, 0.15
# A noun that is nearly always taken for the product is the product once it is used this much.
FEWEST_FOR_PRODUCT, PRODUCT_SHARE = 10, 0.25
# Or this much, if it is hardly ever taken for a part and seldom described, as with a brand.
BRAND_SHARE = 0.01
# A topic that mostly says where, as "room" does for a lamp, is none, given so many uses.
FEWEST_FOR_SETTING, SETTING_SHARE = 10, 0.55
# Begins the stand-in name of an unlisted topic, to keep it apart from the lists' labels.
UNLISTED = " "
# The senses that are not labels.
ALONE, IDLE = "alone", "filler"

key, listed, seen, noun, thing, whole, statement = map(
    pl.col, ("key", "listed", "seen", "noun", "thing", "whole", "statement")
)


def discover_entries(parsed: Parsed, spans: Spans, products: pl.Series) -> pl.DataFrame:
    """The language's entries. For now a `topic` is a listed label, or an unlisted word's root."""
    language, review_count = parsed.words.language, len(parsed.words.texts)
    known = candidates(parsed, spans)
    counts, reviews = count_uses(parsed, spans, known["key"], products)
    known = _with_labels(known.hstack(counts), reviews, language, review_count)
    return _decide(_with_topics(known, language), language, review_count)


def _with_labels(
    known: pl.DataFrame, reviews: dict[str, set[int]], language: str, review_count: int
) -> pl.DataFrame:
    """Each key's `label` in this file, whether it is `doubtful`, and whether it is idle here."""
    keys, uses = known["key"].to_list(), (known["noun"] + known["statement"]).to_list()
    meanings = choose_meanings(reviews, language)
    senses = choose_senses(dict(zip(keys, uses, strict=True)), language, review_count)
    labels = {word: meaning.label for word, meaning in meanings.items()}
    labels |= {word: sense for word, sense in senses.items() if sense != ALONE or word in labels}
    label = pl.col("label")
    return known.with_columns(
        label=pl.Series([labels.get(word) for word in keys], dtype=pl.String),
        doubtful=pl.Series([word in meanings and meanings[word].is_doubtful for word in keys]),
    ).with_columns(
        label=pl.when(label == ALONE)
        .then(UNLISTED + pl.col("root"))
        .when(label != IDLE)
        .then(label),
        is_idle=label.eq_missing(IDLE),
    )


def _with_topics(known: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give each key a `topic`, which it shares with the other forms of its verb.

    A listed word that has no label here counts as an unlisted noun, or else as filler.
    """
    # A listed statement such as "snaps" says nothing of a file whose reviews use it as a noun.
    is_misread = listed.eq_missing(Listed.STATEMENT) & (thing + whole > 3 * statement + PRIOR_USES)
    label, root = pl.when(~is_misread).then("label"), pl.col("root")
    may_inherit = listed.is_null() & ((root != key) | (statement > thing))
    # A noun does not follow a doubtful word: "tuning" is not the "tunes" that are music.
    of_any, of_plain = (
        labels.drop_nulls().first().over(root)
        for labels in (label, label.filter(~pl.col("doubtful")))
    )
    inherited = pl.when(may_inherit).then(
        pl.when(statement > thing).then(of_any).otherwise(of_plain)
    )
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
        .with_columns(pl.col("anywhere", "is_cue").fill_null(False))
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
    is_kind = key.is_in(product_keys(language))
    is_everywhere = noun > max(FEWEST_FOR_PRODUCT, PRODUCT_SHARE * review_count)
    is_brand = (whole > max(FEWEST_FOR_PRODUCT, BRAND_SHARE * review_count)) & (whole > 10 * thing)
    return pl.any_horizontal(
        is_kind & ((whole > 2 * thing) | (noun == noun.filter(is_kind).max())),
        is_unlisted & is_everywhere & (whole > 4 * thing),
        is_unlisted & is_brand & (2 * pl.col("described") < seen),
        is_unlisted & (3 * pl.col("capitalised") > noun) & (whole > thing),
        is_unlisted & (3 * pl.col("capitalised") > 2 * seen) & (2 * whole > thing) & (whole > 1),
        (pointed_at > 1) & (pointed_at > OFTEN_POINTED_AT * noun) & (is_kind | (whole > thing)),
        (pointed_at > MOSTLY_POINTED_AT * noun) & (4 * whole > thing),
        (2 * pl.col("in_name") > seen) & (is_unlisted | (4 * whole > thing)),
    )
