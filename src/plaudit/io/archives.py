"""Unpacking gzip and zip files and pipes into scratch files, which can be read twice."""

import gzip
import shutil
import tempfile
import weakref
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.document import BLOCK_BYTES, Document, detect_encoding

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# The bit of a member's flags that says that its name is in UTF-8.
_UTF8_NAME = 0x800


class Scratch:
    """A folder that is made when first needed, and removed with this object or at exit."""

    def __init__(self) -> None:
        self._files = 0

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="plaudit-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def new_file(self) -> Path:
        self._files += 1
        return self._folder / str(self._files)


def unpack(document: Document, scratch: Scratch) -> list[Document] | None:
    """The files in an archive and in the archives within it, or None if it is no archive."""
    try:
        return _Unpacker(document, scratch).unpack(document, 0)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError):
        raise document.damaged() from None


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows and macOS do not say what encoding names are in, and Python then assumes CP437."""
    names = [member.filename for member in members]
    unmarked = {
        at: member.orig_filename.encode("cp437")
        for at, member in enumerate(members)
        if not member.flag_bits & _UTF8_NAME and not member.orig_filename.isascii()
    }
    if unmarked and (encoding := detect_encoding(b"\n".join(unmarked.values()))):
        for at, name in unmarked.items():
            with suppress(UnicodeError):
                names[at] = name.decode(encoding)
    return names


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
        for member, given in zip(listed, _names(listed), strict=True):
            # Only ever a label: the bytes go to a numbered file, whatever the name says.
            name = document.name / PurePosixPath(given.replace("\\", "/").lstrip("/"))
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
