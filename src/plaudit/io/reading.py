"""Reviews from files and tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import make_way
from plaudit.io.options import ReadOptions
from plaudit.io.writing import write_table

SCHEMA = pl.Schema(
    {
        "text": pl.String,
        "title": pl.String,
        "stars": pl.Float64,
        "label": pl.Int8,
        "date": pl.Date,
        "product": pl.String,
    }
)


class Batch(NamedTuple):
    original: pl.DataFrame
    reviews: pl.DataFrame
    progress: float


class ReviewSource:
    def __init__(self, table: pl.DataFrame, paths: list[Path], options: ReadOptions) -> None:
        self._table = table
        self.name = paths[0].stem if paths else "reviews"
        self.paths = paths
        self.notes: list[str] = []
        self.columns = {
            role: name
            for role in SCHEMA
            for name in ("rating" * (role == "stars"), role, getattr(options, f"{role}_column"))
            if name and name in table
        }
        if "text" not in self.columns:
            raise PlauditError("No column holds review text. Name one with --text-column.")

    def describe(self) -> str:
        return ", ".join(f"{role}: {name!r}" for role, name in self.columns.items())

    def watch_notes(self, watcher: Any) -> None:
        for note in self.notes:
            watcher(note)

    def batches(self) -> Iterator[Batch]:
        table = self._table
        core = table.with_columns(
            (pl.col(self.columns[role]) if role in self.columns else pl.lit(None))
            .cast(dtype, strict=False)
            .alias(role)
            if role != "date" or role not in self.columns
            else pl.col(self.columns[role])
            .cast(pl.String)
            .str.head(10)
            .str.to_date("%F", strict=False)
            .alias(role)
            for role, dtype in SCHEMA.items()
        ).select(*SCHEMA)
        others = make_way(table.drop(self.columns.values()), SCHEMA)
        yield Batch(table, pl.DataFrame([*core, *others]), 1.0)


def texts_as_table(value: Any) -> Any:
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple) or type(value).__name__ == "ndarray":
        return pl.Series("text", value, pl.String, strict=False).to_frame()
    return value


def open_reviews(source: Any, options: ReadOptions | None = None) -> ReviewSource:
    paths = []
    if isinstance(source, str | Path | list | tuple):
        paths = [Path(p) for p in ([source] if isinstance(source, str | Path) else source)]
        table = pl.concat(
            pl.read_parquet(p) if p.suffix == ".parquet" else pl.read_csv(p, infer_schema=False)
            for p in paths
        )
    elif not hasattr(source, "columns"):
        table = pl.Series(source).alias("text").to_frame()
    else:
        table = pl.DataFrame(source)
    return ReviewSource(table, paths, options or ReadOptions())


def read(source: Any, **options: Any) -> pl.DataFrame:
    return pl.concat(b.reviews for b in open_reviews(source, ReadOptions(**options)).batches())


def convert(source: Any, output: str | Path, **options: Any) -> None:
    reviews = open_reviews(source, ReadOptions(**options))
    write_table((batch.reviews for batch in reviews.batches()), output, inputs=reviews.paths)
