"""Plain text: a review a line, fastText's labelled lines, or a review a file."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import polars as pl

from plaudit.io.columns import starts_with
from plaudit.io.document import Document, as_uncompressed
from plaudit.io.escaping import readable
from plaudit.io.limits import check_length
from plaudit.io.meaning.labels import parse_label
from plaudit.io.table import Chunk, Table

_FASTTEXT = r"__label__[^\s,]+"
_DIGIT_FIRST = r"^(?:-1|0|1) "
_FILES_A_CHUNK = 5_000


def is_labelled(lines: Sequence[str]) -> bool:
    return _label_pattern(lines) is not None


def read_lines(document: Document, lines: Sequence[str]) -> Table:
    """`lines` are the file's first."""
    return Table(partial(_line_chunks, document, _label_pattern(lines)), roles={"text": "text"})


def read_files(documents: Sequence[Document]) -> Table:
    """One review a file, labelled where its folder has a name such as `pos` or `neg`."""

    def chunks() -> Iterator[Chunk]:
        for start in range(0, len(documents), _FILES_A_CHUNK):
            some = documents[start : start + _FILES_A_CHUNK]
            columns = {
                "text": [_whole_text(document) for document in some],
                "label": [folder_label(document) for document in some],
                "file": [readable(document.name.as_posix()) for document in some],
            }
            frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
            yield frame, (start + len(some)) / len(documents)

    return Table(chunks, roles={"text": "text", "label": "label", "product": None, "date": None})


def folder_label(document: Document) -> str | None:
    folder = readable(document.name.parent.name)
    return folder if parse_label(folder) in ("positive", "negative", "neutral") else None


def text_lines(document: Document) -> Iterator[tuple[pl.Series, float]]:
    """The lines that are not blank, a block at a time."""
    return ((split_lines(block, document), share) for block, share in document.lines())


def split_lines(block: bytes, document: Document) -> pl.Series:
    try:
        block = block.replace(b"\r", b"\n") if b"\r" in block else block
        lines = pl.read_lines(as_uncompressed(block or b"\n")).to_series()
    except pl.exceptions.ComputeError:
        raise document.undecodable() from None
    is_filled = starts_with(lines, "!", "~").all()
    return lines if is_filled else lines.filter(lines.str.contains(r"\S"))


def _label_pattern(lines: Sequence[str]) -> str | None:
    if sum(bool(re.search(_FASTTEXT, line)) for line in lines) > len(lines) / 2:
        return _FASTTEXT
    is_numbered = len(lines) > 3 and all(re.match(_DIGIT_FIRST, line) for line in lines)
    return _DIGIT_FIRST if is_numbered else None


def _line_chunks(document: Document, label: str | None) -> Iterator[Chunk]:
    for lines, share in text_lines(document):
        if label is None:
            yield pl.DataFrame({"text": lines.str.strip_chars_end()}), share
            continue
        texts = lines.str.replace_all(rf"{label}(?: ?,)?", "").str.strip_chars()
        labels = lines.str.extract(label, 0).str.strip_chars()
        yield pl.DataFrame({"text": texts, "label": labels}), share


def _whole_text(document: Document) -> str:
    check_length(document.path.stat().st_size, str(document))
    return document.text().strip()
