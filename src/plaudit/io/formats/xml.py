"""XML such as `<root><review rating="5.0">text</review></root>`, read and written."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO
from xml.parsers import expat

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import as_text, make_way, map_distinct
from plaudit.io.document import Document
from plaudit.io.formats.json import read_tree
from plaudit.io.limits import check_nesting
from plaudit.io.table import Table

_INLINE = frozenset(("a", "b", "br", "div", "em", "font", "i", "p", "span", "strong", "u"))
_BLOCK = frozenset(("br", "div", "p"))
# Databases dump a row's cells as `<field name="rating">5</field>`.
_NAMED = frozenset(("field", "column", "col", "cell", "property"))
# XML cannot hold most control characters, even as entities. Office files write `_x001B_`.
_UNWRITABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_ESCAPE = "_x([0-9A-F]{4})_"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_ATTRIBUTE_ENTITIES = {**_ENTITIES, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}


def read_xml(document: Document) -> Table:
    builder = _TreeBuilder(str(document))
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.add_text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = builder.refuse_entity
    try:
        is_bare = False
        for number, (block, share) in enumerate(document.blocks()):
            if number == 0:
                # Some corpora list their reviews with no element around them.
                is_bare = not block.lstrip().startswith((b"<?", b"<!"))
                block = b"<root>" + block if is_bare else block.lstrip()
            parser.Parse(block + b"</root>" if is_bare and share == 1 else block, share == 1)
    except expat.ExpatError as error:
        raise PlauditError(
            f"{document} is not valid XML, or is cut short: {error}. Mend it or export it again."
        ) from None
    return read_tree(builder.records[0], document)


class _TreeBuilder:
    """An element becomes a record of its attributes, its children and its `text`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.records: list[dict[str, Any]] = [{}]
        self.texts: list[list[str]] = [[]]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        check_nesting(len(self.records), self.name)
        self.records.append({_unescape(key): _unescape(value) for key, value in attributes.items()})
        self.texts.append([])

    def add_text(self, text: str) -> None:
        self.texts[-1].append(text)

    def end(self, tag: str) -> None:
        record, text = self.records.pop(), "".join(self.texts.pop())
        if tag in _INLINE and len(self.records) > 2 and not any(map(_is_nested, record.values())):
            self.add_text(text + "\n" * (tag in _BLOCK))
            return
        if text.strip():
            # Line breaks at both ends are the file's indentation.
            is_indented = text[0] == "\n" and text.rstrip(" \t")[-1] == "\n"
            text = _unescape(text.strip() if is_indented else text)
            record = {"text": text, **record} if "text" not in record else {**record, "body": text}
        if tag in _NAMED and "name" in record and record.keys() <= {"name", "text", "xsi:nil"}:
            tag, record = record["name"], {"text": record.get("text")}
        value = record if record.keys() - {"text"} else record.get("text")
        parent = self.records[-1]
        if tag not in parent:
            parent[tag] = value
        elif record.get("type") == "html":
            pass  # Atom feeds give each text a second time, with markup.
        elif isinstance(parent[tag], list):
            parent[tag].append(value)
        else:
            parent[tag] = [parent[tag], value]

    def refuse_entity(self, name: str, *_: object) -> None:
        raise PlauditError(
            f"{self.name} has a custom entity, &{name};, and plaudit expands none. "
            "Export it without a DOCTYPE."
        )


def write_xml(batches: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    """`text` is each element's content, `stars` its `rating`, and other columns attributes."""
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<root>\n')
    for batch in batches:
        if "stars" in batch:
            batch = make_way(batch, ["rating"]).rename({"stars": "rating"})
        parts = [pl.repeat("  <review", batch.height, dtype=pl.String)]
        for column in batch.drop("text", strict=False):
            if column.null_count() < len(column):
                cells = pl.lit(_escape(column, _ATTRIBUTE_ENTITIES))
                parts.append(pl.lit(f' {_attribute_name(column.name)}="') + cells + '"')
        text = [pl.lit(_escape(batch["text"], _ENTITIES))] if "text" in batch else []
        lines = pl.concat_str(*parts, pl.lit(">"), *text, pl.lit("</review>\n"), ignore_nulls=True)
        file.write(pl.select(lines.str.join("").cast(pl.Binary)).item())
    file.write(b"</root>\n")


def _escape(column: pl.Series, entities: dict[str, str]) -> pl.Series:
    cells = as_text(column)
    # A first line break is escaped so that it is not taken for indentation.
    if cells.str.contains(f"{_UNWRITABLE}|_x[0-9A-F]{{4}}|^\n").any():
        pattern = re.compile(rf"{_UNWRITABLE}|_(?=x[0-9A-F]{{4}})|\A\n")
        cells = map_distinct(cells, lambda cell: pattern.sub(_code, cell), pl.String)
    return cells.str.replace_many(entities)


def _attribute_name(name: str) -> str:
    allowed = "A-Za-z_\u3041-\u3094\u30a1-\u30fa\u4e00-\u9fa5"
    return re.sub(rf"[^{allowed}0-9.\-]|^[0-9.\-]|_(?=x[0-9A-F]{{4}})", _code, name) or "_"


def _code(character: re.Match[str]) -> str:
    units = character[0].encode("utf-16-be").hex(" ", 2).upper().split()
    return "".join(f"_x{unit}_" for unit in units)


def _unescape(text: str) -> str:
    if "_x" not in text:
        return text
    units = re.sub(_ESCAPE, lambda code: chr(int(code[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)
