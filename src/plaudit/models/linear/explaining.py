"""From the weights of overlapping features to one weight for each token."""

import numpy as np
import polars as pl

from plaudit.models.contract import TOKEN_WEIGHTS
from plaudit.models.corpus import Corpus
from plaudit.models.tokenising import Segmentation, tokens
from plaudit.text.tokens import END, START


def by_token(
    corpus: Corpus, spans: pl.DataFrame, segmentation: Segmentation = "characters"
) -> pl.DataFrame:
    """Share each span's `weight` evenly among its tokens. Both have `row`, `start` and `end`."""
    found = corpus.derive(tokens, segmentation)
    starts, ends = found.values[:, START].astype(np.int64), found.values[:, END].astype(np.int64)
    rows, span_starts, span_ends, weights = (
        spans[name].to_numpy() for name in ("row", "start", "end", "weight")
    )
    # With the row in the upper bits, places are in order across all the texts.
    origins, span_origins = found.rows << 32, rows.astype(np.int64) << 32
    afters = np.searchsorted(origins + starts, span_origins + span_ends)
    firsts = np.searchsorted(origins + ends, span_origins + span_starts, "right")
    # A span that holds no token, such as the stop imagined after a text, goes to the one before.
    firsts = np.minimum(firsts, afters - 1)
    shares, size = weights / (afters - firsts), len(starts) + 1
    steps = np.bincount(firsts, shares, size) - np.bincount(afters, shares, size)
    weight = np.cumsum(steps)[:-1].round(9)
    table = pl.DataFrame([found.rows, starts, ends, weight], TOKEN_WEIGHTS, orient="col")
    return table.filter(weight != 0)
