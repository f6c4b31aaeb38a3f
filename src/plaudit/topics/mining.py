"""One row for each opinion in each review."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.reading import Batch, ReviewSource, open_aloud, texts_as_table
from plaudit.models.contract import Model
from plaudit.models.loading import ModelSource, load
from plaudit.text.languages import detect_languages
from plaudit.text.matching import phrase_keys
from plaudit.text.spans import span_strings
from plaudit.text.words import LANGUAGES
from plaudit.topics.catalogue import TopicCatalogue, discover_topics
from plaudit.topics.mentions import find_mentions
from plaudit.topics.phrases import find_phrases, spell_phrases
from plaudit.topics.polarity import judge_mentions
from plaudit.topics.quotes import choose_quotes
from plaudit.topics.sampling import sample_reviews
from plaudit.topics.scopes import find_scopes
from plaudit.topics.tagging import Tagged

SCHEMA = pl.Schema(
    {
        "review": pl.Int64,
        "term": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "kind": pl.String,
        "topic": pl.String,
        "sentiment": pl.String,
        "quote": pl.String,
        "quote_start": pl.Int64,
        "quote_end": pl.Int64,
        "phrase": pl.String,
        "confidence": pl.Float64,
    }
)
KINDS = pl.Series(["thing", "statement"])
SENTIMENTS = pl.Series(["negative", "neutral", "positive"])
# Each part works out its own vocabulary, and takes some tens of bytes for each byte of its text.
FEWEST_BYTES_A_PART, MOST_BYTES_A_PART = 400_000, 3_000_000
TOPICS_SUGGESTED = 12
#: Each opinion has these of its review, where the input has them.
CARRIED = ("stars", "date", "product")


def find_opinions(reviews: pl.DataFrame, catalogue: TopicCatalogue, model: Model) -> pl.DataFrame:
    """The opinions in a table with `text` and `language`, in the order that they were written.

    A row's result depends on that row and the catalogue alone.
    """
    parts = _parts(reviews, catalogue)

    def mine(part: pl.DataFrame) -> pl.DataFrame:
        language, sampled = part["language"][0], part["sampled"]
        if sampled.has_nulls():
            tagged = Tagged.of(part["text"], language)
        else:
            tagged = catalogue.tagged[language].of_texts(sampled.to_numpy())
        return _opinions_in(tagged, part["review"], catalogue.entries_for(language), model)

    # A pool of its own, because the model may wait for the shared one.
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        table = pl.concat([pl.DataFrame(schema=SCHEMA), *pool.map(mine, parts)])
    return table if table["review"].is_sorted() else table.sort("review", maintain_order=True)


def _parts(reviews: pl.DataFrame, catalogue: TopicCatalogue) -> list[pl.DataFrame]:
    """Even shares of the work, each in one language, and all or none of it in the sample."""
    rows = reviews.select("text", "language").with_row_index("review")
    rows = rows.filter(pl.col("language").is_in(LANGUAGES) & pl.col("text").is_not_null())
    rows = rows.join(catalogue.sample_texts, ["text", "language"], "left", maintain_order="left")
    size, threads = pl.col("text").str.len_bytes().cast(pl.Int64), pl.thread_pool_size()
    rounds = size.sum() // (threads * MOST_BYTES_A_PART) + 1
    part_size = (size.sum() // (threads * rounds) + 1).clip(FEWEST_BYTES_A_PART)
    rows, kind = rows.with_columns(is_new=pl.col("sampled").is_null()), ["language", "is_new"]
    rows = rows.with_columns(part=(size.cum_sum() // part_size).over(kind))
    return rows.partition_by(*kind, "part")


def _opinions_in(
    tagged: Tagged, reviews: pl.Series, entries: pl.DataFrame, model: Model
) -> pl.DataFrame:
    parsed, spans = tagged
    words = parsed.words
    mentions = find_mentions(parsed, spans, entries)
    phrases = find_phrases(parsed, mentions)
    scopes = find_scopes(parsed, mentions, phrases)
    judged, has_phrase = spans.judged_odds(*mentions[:2]), phrases.ends > phrases.firsts
    sides, confidence, phrase_agrees = judge_mentions(
        parsed, mentions, scopes, has_phrase, judged, model
    )

    texts = words.text_of(mentions.firsts)
    terms = words.stretch(mentions.firsts, mentions.ends)
    quoted, wholeness = choose_quotes(parsed, scopes, sides)
    quotes = words.stretch(*quoted)
    columns = [
        reviews.gather(texts),
        span_strings(terms),
        *words.places(terms, texts),
        KINDS.gather(mentions.is_statement.view(np.uint8)),
        entries["topic"].extend_constant(None, 1).gather(mentions.entries),
        SENTIMENTS.gather(sides + 1),
        span_strings(quotes),
        *words.places(quotes, texts),
        spell_phrases(parsed, phrases, phrase_agrees),
        confidence * wholeness,
    ]
    return pl.DataFrame(dict(zip(SCHEMA, columns, strict=True))).cast(SCHEMA)


def opinion_batches(
    source: ReviewSource,
    batches: Iterable[Batch],
    model: Model,
    *,
    topic: str | None = None,
    topics: str | Path | None = None,
) -> Iterator[pl.DataFrame]:
    """Find the topics of `source`, and then the opinions in each of its `batches`."""
    sample = sample_reviews(batch.reviews for batch in source.batches())
    catalogue = discover_topics(sample, topics_file=Path(topics) if topics else None)
    wanted = None if topic is None else _topics_called(topic, catalogue)
    rows_before = 0
    for batch in batches:
        reviews = batch.reviews.select("text", language=detect_languages(batch.reviews["text"]))
        found = find_opinions(reviews, catalogue, model)
        if wanted is not None:
            found = found.filter(pl.col("topic").is_in(wanted))
        named = pl.col("topic")
        for language, names in catalogue.local_names.items():
            if names:
                is_in_it = reviews["language"].gather(found["review"]) == language
                named = pl.when(is_in_it).then(pl.col("topic").replace(names)).otherwise(named)
        carried = [batch.reviews[role] for role in CARRIED if role in source.columns]
        yield found.with_columns(
            pl.col("review") + rows_before,
            named,
            pl.col("confidence").round(3),
            *(column.gather(found["review"]) for column in carried),
        )
        rows_before += len(reviews)


def _topics_called(name: str, catalogue: TopicCatalogue) -> list[str]:
    """The topic of this name or, failing that, the one that has it among its words."""
    found = [topic for topic in catalogue.names if topic.casefold() == name.strip().casefold()]
    for language, entries in catalogue.entries.items():
        has_word = pl.col("key") == phrase_keys([name.strip()], language).item()
        found = found or entries.filter(has_word)["topic"].drop_nulls().to_list()
    if not found:
        commonest = ", ".join(catalogue.names[:TOPICS_SUGGESTED]) or "none"
        raise PlauditError(
            f"These reviews have no topic {name!r}. The commonest are: {commonest}. "
            "To make a topic of your own words, list them in a topics file."
        )
    return found


def opinions(
    reviews: Any,
    *,
    model: ModelSource = "fast",
    topic: str | None = None,
    topics: str | Path | None = None,
    **read_options: Any,
) -> pl.DataFrame:
    """One row for each thing that the reviews judge, with its span, topic, sentiment and quote.

    `reviews` is a text, a list of texts, a table or a `Path`. `topic` keeps the opinions on one
    topic, given by its name or by any of its words. `topics` is the path of a file that names,
    merges and hides topics. `read_options` are the fields of `ReadOptions`.
    """
    source = open_aloud(texts_as_table(reviews), read_options)
    return pl.concat(
        opinion_batches(source, source.batches(), load(model), topic=topic, topics=topics)
    )
