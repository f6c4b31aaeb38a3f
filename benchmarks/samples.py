"""The ten balanced samples on which ready-made models are compared. Never tune on them."""

import zlib

import polars as pl

from training.corpora import CORPORA, corpus

SAMPLE_SETS = (
    *("en/yelp", "en/steam", "en/alexa", "en/cr", "en/sst2"),
    *("zh/waimai", "zh/eprstmt", "zh/openrice"),
    *("ja/webis", "ja/music_apps"),
)
TEST_SPLIT_ONLY = ("en/sst2", "ja/webis", "ja/music_apps")
ROWS_PER_CLASS = 300


def sample(name: str) -> pl.DataFrame:
    """The first distinct texts of each class, in order of their CRC-32."""
    rows = corpus(name).drop_nulls("label")
    if name in TEST_SPLIT_ONLY:
        rows = rows.filter(split="test")
    rows = rows.unique("text", keep="first", maintain_order=True)
    rows = rows.sort(pl.Series([zlib.crc32(text.encode()) for text in rows["text"]]), "row")
    classes = rows.partition_by("label")
    size = min(ROWS_PER_CLASS, *map(len, classes))
    return pl.concat(rows.head(size) for rows in classes)


def distinct_texts(language: str, count: int) -> pl.Series:
    """For timing: a draw from every set of a language."""
    files = sorted((CORPORA / language).glob("*.parquet"))
    every = pl.concat(pl.read_parquet(path, columns=["text"]) for path in files)["text"]
    return pl.Series(
        every.unique(maintain_order=True).sample(count, shuffle=True, seed=0).to_list()
    )
