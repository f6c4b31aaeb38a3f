"""`plaudit convert`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, with_progress
from plaudit.cli.parameters import Files, Reading


def convert(
    *files: Files,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    reading: Reading = None,
) -> None:
    """Write the reviews as plaudit read them.

    Parameters
    ----------
    output
        A .csv, .tsv, .parquet, .jsonl, .json, .xlsx or .xml file. Without it, CSV is printed.
    """
    from plaudit.io.reading import open_reviews
    from plaudit.io.writing import write_table

    source = open_reviews(files, reading)
    announce(source)
    batches = with_progress(source.batches(), "Converting")
    write_table((batch.reviews for batch in batches), output, inputs=source.paths)
