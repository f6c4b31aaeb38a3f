"""The topics of one file, found on a sample of its reviews and named in their words."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from plaudit.text.spans import span_strings
from plaudit.text.words import LANGUAGES
from plaudit.topics.choices import apply_choices, read_choices
from plaudit.topics.discovery import discover_entries
from plaudit.topics.lists import listings
from plaudit.topics.mentions import find_mentions
from plaudit.topics.sampling import SAMPLE_SIZE, sample_reviews
from plaudit.topics.tagging import Parsed, shipped_term_tagger

__all__ = ["SAMPLE_SIZE", "TopicCatalogue", "discover_topics", "sample_reviews"]

# A listed topic takes the name of a noun only if nouns make this share of its mentions.
NAMING_SHARE = 0.15


@dataclass(frozen=True)
class TopicCatalogue:
    #: The topics worth reporting: the user's own, and then the most mentioned first.
    names: tuple[str, ...]
    #: For each language in the sample, a table of `mentions.ENTRY_SCHEMA`.
    entries: dict[str, pl.DataFrame]

    def entries_for(self, language: str) -> pl.DataFrame:
        """A language too rare to be in the sample has the listed topics alone."""
        if language in self.entries:
            return self.entries[language]
        blank = pl.DataFrame({"text": "", "product": "", "language": language})
        return discover_topics(blank).entries[language]


def discover_topics(sample: pl.DataFrame, *, topics_file: Path | None = None) -> TopicCatalogue:
    """Find topics in distinct reviews with `text`, `product` and `language`: see `sample_reviews`."""
    choices = read_choices(topics_file) if topics_file else {}
    sizes = sample["language"].value_counts(sort=False).sort("count", "language", descending=True)
    languages = [language for language in sizes["language"] if language in LANGUAGES]
    if not languages:
        return TopicCatalogue((), {})

    entries, mentions = {}, []
    for language in languages:
        rows = sample.with_row_index("review").filter(language=language)
        entries[language], found = _survey(rows, language)
        mentions.append(found)
    mentioned = pl.concat(mentions)
    names = _names(mentioned, entries)
    named = pl.col("topic").replace_strict(names["topic"], names["name"], default=None)
    entries = {language: table.with_columns(named) for language, table in entries.items()}

    reviews = mentioned.with_columns(named).group_by("topic").agg(pl.col("review").n_unique())
    ranked = reviews.filter(pl.col("review") > 1).sort("review", "topic", descending=[True, False])
    return TopicCatalogue(*apply_choices(choices, ranked["topic"].to_list(), entries))


def _survey(rows: pl.DataFrame, language: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The entries for some reviews, and each mention of a topic in them."""
    parsed = Parsed.read(rows["text"], language)
    spans = shipped_term_tagger(language).tag(parsed)
    entries = discover_entries(parsed, spans, rows["product"].cast(pl.String))
    found = find_mentions(parsed, spans, entries)
    found = found.where(found.entries >= 0)
    mentions = entries.select("key", "topic")[found.entries].with_columns(
        review=rows["review"].gather(parsed.words.text_of(found.firsts)),
        term=span_strings(parsed.words.stretch(found.firsts, found.ends)),
        is_statement=found.is_statement,
    )
    return entries, mentions.drop_nulls("topic")


def _names(mentions: pl.DataFrame, entries: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Each `topic` with its `name`: the commonest wording of its commonest noun."""
    term, is_statement = pl.col("term"), pl.col("is_statement")
    is_acronym = term.str.contains(r"^[\p{Lu}\d]{2,4}$")
    is_listed = ~pl.col("topic").str.starts_with(" ")
    said = (
        mentions.with_columns(
            term=pl.when(is_acronym).then(term).otherwise(term.str.to_lowercase())
        )
        .filter(~is_listed | ~is_statement & ((~is_statement).mean().over("topic") >= NAMING_SHARE))
        .group_by("topic", "key", "term")
        .len()
        .sort(pl.sum("len").over("topic", "key"), "len", -term.str.len_chars().cast(pl.Int64), term)
        .reverse()
        .select("topic", name=term.str.replace_all(r"\s+", " "))
    )
    first_listed = (listings(language).select(topic="label", name="word") for language in entries)
    return pl.concat([said, *first_listed]).drop_nulls().unique("topic", keep="first")
