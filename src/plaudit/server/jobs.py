"""The library calls behind each upload. They run in a worker, in the upload's own folder."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import flatten
from plaudit.io.files import Files
from plaudit.io.options import ReadOptions
from plaudit.io.reading import Batch, ReviewSource, open_reviews
from plaudit.io.writing import write_table
from plaudit.models.contract import Model
from plaudit.models.prediction import predict_batches
from plaudit.reporting.building import build_report
from plaudit.reporting.scope import Scope

PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 300

# Only the ending of a client's name reaches the disk, since it helps to tell the format.
_ENDING = re.compile(r"(?:\.[A-Za-z]{1,7})?(?:\.(?i:gz|zip))?\Z")
_OPTION = re.compile(r"(?<!\S)--(\w+-(?:column|scale|order)|encoding|sheet|by|since|until)\b")

#: A file's content, and how many notes there were on reading the upload.
Output = tuple[bytes, int]


@dataclass
class Job:
    #: What the client calls the file. It is only ever shown.
    name: str
    options: ReadOptions
    #: The worker sets these two.
    model: Model = field(init=False)
    tell_progress: Callable[[str, float], None] = field(init=False)

    @property
    def file(self) -> str:
        return "uploaded-file" + _ENDING.findall(self.name)[0]

    def open(self) -> ReviewSource:
        self.tell_progress("columns", 0)
        source = open_reviews(self.file, self.options)
        source.name = _ENDING.sub("", self.name) or self.name
        return source

    def watched(self, batches: Iterable[Batch], step: str) -> Iterator[Batch]:
        self.tell_progress(step, 0)
        for batch in batches:
            yield batch
            self.tell_progress(step, batch.progress)

    def reworded(self, message: object) -> str:
        """With the client's name for the file, and the form's names for options."""
        text = _OPTION.sub(lambda option: option[1].replace("-", "_"), str(message))
        return text.replace(str(Path.cwd()), "").replace(self.file, self.name)


def describe_columns(job: Job) -> dict[str, Any]:
    """Reads every row, so that the count and the notes are complete."""
    # Apart from the reviews, because a file with no text column must still offer its headers.
    files = Files([job.file], job.options, lambda note: None)
    tables = files.entries[0].tables()
    sheets = [table.sheet for table in tables if table.sheet]
    try:
        source = job.open()
    except PlauditError as problem:
        heads = (flatten(next(table.chunks())[0]) for table in tables)
        headers = list(dict.fromkeys(header for head in heads for header in head.columns))
        if not headers:
            raise
        return {"headers": headers, "sheets": sheets, "problem": job.reworded(problem)}
    batches = job.watched(source.batches(), "columns")
    first = next(batches)
    preview = first.reviews.head(PREVIEW_ROWS).select("text", "title", "stars", "date", "product")
    return {
        "headers": flatten(first.original).columns,
        "sheets": sheets,
        "columns": source.columns,
        "description": job.reworded(source.describe()),
        "reviews": sum(len(batch.reviews) for batch in chain([first], batches)),
        "preview": preview.with_columns(pl.col(pl.String).str.head(PREVIEW_CHARACTERS)).to_dicts(),
        "notes": list(map(job.reworded, source.notes)),
    }


def write_report(
    job: Job,
    suffix: str,
    by: str | None = None,
    since: str | None = None,
    until: str | None = None,
    report_language: str | None = None,
) -> Output:
    scope, steps = Scope.parse(by, since, until), iter(["topics", "reviews"])

    def watch(batches: Iterable[Batch], _: str) -> Iterator[Batch]:
        return job.watched(batches, next(steps))

    source = job.open()
    report = build_report(source, job.model, scope, language=report_language, watch=watch)
    report.save(output := Path(f"report.{suffix}"))
    return output.read_bytes(), len(source.notes)


def write_scores(job: Job, suffix: str) -> Output:
    source, output = job.open(), Path(f"scored.{suffix}")
    write_table(predict_batches(job.watched(source.batches(), "scores"), job.model), output)
    return output.read_bytes(), len(source.notes)
