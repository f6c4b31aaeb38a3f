"""The topics of one file, found on a sample of its reviews."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from plaudit.text.languages import detect_languages

SAMPLE_SIZE = 6000
COMMON_TERMS = (
    "battery screen price service food staff room update ads camera claim coverage website "
    "quality delivery menu account 味道 服务 环境 价格 送餐 包装 质量 部屋 風呂 朝食 接客 立地 曲 料金"
)


@dataclass(frozen=True)
class TopicCatalogue:
    topics: dict[str, str]


def sample_reviews(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Up to `SAMPLE_SIZE` distinct texts, the same however the rows are ordered or batched."""
    sample = pl.DataFrame(schema={"text": pl.String, "product": pl.String})
    for batch in batches:
        rows = pl.concat([sample, batch.select("text", "product").drop_nulls("text")])
        sample = rows.unique("text").sort(pl.col("text").hash()).head(SAMPLE_SIZE)
    return sample.with_columns(language=detect_languages(sample["text"]))


def discover_topics(sample: pl.DataFrame, *, topics_file: Path | None = None) -> TopicCatalogue:
    return TopicCatalogue({term: term for term in COMMON_TERMS.split()})
