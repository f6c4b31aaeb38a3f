"""The topics of one file, found on a sample of its reviews and named in their words."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from plaudit.text.matching import keys_of
from plaudit.text.spans import span_strings
from plaudit.text.words import LANGUAGES, respell
from plaudit.topics.choices import apply_choices, read_choices
from plaudit.topics.discovery import UNLISTED, discover_entries
from plaudit.topics.lists import first_words
from plaudit.topics.mentions import find_mentions
from plaudit.topics.parsing import Parsed
from plaudit.topics.phrases import find_phrases, spell_phrases
from plaudit.topics.tagging import Spans, Tagged

# The share of a listed topic's mentions that a noun needs to name it: ahead of the list's first
# word, as that word, or where that word is not used.
LEADING_SHARE, GENERAL_SHARE, LEAST_NAMING_SHARE = 0.45, 0.05, 0.3
# One kind, such as shrimp, names its family only where the others hardly come up.
FAMILY_SHARE = 0.75


@dataclass(frozen=True)
class TopicCatalogue:
    #: The topics worth reporting: the user's own, and then the most mentioned first.
    names: tuple[str, ...]
    #: For each language in the sample, a table of `mentions.ENTRY_SCHEMA`.
    entries: dict[str, pl.DataFrame]
    #: For each language, its own name for each topic that another language named.
    local_names: dict[str, dict[str, str]]
    #: The sample in each language, so that its texts need not be split and tagged again.
    tagged: dict[str, Tagged] = field(repr=False)
    #: Each `text` of the sample, its `language`, and its number there as `sampled`.
    sample_texts: pl.DataFrame = field(repr=False)

    def __getstate__(self) -> dict[str, Any]:
        """Another machine can tag the sample's texts sooner than it can be sent their tags."""
        return vars(self) | {"tagged": {}, "sample_texts": self.sample_texts.clear()}

    def entries_for(self, language: str) -> pl.DataFrame:
        """A language too rare to be in the sample has the listed topics alone."""
        return self.entries[language] if language in self.entries else _listed_entries(language)


@cache
def _listed_entries(language: str) -> pl.DataFrame:
    blank = pl.DataFrame({"text": "", "product": "", "language": language})
    return discover_topics(blank).entries[language]


def discover_topics(sample: pl.DataFrame, *, topics_file: Path | None = None) -> TopicCatalogue:
    """Find the topics of the reviews that `sample_reviews` drew."""
    choices = read_choices(topics_file) if topics_file else {}
    sizes = Counter(sample["language"].to_list())
    languages = sorted(sizes.keys() & set(LANGUAGES), key=lambda code: (sizes[code], code))[::-1]
    texts = sample.select("text", "language", sampled=pl.int_range(pl.len()).over("language"))
    texts = texts.unique(["text", "language"])  # Masking may have made two texts one.
    if not languages:
        return TopicCatalogue((), {}, {}, {}, texts)

    entries, tagged, mentions, local = {}, {}, {}, {}
    for language in languages:
        rows = sample.with_row_index("review").filter(language=language)
        tagged[language] = Tagged.of(rows["text"], language)
        entries[language], mentions[language] = _survey(rows, *tagged[language])
        local[language] = _names(mentions[language], rows["text"], language)
    # A topic takes its name from the commonest language that uses it.
    names: dict[str, str] = {}
    for language, own in local.items():
        names = {topic: own[topic] for topic in own.keys() & mentions[language]["topic"]} | names
    for own in local.values():
        names = own | names
    named = pl.col("topic").replace_strict(names, default=None, return_dtype=pl.String)
    entries = {language: table.with_columns(named) for language, table in entries.items()}

    ranked = _worth_reporting(pl.concat(mentions.values()), named)
    local_names = {
        language: {
            names[topic]: name
            for topic, name in sorted(own.items())
            if names[topic] != name and names[topic] not in choices
        }
        for language, own in local.items()
    }
    return TopicCatalogue(*apply_choices(choices, ranked, entries), local_names, tagged, texts)


def _worth_reporting(mentions: pl.DataFrame, name: pl.Expr) -> list[str]:
    """The names of the topics that several reviews mention, the commonest first."""
    # Statements that share only a verb, as "throws far" and "throw it away" do, are no topic.
    is_loose = pl.col("is_statement") & pl.col("topic").str.starts_with(UNLISTED)
    is_echoed = pl.col("review").n_unique().over("term") > 1
    counted = mentions.filter(~is_loose | is_echoed).select(name, "review").drop_nulls().unique()
    reviews = Counter(counted["topic"].to_list())
    return sorted((name for name in reviews if reviews[name] > 1), key=lambda n: (-reviews[n], n))


def _survey(rows: pl.DataFrame, parsed: Parsed, spans: Spans) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entries for some reviews, and each mention of a topic in them."""
    entries = discover_entries(parsed, spans, rows["product"].cast(pl.String))
    found = find_mentions(parsed, spans, entries)
    found = found.where(found.entries >= 0)
    terms = span_strings(parsed.words.stretch(found.firsts, found.ends))
    # A statement may stop within its inflection, and its phrase does not.
    said = spell_phrases(parsed, find_phrases(parsed, found), found.is_statement)
    mentions = entries.select("key", "topic")[found.entries].with_columns(
        review=rows["review"].gather(parsed.words.text_of(found.firsts)),
        term=said.fill_null(terms),
        is_statement=found.is_statement,
        is_bare=pl.col("key") == keys_of(parsed.words, found.firsts, found.ends),
    )
    return entries, mentions.drop_nulls("topic")


def _names(mentions: pl.DataFrame, texts: pl.Series, language: str) -> dict[str, str]:
    """Each topic with its name, which is the commonest wording of one of its words.

    That word is the one that makes most of the mentions. A listed topic with no such noun takes
    its first word, which is the most general: "seafood" rather than "shrimp".
    """
    term, count = pl.col("term"), pl.col("len")
    firsts = first_words(language)
    families = firsts.filter("family")["topic"].implode()
    is_first = pl.col("word").is_not_null()
    share = count.sum().over("topic", "key", "is_statement") / count.sum().over("topic")
    leading = pl.when(pl.col("topic").is_in(families)).then(FAMILY_SHARE)
    is_noun = ~pl.col("is_statement")
    is_acronym = term.str.contains(r"^[\p{Lu}\d]{2,3}$")
    said = (
        mentions.with_columns(pl.when(is_acronym).then(term).otherwise(term.str.to_lowercase()))
        .unique()  # A review that repeats itself has one vote.
        .group_by("topic", "key", "term", "is_statement")
        .agg(pl.len(), votes=(1 + pl.col("is_bare")).sum())  # "Battery" before "new battery".
        .join(firsts, ["topic", "key"], "left")
        .with_columns(
            claim=pl.when(pl.col("topic").str.starts_with(UNLISTED))
            .then(3)
            .when(is_noun & (share >= leading.otherwise(LEADING_SHARE)))
            .then(3)
            .when(is_noun & is_first & (share >= GENERAL_SHARE))
            .then(2)
            .when(is_noun & (share >= leading.otherwise(LEAST_NAMING_SHARE)))
            .then(1)
        )
        .drop_nulls("claim")
        .sort("claim", "votes", term.str.len_chars(), "term", descending=[True, True, False, False])
        .select("topic", name=term.str.replace_all(r"\s+", " "))
    )
    general = zip(firsts["topic"], respell(firsts["word"], texts, language), strict=True)
    return dict(general) | dict(reversed(said.rows()))
