"""Telling a file's format from its content. Its name only breaks ties."""

import re
from itertools import islice

from plaudit.errors import PlauditError
from plaudit.io.document import Document
from plaudit.io.formats.delimited import read_delimited
from plaudit.io.formats.hu_liu import is_hu_liu, read_hu_liu
from plaudit.io.formats.lines import is_labelled, read_lines
from plaudit.io.limits import REVIEW_BYTES, check_length
from plaudit.io.table import Table

_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(?:(?:[\w.$]+\()?\{\s*["}]|\[\s*[\[{"\]])')
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE|(?!p\b|div|span|br)[\w:]{3}[^<>]*>\s*<\w)")
_WEB_PAGE = re.compile(r"(?is)\s*(?:<\?xml.{0,200}?)?<(?:!doctype html|html|table|meta|workbook)\b")
_OLD_EXCEL = "urn:schemas-microsoft-com:office:spreadsheet"
_HEAD_LINES = 50


def read_tables(document: Document, sheet: str | None) -> list[Table]:
    """The tables in a file: one, or one a sheet."""
    if document.signature.startswith(_WORKBOOK_SIGNATURES):
        from plaudit.io.formats.workbook import read_workbook

        return read_workbook(document, sheet)
    if document.signature.startswith(b"PAR1"):
        from plaudit.io.formats.parquet import read_parquet

        return [read_parquet(document)]
    head, is_whole = _head(document)
    if _WEB_PAGE.match(head) and (document.suffix in (".xls", ".xlsx") or _OLD_EXCEL in head):
        from plaudit.io.formats.markup import read_markup

        if tables := read_markup(document, sheet):
            return tables
    return [_read_text(document, head, is_whole)] if head.strip() else []


def _read_text(document: Document, head: str, is_whole: bool) -> Table:
    lines = [line[0] for line in islice(re.finditer(r"\S[^\r\n]*", head), _HEAD_LINES)]
    is_named_text = document.suffix in (".csv", ".tsv")
    if _WEB_PAGE.match(head) and document.suffix != ".txt" and not is_named_text:
        raise PlauditError(
            f"{document} is a web page. If it shows a table of reviews, "
            "open it in a spreadsheet program and save it as .xlsx or CSV."
        )
    if document.suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(head):
        from plaudit.io.formats.json import read_json

        return read_json(document, lines, head, is_whole=is_whole)
    if document.suffix == ".xml" or _XML.match(head):
        from plaudit.io.formats.xml import read_xml

        return read_xml(document)
    if is_hu_liu(lines):
        return read_hu_liu(document)
    if is_labelled(lines) and (not is_named_text or lines[0].startswith("__label__")):
        return read_lines(document, lines)
    if not is_whole:
        check_length(len(head) if len(lines) < _HEAD_LINES else 0, str(document))
    return read_delimited(document, head, is_whole=is_whole) or read_lines(document, lines)


def _head(document: Document) -> tuple[str, bool]:
    """The first lines of the text, and whether they are all of it."""
    head = b""
    for block, share in document.blocks():
        head += block
        is_json_on_one_line = head.startswith((b"[{", b'{"')) and b"\n" not in head
        has_lines = next(islice(re.finditer(b"\n", head), _HEAD_LINES, None), None)
        if share < 1 and (has_lines or is_json_on_one_line or len(head) > REVIEW_BYTES):
            return document.decode(head, final=False), False
    return document.decode(head), True
