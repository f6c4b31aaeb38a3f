"""Reviews from files, folders, pipes and tables, a batch at a time."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.columns import conform, unite, with_literal_names
from plaudit.io.escaping import readable
from plaudit.io.meaning.choosing import NoReviewsError, make_plan
from plaudit.io.meaning.labels import ZERO_ONE, is_polar
from plaudit.io.meaning.plan import SCHEMA, Misses, Plan, describe_misses
from plaudit.io.memory import as_frame
from plaudit.io.memory import texts_as_table as texts_as_table
from plaudit.io.notes import Notes
from plaudit.io.options import ReadOptions
from plaudit.io.table import ReadAhead, Table, slices

# A little more than is surveyed to settle a scale.
_KEPT_BYTES = 100_000_000
_EXPORT_AGAIN = "Export the reviews again."


class Batch(NamedTuple):
    #: The input's rows and columns, untouched.
    original: pl.DataFrame
    #: The same rows as `SCHEMA`, then the columns that have no role.
    reviews: pl.DataFrame
    #: The share of the input that has been read, from 0 to 1.
    progress: float


@dataclass
class _Part:
    """A table that holds reviews, and how to read it."""

    table: Table
    rows: ReadAhead
    plan: Plan
    #: The file that it is in.
    origin: PurePath


class ReviewSource:
    """Reviews whose columns have been chosen. Make one with `open_reviews`."""

    def __init__(self, source: Any, options: ReadOptions, words_only: bool = False) -> None:
        self.name = "reviews"
        #: The input files, which no output may replace.
        self.paths: list[Path] = []
        #: Reading the batches may add to these. Readers hold them and not this object, which can
        #: therefore close its files and delete its scratch copies as soon as it is dropped.
        self.notes = Notes()
        self.note, self.watch_notes = self.notes.add, self.notes.watch
        self._room = _KEPT_BYTES
        given = list(source) if isinstance(source, list | tuple) else [source]
        if all(isinstance(path, str | PathLike) for path in given):
            self._parts = self._open_files(given, options)
        else:
            self._parts = [_open_table(as_frame(source), options, words_only)]
        for part in self._parts:
            for note in part.plan.notes:
                self.note(note if len(self._parts) == 1 else f"{part.origin.name}: {note}")
        self._schemas = self._unite() if len(self._parts) > 1 else None
        chosen = {role: name for p in self._parts[::-1] for role, name in p.plan.columns.items()}
        #: The header that each role was found under.
        self.columns = {role: chosen[role] for role in SCHEMA if role in chosen}

    def describe(self) -> str:
        """One line that says which columns were chosen."""
        readings: dict[str, list[str]] = {}
        for part in self._parts:
            readings.setdefault(part.plan.describe(), []).append(part.origin.name)
        if len(readings) == 1:
            return f"Columns: {next(iter(readings))}."
        lines = [f"{reading} in {_first_of(names)}" for reading, names in readings.items()]
        return f"Columns: {'; '.join(lines[:10])}{'; ...' if len(lines) > 10 else '.'}"

    def batches(self) -> Iterator[Batch]:
        """At least one batch, all with one schema. Each call starts again."""
        misses: Misses = {}
        for number, part in enumerate(self._parts):
            for original, share in part.rows.chunks():
                reviews = part.plan.read(original, misses)
                _check_lengths(reviews["text"], part.origin)
                if self._schemas:
                    original, reviews = map(conform, (original, reviews), self._schemas)
                yield Batch(original, reviews, (number + share) / len(self._parts))
        for note in describe_misses(misses):
            self.note(note)

    def _open_files(self, given: list[Any], options: ReadOptions) -> list[_Part]:
        from plaudit.io.files import Files

        # Kept, because it owns the scratch files.
        self._files = files = Files(given, options, self.note)
        self.paths = files.paths
        if len(files.roots) == 1 and str(files.roots[0]) != "-":
            root = files.roots[0]
            self.name = readable(root.resolve().name) if root.is_dir() else _stem(root)
        parts, refusals = [], []
        for entry in files.entries:
            try:
                parts += self._open_sheets(entry.tables(), entry.name, options)
            except NoReviewsError as refusal:
                if not entry.is_incidental:
                    raise
                refusals.append(str(refusal))
                self.note(f"Skipped a file. {refusal}")
        if not parts:
            raise NoReviewsError(refusals[0])
        if len({part.origin for part in parts}) > 1:
            _use_file_names(parts, options)
        return parts

    def _open_sheets(
        self, tables: list[Table], origin: PurePath, options: ReadOptions
    ) -> list[_Part]:
        """The table most like reviews, and any other sheets that have the same columns."""
        parts, refusals = [], []
        for table in tables:
            rows = ReadAhead(table, self._room)
            try:
                plan = make_plan(table, rows.frames(), str(origin), options)
            except NoReviewsError as refusal:
                refusals.append(str(refusal))
                continue
            if plan.has_rows:
                parts.append(_Part(table, rows, plan, origin))
                self._room = rows.room_for_others
            else:
                refusals.insert(0, f"{origin} is empty but for its header. {_EXPORT_AGAIN}")
        if not parts:
            raise NoReviewsError(refusals[0] if refusals else f"{origin} is empty. {_EXPORT_AGAIN}")
        best = max(parts, key=lambda part: part.plan.score + len(part.plan.columns))
        alike = [part for part in parts if part.plan.columns == best.plan.columns]
        if len(tables) > 1:
            names = ", ".join(repr(part.table.sheet) for part in alike)
            others = [repr(p.table.sheet) for p in parts if p.plan.columns != best.plan.columns]
            also = f", not {', '.join(others)}" if others else ""
            self.note(f"Read the sheet(s) {names}{also}. Choose one with --sheet.")
        return alike

    def _unite(self) -> tuple[pl.Schema, pl.Schema]:
        """Schemas that hold every table's columns: as they are, and as reviews."""
        originals = [part.plan.empty for part in self._parts]
        reviews = [part.plan.read(part.plan.empty, {}) for part in self._parts]
        return unite(originals), unite(reviews)


