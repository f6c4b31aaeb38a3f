"""One file's bytes, and its text as UTF-8."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from plaudit.errors import PlauditError
from plaudit.io.limits import check_length

BLOCK_BYTES = 12 << 20
# The first block is looked over several times, to find the format.
_FIRST_BYTES = 2 << 20
# What review exports come in. Fewer candidates make short files come out right.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp1252", "cp949"),
)


@dataclass
class Document:
    #: Where the bytes are: a scratch file, if they came from an archive or a pipe.
    path: Path
    #: What the user calls it.
    name: PurePath
    encoding: str | None
    #: Takes what the user should know about how it was read.
    note: Callable[[str], None]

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
        size = self.path.stat().st_size
        decoder, done = None, 0
        with self.path.open("rb") as file:
            while block := file.read(
                min(BLOCK_BYTES if done else _FIRST_BYTES, BLOCK_BYTES, size - done)
            ):
                is_first, done = not done, done + len(block)
                # ASCII says nothing of the encoding, however much of it comes first.
                if not self.encoding and (not block.isascii() or (is_first and _is_wide(block))):
                    self.encoding = self._detect(block)
                if self.encoding and codecs.lookup(self.encoding).name not in (
                    "utf-8",
                    "utf-8-sig",
                ):
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    try:
                        block = decoder.decode(block, done == size).encode()
                    except UnicodeError:
                        raise self.undecodable() from None
                yield block.removeprefix(codecs.BOM_UTF8) if is_first else block, done / size

    def lines(self) -> Iterator[tuple[bytes, float]]:
        """Blocks that end where a line does."""
        rest = b""
        for block, share in self.blocks():
            cut = len(block) if share == 1 else after_last_line(block)
            if cut or share == 1:
                yield rest + memoryview(block)[:cut], share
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
        import chardet

        if not _is_wide(block):
            block = b"\n".join(line for line in block.split(b"\n") if not line.isascii())
            block = block.replace(b"\0", b"")
        encoding = chardet.detect(block, include_encodings=_ENCODINGS, compat_names=False)[
            "encoding"
        ]
        if encoding is None:
            raise PlauditError(
                f"{self} is not text, or any other format that plaudit reads. Export the reviews "
                "as CSV, Excel, JSON, XML or Parquet. If it is text, give its --encoding."
            )
        return "cp950" if encoding == "big5hkscs" else encoding  # The Big5 that Windows writes.

    def undecodable(self) -> PlauditError:
        return PlauditError(
            f"{self} is not valid {self.encoding} throughout. It may be damaged or mix encodings. "
            "Name the right one with --encoding, such as gb18030, big5, cp932 or cp1252."
        )


def after_last_line(block: bytes, end: int | None = None) -> int:
    return block.rfind(b"\n", 0, end) + 1 or block.rfind(b"\r", 0, end) + 1


def _is_wide(block: bytes) -> bool:
    """UTF-16 and ISO-2022 can be all ASCII bytes, and cannot be taken a line at a time."""
    head = block[:4096]
    has_mark = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or head.count(b"\0") > head.count(b"\n") + 1 or b"\x1b$" in head
