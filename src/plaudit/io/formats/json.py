"""JSON, with the records nested anywhere, and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain
from typing import Any, TypeVar

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.columns import flatten
from plaudit.io.document import Document
from plaudit.io.escaping import without_surrogates
from plaudit.io.formats.json_array import Array
from plaudit.io.formats.json_types import RecordTypes, infer_types
from plaudit.io.formats.lines import split_lines
from plaudit.io.formats.records import Record, find_records
from plaudit.io.table import Chunk, Table, one_ahead, slices

Blocks = Callable[[], Iterable[tuple[bytes, float]]]
Result = TypeVar("Result")

_STRING = r'"(?:[^"\\]|\\.)*"'
# Half of an emoji, as scrapers leave when they cut a text. Polars would read it as NUL.
_LONE_SURROGATE = r"\\u[dD][89abAB]..(?:[^\\]|\\[^u]|\\u[^dD])"
# Polars takes time for rows times keys, which is a square if every row has keys of its own.
_LINES_TO_INFER = 2_000
_LINES_TO_START_FROM = 100
# The type of a column whose values are all of these types, or null.
_PLAIN_TYPES = {
    frozenset({str}): pl.String,
    frozenset({int}): pl.Int64,
    frozenset({float}): pl.Float64,
    frozenset({int, float}): pl.Float64,
    frozenset({bool}): pl.Boolean,
}
_POLARS_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_SPACE = re.compile(r"[\s,]*")


def read_json(document: Document, lines: list[str], head: str, *, is_whole: bool) -> Table:
    """`lines` and `head` are how the file starts. A list of reviews is streamed, and no other."""
    if _is_a_record_a_line(lines, document):
        return _read_records(document.lines, document)
    if not is_whole and (table := _stream_array(head, document)):
        return table
    text, values, at = _unwrapped(document.text()), [], 0
    decoder = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except RecursionError:
        limits.check_nesting(limits.NESTING + 1, str(document))
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - 15) : error.pos + 15]
        raise _invalid(document, f"{error.msg} in line {error.lineno}, near {near!r}") from None
    except ValueError as error:  # A number with thousands of digits.
        raise _invalid(document, error) from None
    return read_tree(values, document)


def _stream_array(head: str, document: Document) -> Table | None:
    """None leaves anything irregular, or wrong, for Python's parser to read or to name."""
    with suppress(PlauditError):
        if (array := Array.starting(head)) and _are_reviews(array.first_records, document):
            table = _read_records(partial(array.lines, document), document)
            columns = flatten(next(table.chunks())[0].clear()).dtypes
            # Later records may be products that list their reviews.
            if not any(isinstance(c, pl.List) and c.inner.is_nested() for c in columns):
                return table
    return None


def read_tree(tree: Any, document: Document) -> Table:
    """Columns of one plain type are made directly, and the others as JSON Lines are."""
    records = find_records(tree, str(document))
    names = dict.fromkeys(chain.from_iterable(records))
    limits.check_columns(len(names), str(document))
    columns = {without_surrogates(name): _plain_column(records, name) for name in names}
    if others := [name for name in names if columns[without_surrogates(name)] is None]:
        rests = ({name: record[name] for name in others if name in record} for record in records)
        try:
            lines = "\n".join(map(_dump, rests)).encode()
        except RecursionError:
            limits.check_nesting(limits.NESTING + 1, str(document))
        chunks = _read_records(lambda: [(lines, 1)], document).chunks()
        columns |= pl.concat(frame for frame, _ in chunks).to_dict()
    return Table(partial(slices, pl.DataFrame(columns)))


def _plain_column(records: list[Record], name: str) -> pl.Series | None:
    values = [record.get(name) for record in records]
    kinds = frozenset(map(type, values)) - {type(None)}
    with suppress(KeyError, OverflowError, TypeError, UnicodeError):
        return pl.Series(values, dtype=_PLAIN_TYPES[kinds or frozenset({str})])
    return None


