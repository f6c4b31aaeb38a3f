"""Fit the cascade on sets that neither the encoder nor this copy of `fast` has learned from."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.measuring import show
from plaudit.models.contract import Model, Verdicts
from plaudit.models.encoder import accurate
from plaudit.models.encoder.accurate import Cascade, Floats
from plaudit.models.encoder.tuned import TunedEncoder
from plaudit.text.buffer import TextBuffer
from training.accurate.examples import HELD_OUT
from training.corpora import LANGUAGES, corpus
from training.sentences import labelled_sentences, written_sentences

# Of each class. The sets have few long reviews, so their longest are added to a random draw.
DRAWN_REVIEWS, LONGEST_REVIEWS = 400, 150
THRESHOLDS = np.arange(0, 6.1, 0.25)
# The encoder's time goes with the bytes that it reads.
SHARE_OF_BYTES_READ = 1 / 3


def held_out() -> pl.DataFrame:
    """Reviews in equal numbers of each class, and sentences, of which some are neutral."""
    parts = []
    for name in HELD_OUT:
        rows = (
            corpus(name).filter("pool").drop_nulls("label").sample(fraction=1, shuffle=True, seed=0)
        )
        place = pl.int_range(pl.len())
        by_length = pl.col("text").str.len_bytes().rank(descending=True)
        chosen = (place < DRAWN_REVIEWS) | (by_length <= LONGEST_REVIEWS)
        rows = rows.filter(chosen.over("label"))
        parts.append(rows.select("text", pl.col("label").cast(int), set=pl.lit(name)))
    label = pl.col("sentiment").replace_strict({"positive": 1, "negative": 0}, default=None)
    sentences = {"written": written_sentences("held-out")} | {
        language: labelled_sentences(language).filter(pl.col("set").is_in(HELD_OUT))
        for language in LANGUAGES
    }
    for name, rows in sentences.items():
        parts.append(rows.select("text", label=label.cast(int), set=pl.lit(f"{name}/sentences")))
    return pl.concat(parts)


def encoder_outputs(encoder: TunedEncoder, texts: list[str], folder: Path) -> Floats:
    """Kept on disk, so that fitting again to another `fast` takes a moment."""
    key = zlib.crc32(encoder.arrays["head.weight"].tobytes() + "".join(texts).encode())
    cache = folder / f"held-out-{key:08x}.npy"
    if not cache.exists():
        np.save(cache, encoder.log_odds(texts))
    return np.load(cache)


def fit_cascade(fast: Model, encoder: TunedEncoder, folder: Path) -> Cascade:
    rows = held_out()
    texts = TextBuffer.from_series(rows["text"])
    first, length = fast.judge(texts), accurate.log_length(texts)
    fast_log_odds = accurate.log_odds_of(first)
    outputs = encoder_outputs(encoder, rows["text"].to_list(), folder)

    sizes = (texts.ends - texts.starts) * rows["set"].is_in(HELD_OUT).to_numpy()
    gates = [Cascade(float(sure), [], []) for sure in THRESHOLDS]
    shares = [np.average(gate.asks(first, length), weights=sizes) for gate in gates]
    gate = gates[np.abs(np.subtract(shares, SHARE_OF_BYTES_READ)).argmin()]
    asked = gate.asks(first, length)

    polar, positive = rows["label"].is_not_null().to_numpy(), rows["label"].fill_null(0).to_numpy()
    terms = accurate.polarity_terms(fast_log_odds, outputs)
    # Each class of each set counts the same.
    evened = rows.select(DRAWN_REVIEWS / pl.len().over("set", "label")).to_series().to_numpy()
    polarity = _weights(terms, positive, evened * (asked & polar))
    terms = accurate.neutrality_terms(terms @ polarity, outputs)
    cascade = Cascade(gate.sure, polarity, _weights(terms, ~polar, asked))

    joined = cascade.join(fast_log_odds, outputs)
    verdicts = {"fast": first, "encoder": Verdicts(expit(outputs[:, 0]), outputs[:, 1] > 0)}
    verdicts["always both"] = joined
    for sure in sorted({1, 2, 4, gate.sure}):
        used = replace(cascade, sure=sure).asks(first, length)
        name = f"sure from {sure}, reading {np.average(used, weights=sizes):.0%}"
        verdicts[name] = Verdicts(*np.where(used, joined, first))
    _show(rows, verdicts)
    return cascade


def _weights(terms: Floats, labels: np.ndarray, counts: np.ndarray) -> list[float]:
    model = LogisticRegression(fit_intercept=False).fit(terms, labels, sample_weight=counts)
    return model.coef_[0].round(4).tolist()


def _show(rows: pl.DataFrame, verdicts: dict[str, Verdicts]) -> None:
    label, neutral = pl.col("label"), pl.col("neutral").cast(bool)
    right, review = (pl.col("p") > 0.5) == (label == 1), pl.col("set").is_in(HELD_OUT)
    three_way = pl.when(label.is_null()).then(neutral).otherwise(right & ~neutral)
    figures = {name: right.filter(pl.col("set") == name) for name in HELD_OUT} | {
        "mean": right.filter(review),
        "reviews called neutral": neutral.filter(review),
        "sentences, three classes": three_way.filter(~review),
    }
    table = pl.concat(
        rows.with_columns(p=p, neutral=is_neutral).select(
            model=pl.lit(name), **{key: 100 * figure.mean() for key, figure in figures.items()}
        )
        for name, (p, is_neutral) in verdicts.items()
    )
    show(table.to_dicts())
