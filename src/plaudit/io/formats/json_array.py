"""A long JSON array of records, turned into JSON Lines without being parsed.

A program writes the same bytes between each record and the first key of the next, and they cannot
occur inside a string. Cutting anywhere else leaves lines that are not valid, which is then noticed.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from plaudit.errors import PlauditError
from plaudit.io.document import Document
from plaudit.io.limits import check_length

_START = re.compile(r"\s*\[\s*")
_BETWEEN = re.compile(r'(,(\s*))(\{\s*"\w[^"]*")')
_RECORDS_TO_JUDGE = 20


class Array(NamedTuple):
    first_records: list[Any]
    #: The comma and the space between two records, and how the second starts.
    gap: bytes
    opening: bytes
    #: The line break and indentation that each line has, if records take up several.
    margin: bytes

    @classmethod
    def starting(cls, head: str) -> "Array | None":
        """The array that `head` starts, if its first records are all set out alike."""
        if not (start := _START.match(head)):
            return None
        records: list[Any] = []
        joints, at = set(), start.end()
        while len(records) < _RECORDS_TO_JUDGE:
            try:
                record, end = json.JSONDecoder().raw_decode(head, at)
            except (ValueError, RecursionError):
                return None
            if not (between := _BETWEEN.match(head, end)):
                return None
            records.append(record)
            joints.add(between.groups())
            at = between.start(3)
        gap, space, opening = (part.encode() for part in joints.pop())
        is_indented = b"\n" in opening and space.endswith((b" ", b"\t"))
        return None if joints else cls(records, gap, opening, space if is_indented else b"")

    def lines(self, document: Document) -> Iterator[tuple[bytes, float]]:
        """Blocks of whole records, one a line."""
        joint, rest = b"}" + self.gap + self.opening, b""
        for number, (block, share) in enumerate(document.blocks()):
            block = rest + block if number else block.lstrip()[1:].lstrip()
            if share == 1:
                if not (block := block.rstrip()).endswith(b"]"):
                    raise PlauditError(f"{document} does not end as an array does.")
                yield self._as_lines(block[:-1], joint), share
            elif cut := block.rfind(joint) + 1:
                yield self._as_lines(block[:cut], joint), share
                rest = block[cut + len(self.gap) :]
            else:
                check_length(len(rest := block), str(document))

    def _as_lines(self, records: bytes, joint: bytes) -> bytes:
        line_break = b"}\n" + self.opening
        if self.margin:  # A space keeps words apart where a string has a raw line break.
            records, joint, line_break = (
                text.replace(self.margin, b" ") for text in (records, joint, line_break)
            )
        return records.replace(joint, line_break)