def _unwrapped(text: str) -> str:
    """Sites answer a page's script with `callback({...});`."""
    call = re.match(r"\s*[\w.$]+\(", text)
    return text[call.end() :].rstrip("; \t\r\n").removesuffix(")") if call else text


def _is_a_record_a_line(lines: list[str], document: Document) -> bool:
    try:
        records = [json.loads(line, strict=False) for line in lines[: 20 if len(lines) > 1 else 0]]
    except (ValueError, RecursionError):
        return False
    return _are_reviews(records, document)


def _are_reviews(records: list[Any], document: Document) -> bool:
    """False where each is a page or a product that holds its own list of reviews."""
    if not records or not all(isinstance(record, dict) for record in records):
        return False
    found = find_records(records, str(document))
    return [record.keys() for record in found] == [record.keys() for record in records]


def _read_records(blocks: Blocks, document: Document) -> Table:
    """A first pass finds every key and its type, wherever in the file it first appears."""
    types, is_strict = RecordTypes(), []

    def learn(lines: pl.Series) -> None:
        _check_nesting(lines, document)
        for start in range(0, len(lines), _LINES_TO_INFER):
            some = lines.slice(start, _LINES_TO_INFER)
            types.add(_parse(some, document, infer_types), some)
            limits.check_columns(len(types.types), str(document))

    for block, _ in one_ahead(iter(blocks())):
        lines = split_lines(block, document)
        if len(lines) > _LINES_TO_START_FROM:
            if not types.types:
                learn(lines.head(_LINES_TO_START_FROM))
            lines = types.misfits(lines)
        learn(lines)
        is_strict.append(not lines.str.contains(_LONE_SURROGATE).any())
    schema = types.schema()
    read = partial(pl.read_ndjson, schema=schema)

    def parse(number: int, block: bytes) -> pl.DataFrame:
        # The first pass checked the nesting. Polars would take other starts for compressed files.
        if schema and is_strict[number] and block.startswith(b"{"):
            with suppress(*_POLARS_FAILURES):
                return read(block)
        lines = split_lines(block, document)
        return (
            _parse(lines, document, read) if schema and len(lines) else pl.DataFrame(None, schema)
        )

    def chunks() -> Iterator[Chunk]:
        for number, (block, share) in enumerate(blocks()):
            yield parse(number, block), share

    return Table(chunks)


def _parse(lines: pl.Series, document: Document, read: Callable[[bytes], Result]) -> Result:
    """Polars reads strict JSON. Python rewrites the lines first if they are anything less."""
    if not lines.str.contains(_LONE_SURROGATE).any():
        with suppress(*_POLARS_FAILURES):
            return read(lines.str.join("\n").cast(pl.Binary).item())
    try:
        records = (json.loads(line, parse_constant=lambda _: None, strict=False) for line in lines)
        return read("\n".join(map(_dump, records)).encode())
    except json.JSONDecodeError as error:
        raise _invalid(
            document, f"{error.msg} in the line that starts {error.doc[:40]!r}"
        ) from None
    except (ValueError, pl.exceptions.PolarsError) as error:
        raise _invalid(document, str(error).splitlines()[0]) from None


def _check_nesting(lines: pl.Series, document: Document) -> None:
    """Polars parses by recursion, and a deep enough line would crash the process."""
    suspects = lines.filter(lines.str.count_matches(r"[\[{]") > limits.NESTING)
    for brackets in suspects.str.replace_all(rf'{_STRING}|[^\[\]{{}}"]+', ""):
        for depth in accumulate(1 if bracket in "[{" else -1 for bracket in brackets):
            limits.check_nesting(depth, str(document))


def _dump(record: Any) -> str:
    text = _ENCODER.encode(record if isinstance(record, dict) else {"text": record})
    return without_surrogates(text)


def _invalid(document: Document, cause: object) -> PlauditError:
    return PlauditError(
        f"{document} is not valid JSON, or is cut short: {cause}. Mend it or export it again."
    )
