"""The encoder's opinion of single clauses of pool reviews, for `fast` to learn from.

Stars say how a whole review went, and not which of its words said so.
"""

import numpy as np
import polars as pl

from plaudit.models.encoder.tuned import TunedEncoder
from plaudit.models.fast import FastModel
from plaudit.text.buffer import TextBuffer
from training.corpora import drawn, pool

#: Sentences, and what lies between commas.
UNITS = (r"[^.!?。！？\n]*[.!?。！？\n]*", r"[^.!?。！？\n,;，；、]*[.!?。！？\n,;，；、]*")
CLAUSES = {"en": 84_000, "zh": 63_000, "ja": 49_000}
SHORTEST_BYTES, LONGEST_BYTES = 12, 110
MOST_REVIEWS_PER_SET = 25_000
# A large set gets more clauses than a small one, but not in proportion.
SET_SIZE_POWER = 0.4


def _units(reviews: pl.DataFrame, pattern: str) -> pl.DataFrame:
    units = reviews.select("row", "label", pl.col("text").str.extract_all(pattern)).explode("text")
    length = pl.col("text").str.len_chars()
    return units.with_columns(end=length.cum_sum().over("row")).with_columns(
        start=pl.col("end") - length
    )


def candidates(language: str) -> pl.DataFrame:
    parts = []
    for name, reviews in pool(language).items():
        reviews = reviews.sample(min(len(reviews), MOST_REVIEWS_PER_SET), seed=0)
        parts += [_units(reviews, pattern).with_columns(set=pl.lit(name)) for pattern in UNITS]
    fits = pl.col("text").str.len_bytes().is_between(SHORTEST_BYTES, LONGEST_BYTES)
    return pl.concat(parts, how="vertical_relaxed").filter(fits).unique("text", maintain_order=True)


def chosen(language: str, student: FastModel, known: pl.Series) -> pl.DataFrame:
    """New clauses, mostly those of which the student is unsure or goes against the stars."""
    clauses = candidates(language).filter(~pl.col("text").is_in(known.implode()))
    chance, neutral = student.judge(TextBuffer.from_series(clauses["text"]))
    against_stars = (clauses["label"] - pl.Series(chance)).abs().fill_null(0.5).to_numpy()
    doubt = 4 * chance * (1 - chance) * np.where(neutral, 0.5, 1) + against_stars
    share = clauses.select(pl.len().over("set", "label") ** (SET_SIZE_POWER - 1)).to_series()
    return drawn(clauses, (0.1 + doubt) * share.to_numpy(), seed=0).head(CLAUSES[language])


def taught(clauses: pl.DataFrame, teacher: TunedEncoder) -> pl.DataFrame:
    """Each clause's place, and the teacher's two log-odds in tenths."""
    tenths = (10 * teacher.log_odds(clauses["text"].to_list())).round().clip(-127, 127)
    positive, neutral = tenths.astype(np.int8).T
    places = clauses.select("set", "row", "start", "end")
    return places.with_columns(positive=positive, neutral=neutral).sort("set", "row", "start")
