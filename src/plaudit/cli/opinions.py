"""`plaudit opinions`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, with_progress
from plaudit.cli.parameters import Files, ModelName, Reading


def opinions(
    *files: Files,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    topic: str | None = None,
    topics: Path | None = None,
    model: ModelName = "fast",
    reading: Reading = None,
) -> None:
    """List each thing that the reviews judge, with its topic, sentiment and quote.

    Parameters
    ----------
    output
        A .csv, .tsv, .parquet, .jsonl, .json or .xlsx file. Without it, CSV is printed.
    topic
        Keep only this topic, given by its name or by any of its words.
    topics
        A file that names, merges and hides topics, with lines like "Battery: battery, charging".
    """
    from plaudit.io.reading import open_reviews
    from plaudit.io.writing import write_table
    from plaudit.models.loading import load
    from plaudit.topics.mining import opinion_batches

    source = open_reviews(files, reading)
    announce(source)
    batches = with_progress(source.batches(), "Finding opinions")
    found = opinion_batches(source, batches, load(model), topic=topic, topics=topics)
    write_table(found, output, inputs=[*source.paths, *([topics] if topics else [])])
