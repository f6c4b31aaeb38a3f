"""The model-labelled and model-written sentences that are kept in this folder."""

from pathlib import Path

import polars as pl

from training.corpora import corpus

FOLDER = Path(__file__).parent
CLAUSES_PATH = FOLDER / "labels" / "clauses.parquet"


def _read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema_length=None)


def _with_text(places: pl.DataFrame) -> pl.DataFrame:
    found = []
    for (name,), rows in places.group_by("set", maintain_order=True):
        reviews = corpus(name)[rows["row"]]
        assert reviews["pool"].all(), f"a label points outside the pool of {name}"
        sentence = pl.lit(reviews["text"]).str.slice("start", pl.col("end") - pl.col("start"))
        found.append(rows.with_columns(text=sentence))
    return pl.concat(found)


def labelled_sentences(language: str) -> pl.DataFrame:
    """Pool sentences with their `sentiment` and `opinions`, and their `text` looked up."""
    return _with_text(_read(FOLDER / "labels" / f"{language}.tsv"))


def taught_clauses() -> pl.DataFrame:
    """Pool clauses, with the encoder's chances that each is `positive` and that it is `neutral`."""
    odds = (pl.col("positive", "neutral") / 10).exp()
    return _with_text(pl.read_parquet(CLAUSES_PATH)).with_columns(odds / (1 + odds))


def written_sentences(name: str) -> pl.DataFrame:
    """A file of model-written text. All but `other` give each line's `sentiment`."""
    return _read(FOLDER / "written" / f"{name}.tsv")
