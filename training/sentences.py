"""The model-labelled and model-written sentences that are kept in this folder."""

from pathlib import Path

import polars as pl

from training.corpora import corpus

FOLDER = Path(__file__).parent


def _read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema_length=None)


def labelled_sentences(language: str) -> pl.DataFrame:
    """Pool sentences with their `sentiment` and `opinions`, and their `text` looked up."""
    labels = _read(FOLDER / "labels" / f"{language}.tsv")
    found = []
    for (name,), rows in labels.group_by("set", maintain_order=True):
        reviews = corpus(name)[rows["row"]]
        assert reviews["pool"].all(), f"a label points outside the pool of {name}"
        sentence = pl.lit(reviews["text"]).str.slice("start", pl.col("end") - pl.col("start"))
        found.append(rows.with_columns(text=sentence))
    return pl.concat(found)


def written_sentences(language: str) -> pl.DataFrame:
    """Model-written reviews: `en`, `zh` and `ja` with their `sentiment`, or `other`."""
    return _read(FOLDER / "written" / f"{language}.tsv")
