"""From the paths that a user gives to the tables that they hold."""

import glob
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from plaudit.errors import PlauditError
from plaudit.io.archives import Scratch, unpack
from plaudit.io.atomic import expand_home
from plaudit.io.document import Document
from plaudit.io.formats.detection import read_tables
from plaudit.io.formats.lines import folder_label, read_files
from plaudit.io.options import ReadOptions
from plaudit.io.table import Table

_TEXT_SUFFIXES = (".txt", ".text", "")
_SUFFIXES = (
    *_TEXT_SUFFIXES,
    *(".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xml", ".parquet", ".pq"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".gz", ".zip", ".pos", ".neg"),
)
# Hidden files, Office's lock files, and what macOS adds to a zip file.
_CLUTTER = re.compile(r"\.[^.]|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")
_ABOUT = re.compile(r"(?i)(?:readme|licen[cs]e)\b")
_SHORT_FILE_BYTES = 20_000


class Entry(NamedTuple):
    """A file, or a folder that has a review a file."""

    name: PurePath
    tables: Callable[[], list[Table]]
    #: It came up in a folder or an archive, where other files lie among the reviews.
    is_incidental: bool


class Files:
    def __init__(
        self, given: Sequence[str | Path], options: ReadOptions, note: Callable[[str], None]
    ):
        if not given:
            raise PlauditError("No file to read. Name a file, a folder, or - for standard input.")
        if options.encoding:
            _check_encoding(options.encoding)
        self._options, self._note, self._scratch = options, note, Scratch()
        #: The files on disk, which no output may replace.
        self.paths: list[Path] = []
        #: What was given, with any patterns filled in.
        self.roots = [path for pattern in given for path in _expand(pattern)]
        self.entries = [entry for root in self.roots for entry in self._entries(root)]

    def _entries(self, root: Path) -> Iterator[Entry]:
        if root.is_dir():
            inside = sorted(path for path in root.rglob("*") if path.is_file())
            documents = self._likely([self._document(path) for path in inside], root)
            self.paths += (document.path for document in documents)
            yield from self._gather(self._unpacked(documents), root)
            return
        if root.is_file() and str(root) != "-":
            self.paths.append(root)
            document = self._document(root)
        else:
            document = self._from_pipe(root)
        members = self._unpacked([document])
        if len(members) == 1:
            yield self._entry(members[0], is_incidental=False)
        else:
            yield from self._gather(members, root)

    def _document(self, path: Path, name: PurePath | None = None) -> Document:
        return Document(path, name or path, self._options.encoding, self._note)

    def _from_pipe(self, root: Path) -> Document:
        is_standard = str(root) == "-"
        copy = self._scratch.new_file()
        with (
            copy.open("wb") as file,
            nullcontext(sys.stdin.buffer) if is_standard else root.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, file)
        return self._document(copy, PurePath("standard input") if is_standard else root)

    def _unpacked(self, documents: list[Document]) -> list[Document]:
        found = []
        for document in documents:
            members = unpack(document, self._scratch)
            if members is None or len(members) == 1:
                found += members or [document]
            else:
                found += self._likely(members, document.name)
        return found

    def _likely(self, documents: list[Document], root: PurePath) -> list[Document]:
        """Leave out what is plainly not reviews."""
        depth = len(root.parts)
        visible = [d for d in documents if not any(map(_CLUTTER.match, d.name.parts[depth:]))]
        wanted = [document for document in visible if _may_hold_reviews(document)]
        skipped = [document for document in visible if not _may_hold_reviews(document)]
        if skipped:
            self._note(f"Skipped {len(skipped):,} file(s) of other kinds, such as {skipped[0]}.")
        return wanted

    def _gather(self, documents: list[Document], root: Path) -> Iterator[Entry]:
        if not documents:
            raise PlauditError(
                f"{root} holds no review files. Give CSV, Excel, JSON, XML, Parquet or text files."
            )
        texts = [document for document in documents if document.suffix in _TEXT_SUFFIXES]
        singles = [document for document in texts if folder_label(document)]
        # A folder with one long file holds a review a line.
        if not _are_single_reviews(singles, are_labelled=True):
            singles = texts if _are_single_reviews(texts, are_labelled=False) else []
        if singles:
            yield Entry(root, lambda: [read_files(singles)], is_incidental=False)
        taken = {document.path for document in singles}
        for document in documents:
            if document.path not in taken:
                yield self._entry(document, is_incidental=True)

    def _entry(self, document: Document, *, is_incidental: bool) -> Entry:
        return Entry(
            document.name, partial(read_tables, document, self._options.sheet), is_incidental
        )


def _may_hold_reviews(document: Document) -> bool:
    return document.suffix in _SUFFIXES and not _ABOUT.match(document.name.name)


def _are_single_reviews(documents: list[Document], *, are_labelled: bool) -> bool:
    """Whether each file is one review, rather than a list of them."""
    sample = documents[:: len(documents) // 20 + 1]
    short = [document for document in sample if document.path.stat().st_size < _SHORT_FILE_BYTES]
    if are_labelled or len(documents) < 2:
        return are_labelled and len(short) > len(sample) / 2
    one_line = sum("\n" not in document.text().strip() for document in short)
    return one_line > len(sample) / 2


def _expand(given: str | Path) -> list[Path]:
    """The path, or those that it matches: Windows and Python callers have no shell to do it."""
    path = expand_home(given)
    if str(given) == "-" or os.path.exists(path):  # noqa: PTH110
        return [path]
    if matches := sorted(glob.glob(str(path))):  # noqa: PTH207
        return list(map(Path, matches))
    remedy = "Check the name and the folder."
    if re.match(r"https?:/", str(given)):
        remedy = "Fetch it with `plaudit collect`."
    elif not re.search(r"[/\\]|\.\w+$", str(given)) and re.search(r"[^!-~]", str(given)):
        remedy += " To score these words themselves, use `plaudit predict --text`."
    raise PlauditError(f"There is no file {str(given)[:200]}. {remedy}")


def _check_encoding(name: str) -> None:
    try:
        b"\0\0\0\0".decode(name)
    except (LookupError, ValueError):
        raise PlauditError(
            f"There is no encoding {name!r}. Try utf-8, gb18030, big5, cp932 or cp1252."
        ) from None
