"""Unpacking gzip and zip files and pipes into scratch files, which can be read twice."""

import gzip
import shutil
import tempfile
import weakref
import zipfile
import zlib
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.document import BLOCK_BYTES, Document

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


class Scratch:
    """A folder that is made when first needed, and removed with this object or at exit."""

    def __init__(self) -> None:
        self._numbers = count()

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="plaudit-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def new_file(self) -> Path:
        return self._folder / str(next(self._numbers))


def unpack(document: Document, scratch: Scratch) -> list[Document] | None:
    """The files in an archive and in the archives within it, or None if it is no archive."""
    try:
        return _Unpacker(document, scratch).unpack(document, 0)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise document.damaged() from None


class _Unpacker:
    """Counts what comes out against the size of the outermost archive."""

    def __init__(self, outermost: Document, scratch: Scratch) -> None:
        self.name, self.packed = str(outermost), outermost.path.stat().st_size
        self.scratch, self.expanded, self.files = scratch, 0, 0

    def unpack(self, document: Document, depth: int) -> list[Document] | None:
        if document.signature.startswith(b"\x1f\x8b"):
            name = document.name.with_suffix("") if document.suffix == ".gz" else document.name
            with gzip.open(document.path) as file:
                members = [replace(document, path=self._copy(file), name=name)]
        elif document.signature.startswith(b"PK") and document.signature[2:4] in (b"\3\4", b"\5\6"):
            with zipfile.ZipFile(document.path) as archive:
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    return None
                members = self._members(archive, document)
        else:
            return None
        if depth == limits.ARCHIVE_NESTING:
            raise self._too_many(f"{limits.ARCHIVE_NESTING} archives within one another")
        unpacked = [(self.unpack(member, depth + 1), member) for member in members]
        return [
            file for inner, member in unpacked for file in ([member] if inner is None else inner)
        ]

    def _members(self, archive: zipfile.ZipFile, document: Document) -> list[Document]:
        listed = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda m: m.filename)
        self.files += len(listed)
        if self.files > limits.ARCHIVE_FILES:
            raise self._too_many(f"{limits.ARCHIVE_FILES:,} files")
        declared = sum(member.file_size for member in listed)
        limits.check_expansion(self.expanded + declared, self.packed, self.name)
        members = []
        for member in listed:
            # Only ever a label: the bytes go to a numbered file, whatever the name says.
            name = document.name / PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
            with archive.open(member) as file:
                members.append(replace(document, path=self._copy(file), name=name))
        return members

    def _copy(self, file: IO[bytes] | gzip.GzipFile) -> Path:
        path = self.scratch.new_file()
        with path.open("wb") as copy:
            while block := file.read(BLOCK_BYTES):
                self.expanded += len(block)
                limits.check_expansion(self.expanded, self.packed, self.name)
                copy.write(block)
        return path

    def _too_many(self, limit: str) -> PlauditError:
        return PlauditError(
            f"{self.name} holds more than the limit of {limit}. Unpack it, and read the folder."
        )
