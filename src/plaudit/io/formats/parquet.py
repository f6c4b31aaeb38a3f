"""Parquet."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.document import Document
from plaudit.io.escaping import without_surrogates
from plaudit.io.limits import check_columns
from plaudit.io.table import Chunk, Table

_ROWS_A_CHUNK = 50_000


def read_parquet(document: Document) -> Table:
    return Table(partial(_chunks, document))


def _chunks(document: Document) -> Iterator[Chunk]:
    try:
        path = document.path.resolve()
        # Polars takes only paths that are valid Unicode.
        source = path if without_surrogates(str(path)) == str(path) else path.read_bytes()
        table = pl.scan_parquet(source, glob=False, hive_partitioning=False)
        check_columns(len(table.collect_schema()), str(document))
        total, done = table.select(pl.len()).collect().item(), 0
        if total <= _ROWS_A_CHUNK:
            yield table.collect(), 1.0
            return
        for frame in table.collect_batches(chunk_size=_ROWS_A_CHUNK):
            done += frame.height
            yield frame, done / total
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise PlauditError(
            f"{document} is damaged or cut short ({str(error).splitlines()[0]}). Export it again."
        ) from None
