"""Tables out, a batch at a time."""

import codecs
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import chain, repeat
from pathlib import Path
from queue import Full, Queue
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from plaudit.errors import PlauditError
from plaudit.io.atomic import atomic_output
from plaudit.io.columns import as_text, distinct_names
from plaudit.io.escaping import CONTROLS, plain
from plaudit.io.formulas import escape_formulas
from plaudit.io.table import slices

Batches = Iterable[pl.DataFrame]

# Small enough for the allocator to use one buffer's memory again for the next.
_PIECE_BYTES = 4_000_000


def write_table(
    batches: Batches, output: str | Path | None, *, inputs: Iterable[str | Path] = ()
) -> None:
    """Write in the format that the suffix names, or as CSV on standard output for None or `-`.

    A bad suffix, or an output that is one of `inputs`, is refused before any batch is asked for.
    """
    if output is None or str(output) == "-":
        _write_standard_output(batches)
        return
    write = _WRITERS.get(Path(output).suffix.lower())
    if write is None:
        raise PlauditError(
            f"Cannot tell which format to write from the name {output}. "
            f"End it in one of {', '.join(_WRITERS)}."
        )
    with atomic_output(output, inputs=inputs) as file:
        write(batches, file)


def _write_standard_output(batches: Batches) -> None:
    if sys.stdout.isatty():  # As text, which is put into the terminal's own encoding.
        sys.stdout.writelines(str(csv, "utf-8") for csv in _csv(map(_without_controls, batches)))
        return
    sys.stdout.flush()
    try:
        status = os.fstat(sys.stdout.fileno())
        starts_a_file = stat.S_ISREG(status.st_mode) and not status.st_size
    except OSError:
        starts_a_file = False
    _write_csv(batches, sys.stdout.buffer, for_excel=starts_a_file)
    sys.stdout.buffer.flush()


def _without_controls(batch: pl.DataFrame) -> pl.DataFrame:
    shown = _as_strings(batch).with_columns(
        pl.col(pl.String).str.replace_all("\r\n", "\n").str.replace_all(CONTROLS, "\ufffd")
    )
    return pl.DataFrame(dict(zip(distinct_names(map(plain, shown.columns)), shown, strict=True)))


def _as_strings(batch: pl.DataFrame) -> pl.DataFrame:
    """With each column as text, unless it holds numbers or dates."""
    is_bare = (dtype.is_numeric() or dtype in (pl.Date, pl.Datetime) for dtype in batch.dtypes)
    pairs = zip(batch, is_bare, strict=True)
    return pl.DataFrame(
        {column.name: column if bare else as_text(column) for column, bare in pairs}
    )


def _in_pieces(batches: Batches, write: Callable[[pl.DataFrame, BytesIO], None]) -> Iterator[bytes]:
    """Through memory, because Polars reports a closed pipe or a full disk with no error code."""
    for batch in batches:
        for piece, _ in slices(batch, _PIECE_BYTES):
            write(piece, buffer := BytesIO())
            yield buffer.getvalue()


def _csv(batches: Batches, separator: str = ",") -> Iterator[bytes]:
    is_first = chain([True], repeat(False))

    def write(piece: pl.DataFrame, buffer: BytesIO) -> None:
        piece.write_csv(buffer, separator=separator, include_header=next(is_first))

    return _in_pieces((escape_formulas(_as_strings(batch)) for batch in batches), write)


def _write_csv(
    batches: Batches, file: BinaryIO, *, separator: str = ",", for_excel: bool = True
) -> None:
    pieces = _csv(batches, separator)
    # Without the mark, Excel assumes a legacy encoding.
    file.write(codecs.BOM_UTF8 * for_excel + next(pieces, b""))
    file.writelines(pieces)


def json_lines(batches: Batches) -> Iterator[bytes]:
    def without_opaque(batch: pl.DataFrame) -> pl.DataFrame:
        opaque = [as_text(column) for column in batch if column.dtype in (pl.Binary, pl.Object)]
        return batch.with_columns(opaque) if opaque else batch

    return _in_pieces(map(without_opaque, batches), pl.DataFrame.write_ndjson)


def _write_json_lines(batches: Batches, file: BinaryIO) -> None:
    file.writelines(json_lines(batches))


def _write_json(batches: Batches, file: BinaryIO) -> None:
    file.write(b"[")
    for number, lines in enumerate(filter(None, json_lines(batches))):
        file.write(b",\n" if number else b"\n")
        file.write(memoryview(lines.replace(b"\n", b",\n"))[:-2])
    file.write(b"\n]\n")


def _write_workbook(batches: Batches, file: BinaryIO) -> None:
    from plaudit.io.formats.workbook import write_workbook

    write_workbook(batches, file)


def _write_xml(batches: Batches, file: BinaryIO) -> None:
    from plaudit.io.formats.xml import write_xml

    write_xml(batches, file)


def _write_parquet(batches: Batches, file: BinaryIO) -> None:
    """Polars compresses on its own threads while this one, which gets Ctrl-C, makes batches."""
    batches = iter(batches)
    first = next(batches, pl.DataFrame())
    queue: Queue[pl.DataFrame | None] = Queue(maxsize=1)
    table = register_io_source(lambda *_: _until_none(queue), schema=first.schema)
    with ThreadPoolExecutor(1) as thread:
        sink = thread.submit(table.sink_parquet, file, compression_level=1, row_group_size=50_000)

        def hand_over(batch: pl.DataFrame | None) -> None:
            while not sink.done():
                with suppress(Full):
                    return queue.put(batch, timeout=0.1)

        try:
            for batch in chain([first], batches):
                hand_over(batch)
                if sink.done():
                    break
        finally:
            hand_over(None)
        try:
            sink.result()
        except pl.exceptions.PolarsError as error:
            raise PlauditError(f"Could not write the Parquet file: {error}") from None


def _until_none(queue: Queue[pl.DataFrame | None]) -> Iterator[pl.DataFrame]:
    while (batch := queue.get()) is not None:
        yield batch


_WRITERS: dict[str, Callable[[Batches, BinaryIO], None]] = {
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, separator="\t"),
    ".parquet": _write_parquet,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".json": _write_json,
    ".xlsx": _write_workbook,
    ".xml": _write_xml,
}