def open_reviews(source: Any, options: ReadOptions | None = None) -> ReviewSource:
    """Choose the columns of a path, a folder, `-`, a list of those, or a table or column."""
    return ReviewSource(source, options or ReadOptions())


def read(source: Any, **options: Any) -> pl.DataFrame:
    """Read reviews from a file, a folder, a list of them, or a Polars, pandas or Arrow table.

    The result has `text`, `title`, `stars` (1 to 5), `label` (1 or 0), `date` and `product`, null
    where the source has none, and then the source's other columns.
    What was undecidable or skipped is logged as a warning.

    `options` override what is found: `text_column`, `title_column`, `stars_column`, `label_column`,
    `date_column` and `product_column` (a header, or "none"), `stars_scale` (such as "0-10"),
    `date_order` ("dmy", "mdy" or "ymd"), `encoding` and `sheet`.
    """
    return pl.concat(batch.reviews for batch in open_aloud(source, options).batches())


def convert(source: Any, output: str | Path, **options: Any) -> None:
    """Write what `read` would return, without holding it in memory. The suffix sets the format."""
    from plaudit.io.writing import write_table

    reviews = open_aloud(source, options)
    write_table((batch.reviews for batch in reviews.batches()), output, inputs=reviews.paths)


def open_aloud(source: Any, options: dict[str, Any], *, words_only: bool = False) -> ReviewSource:
    """`open_reviews` for library calls: options by keyword, and notes logged as warnings.

    `words_only` spares a table in memory the search for any column but its text and title.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := set(options) - set(known):
        raise PlauditError(f"There is no option {min(unknown)!r}. Use {', '.join(known)}.")
    reviews = ReviewSource(source, ReadOptions(**options), words_only)
    log = logging.getLogger("plaudit")
    log.info(reviews.describe())
    reviews.watch_notes(log.warning)
    return reviews


def _open_table(table: pl.DataFrame | pl.Series, options: ReadOptions, words_only: bool) -> _Part:
    origin = PurePath("the table")
    is_text = isinstance(table, pl.Series) or (table.width == 1 and options == ReadOptions())
    if isinstance(table, pl.Series):
        table = table.alias(table.name or "text").to_frame()
    found = Table(partial(slices, table))
    rows = ReadAhead(found, 0)
    if is_text and table.dtypes[0] != pl.Struct:
        return _Part(found, rows, Plan({"text": with_literal_names(table).columns[0]}), origin)
    limits.check_columns(table.width, "The table")
    plan = make_plan(found, rows.frames(), str(origin), options, words_only=words_only)
    return _Part(found, rows, plan, origin)


def _check_lengths(texts: pl.Series, origin: PurePath) -> None:
    if texts.estimated_size() > limits.REVIEW_BYTES:
        limits.check_length(texts.str.len_bytes().max() or 0, str(origin))  # type: ignore[arg-type]


def _use_file_names(parts: list[_Part], options: ReadOptions) -> None:
    """Among several files, `pos.txt` and `neg.txt` give labels, and other names products."""
    names = [_stem(part.origin) for part in parts]
    labels = [_label_in(part.origin) for part in parts]
    is_repeated = len({part.origin for part in parts}) > len(set(names))
    for part, name, label in zip(parts, names, labels, strict=True):
        if label is not None and {0, 1} <= set(labels):
            part.plan.defaults["label"] = label
        elif options.product_column is None and "product" not in part.table.roles:
            folder = f"{readable(part.origin.parent.name)}/" if is_repeated else ""
            part.plan.defaults["product"] = folder + name


def _label_in(path: PurePath) -> int | None:
    clues = (*re.split(r"[\s_.-]+", path.name)[::-1], path.parent.name)
    return next((ZERO_ONE.label(clue) for clue in clues if is_polar(clue)), None)


def _stem(path: PurePath) -> str:
    is_packed = path.suffix.lower() in (".gz", ".zip")
    return readable(PurePath(path.stem).stem if is_packed else path.stem)


def _first_of(names: list[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")
