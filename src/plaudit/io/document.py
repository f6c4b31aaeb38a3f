"""One file's bytes, and its text as UTF-8."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from io import SEEK_END, BytesIO
from itertools import filterfalse, islice
from pathlib import Path, PurePath
from typing import BinaryIO

from plaudit.errors import PlauditError
from plaudit.io.limits import check_length

BLOCK_BYTES = 12 << 20
# The first block is looked over several times, to find the format.
_FIRST_BYTES = 2 << 20
# How far back from the end of a block a line end is looked for.
_LINE_BYTES = 20_000
# What review exports come in. Fewer candidates make short files come out right.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "shift_jis_2004", "euc_jis_2004", "iso2022_jp_2"),
    *("cp949", "cp1252"),
)
_AS_WINDOWS_WRITES: dict[str | None, str] = {"big5hkscs": "cp950", "shift_jis_2004": "cp932"}
# Nearly any bytes are valid CP1252, so it is what chardet is left with, at less confidence than
# this, when the text is a few kana or is in an encoding that is not listed.
_LEAST_CONFIDENCE = 0.01
# Those have such bytes side by side. An accent, a dash or a pound sign stands alone.
_OTHER_SCRIPT = re.compile(rb"[^\x00-\x7f\xa0]{2}")
_SAMPLE_LINES, _SAMPLE_BYTES = 100, 20_000
_CONTEXT_BYTES = 200
_FIGURES = re.compile(rb"(?<=[ -~]{2})[\t-\r -@]{4,}(?=[ -~])")
_LONG_ASCII = re.compile(rb"([\t-\r -~]{8})[\t-\r -~]+([\t-\r -~]{8})")


@dataclass
class Document:
    #: Where the bytes are: a scratch file, if they came from an archive or a pipe.
    path: Path
    #: What the user calls it.
    name: PurePath
    encoding: str | None
    #: Takes what the user should know about how it was read.
    note: Callable[[str], None]
    #: Text in UTF-8 that was found inside the file, and is read in its place.
    content: bytes | None = None

    def __str__(self) -> str:
        return str(self.name)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @cached_property
    def signature(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(8)

    def damaged(self) -> PlauditError:
        return PlauditError(
            f"{self} is damaged, cut short or protected by a password. "
            "Download it again, or save it again without a password."
        )

    def blocks(self) -> Iterator[tuple[bytes, float]]:
        """The text as UTF-8, cut anywhere, with the share read so far: 1 for the last block only.

        UTF-8 is passed on unchecked. Polars checks it as it parses, and so does `decode`.
        """
        decoder = None
        for number, (block, share) in enumerate(self._raw_blocks()):
            # ASCII says nothing of the encoding, however much of it comes first.
            if not self.encoding and (not block.isascii() or (number == 0 and _is_wide(block))):
                self.encoding = self._detect(block)
            if self.encoding and not codecs.lookup(self.encoding).name.startswith("utf-8"):
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                try:
                    block = decoder.decode(block, share == 1).encode()
                except UnicodeError:
                    raise self.undecodable() from None
            yield block if number else block.removeprefix(codecs.BOM_UTF8), share

    def _raw_blocks(self) -> Iterator[tuple[bytes, float]]:
        with self.path.open("rb") if self.content is None else BytesIO(self.content) as file:
            size, done = file.seek(0, SEEK_END), 0
            while done < size:
                end = done + (BLOCK_BYTES if done else min(BLOCK_BYTES, _FIRST_BYTES))
                end = size if end >= size else _line_end_before(end, file)
                file.seek(done)
                yield file.read(end - done), end / size
                done = end

    def lines(self) -> Iterator[tuple[bytes, float]]:
        """Blocks that end where a line does."""
        rest = b""
        for block, share in self.blocks():
            cut = len(block) if share == 1 else after_last_line(block)
            if cut or share == 1:
                yield rest + block[:cut], share
                rest = b""
            rest += block[cut:]
            check_length(len(rest), str(self))

    def text(self) -> str:
        return self.decode(b"".join(block for block, _ in self.blocks()))

    def decode(self, block: bytes, *, final: bool = True) -> str:
        try:
            return codecs.utf_8_decode(block, "strict", final)[0]
        except UnicodeError:
            raise self.undecodable() from None

    def _detect(self, block: bytes) -> str:
        encoding = detect_encoding(block if _is_wide(block) else _sample(block))
        if encoding is None:
            raise PlauditError(
                f"{self} is not text, or its encoding cannot be told. If it is text, give its "
                "--encoding, such as cp932, euc-jp, gb18030 or cp1251, or save it as UTF-8. "
                "Otherwise export the reviews as CSV, Excel, JSON, XML or Parquet."
            )
        if encoding == "cp1252":
            self.note("Took the text to be in cp1252. If it looks wrong, give its --encoding.")
        return encoding

    def undecodable(self) -> PlauditError:
        return PlauditError(
            f"{self} is not valid {self.encoding} throughout. It may be damaged or mix encodings. "
            "Name the right one with --encoding, such as gb18030, big5, cp932 or cp1252."
        )


def detect_encoding(sample: bytes) -> str | None:
    import chardet

    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )
    if found["confidence"] < _LEAST_CONFIDENCE and _OTHER_SCRIPT.search(sample):
        return None
    return _AS_WINDOWS_WRITES.get(found["encoding"], found["encoding"])


def _sample(block: bytes) -> bytes:
    """Any XML declaration, and the first bytes that are not ASCII, each among a few letters.

    With all its English headers, names and links, a short export in any encoding passes for CP1252.
    """
    declaration = re.match(rb"<\?xml[^>]*>|", block)[0]  # type: ignore[index]
    first = re.match(rb"[\x00-\x7f]*+", block).end()  # type: ignore[union-attr]
    lines = BytesIO(block)
    lines.seek(max(0, first - _CONTEXT_BYTES))
    telling = [lines.readline(), *islice(filterfalse(bytes.isascii, lines), _SAMPLE_LINES)]
    sample = b"".join(telling)[:_SAMPLE_BYTES].replace(b"\0", b"")
    return declaration + _LONG_ASCII.sub(rb"\1\2", _FIGURES.sub(b" ", sample))


def _line_end_before(end: int, file: BinaryIO) -> int:
    """A block that ends with a line can be parsed as it is. Others are copied to be joined."""
    start = file.seek(end - _LINE_BYTES)
    return start + (file.read(_LINE_BYTES).rfind(b"\n") + 1 or _LINE_BYTES)


def as_uncompressed(lines: bytes) -> bytes:
    """Polars takes text that starts with `x^` for zlib. A blank line before it prevents that."""
    return b"\n" + lines if lines.startswith(b"x") else lines


def after_last_line(block: bytes, end: int | None = None) -> int:
    return block.rfind(b"\n", 0, end) + 1 or block.rfind(b"\r", 0, end) + 1


def _is_wide(block: bytes) -> bool:
    """UTF-16 and ISO-2022 can be all ASCII bytes, and cannot be cut down to a sample."""
    head = block[:4096]
    has_mark = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or head.count(b"\0") > head.count(b"\n") + 1 or b"\x1b$" in head
