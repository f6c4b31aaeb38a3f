"""JSON, with the records nested anywhere, and JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any, TypeVar

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io import limits
from plaudit.io.document import Document
from plaudit.io.escaping import without_surrogates
from plaudit.io.formats.lines import split_lines
from plaudit.io.formats.records import find_records
from plaudit.io.table import Chunk, Table, slices

Blocks = Callable[[], Iterable[tuple[bytes, float]]]
Result = TypeVar("Result")

_STRING = r'"(?:[^"\\]|\\.)*"'
# Half of an emoji, as scrapers leave when they cut a text. Polars would read it as NUL.
_LONE_SURROGATE = r"\\u[dD][89abAB]..(?:[^\\]|\\[^u]|\\u[^dD])"
# A record with more keys than this is a look-up table, and stays one cell of JSON.
_MOST_FIELDS = 200
# Polars takes time for rows times keys, which is a square if every row has keys of its own.
_LINES_TO_INFER = 2_000
_POLARS_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_SPACE = re.compile(r"[\s,]*")


def read_json(document: Document, lines: list[str]) -> Table:
    """`lines` are the file's first. A record a line is streamed; anything else is read whole."""
    if _is_a_record_a_line(lines, document):
        return _read_records(document.lines, document)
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


def read_tree(tree: Any, document: Document) -> Table:
    records = find_records(tree, str(document))
    try:
        lines = "\n".join(map(_dump, records)).encode()
    except RecursionError:
        limits.check_nesting(limits.NESTING + 1, str(document))
    frame = pl.concat(chunk for chunk, _ in _read_records(lambda: [(lines, 1)], document).chunks())
    return Table(partial(slices, frame))


def _unwrapped(text: str) -> str:
    """Sites answer a page's script with `callback({...});`."""
    call = re.match(r"\s*[\w.$]+\(", text)
    return text[call.end() :].rstrip("; \t\r\n").removesuffix(")") if call else text


def _is_a_record_a_line(lines: list[str], document: Document) -> bool:
    """False too where each line is a page or a product that holds its own list of reviews."""
    try:
        records = [json.loads(line, strict=False) for line in lines[: 20 if len(lines) > 1 else 0]]
    except (ValueError, RecursionError):
        return False
    if not records or not all(isinstance(record, dict) for record in records):
        return False
    found = find_records(records, str(document))
    return [record.keys() for record in found] == [record.keys() for record in records]


def _read_records(blocks: Blocks, document: Document) -> Table:
    """A first pass finds every key and its type, wherever in the file it first appears."""
    schema: dict[str, Any] = {}
    flags: set[str] = set()
    is_strict = []
    infer = partial(_parse, document=document, read=_infer_schema)
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        for block, _ in blocks():
            lines = split_lines(block, document)
            _check_nesting(lines, document)
            is_strict.append(not lines.str.contains(_LONE_SURROGATE).any())
            starts = range(0, len(lines), _LINES_TO_INFER)
            for found in pool.map(infer, (lines.slice(at, _LINES_TO_INFER) for at in starts)):
                flags.update(key for key, dtype in _leaves(found) if dtype == pl.Boolean)
                for name, dtype in found.items():
                    dtype = _storable(dtype, pl.Null)
                    schema[name] = _storable(_supertype(schema.get(name, dtype), dtype), pl.Null)
                limits.check_columns(len(schema), str(document))
            flags.update(_flags_among_numbers(lines, schema))
    schema = {name: _storable(dtype, pl.String, flags, name) for name, dtype in schema.items()}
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


def _leaves(schema: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, dtype in schema.items():
        while isinstance(dtype, pl.List):
            dtype = dtype.inner
        yield from _leaves(dtype.to_schema()) if isinstance(dtype, pl.Struct) else [(key, dtype)]


def _flags_among_numbers(lines: pl.Series, schema: Mapping[str, Any]) -> list[str]:
    """Keys that hold `false` here and 1 there. Polars takes them for numbers, and then fails."""
    numbers = {
        json.dumps(key, ensure_ascii=is_escaped): key
        for key, dtype in _leaves(schema)
        if dtype.is_numeric()
        for is_escaped in (True, False)
    }
    if not numbers:
        return []
    pattern = rf"(?:{'|'.join(map(pl.escape_regex, numbers))}) *: *[tf]"
    found = lines.filter(lines.str.contains(pattern)).str.extract_all(pattern).explode().unique()
    return [numbers[key.rstrip(" :tf")] for key in found.drop_nulls()]


def _infer_schema(data: bytes) -> Mapping[str, Any]:
    def infer(data: bytes) -> pl.Schema:
        return pl.scan_ndjson(data, infer_schema_length=None).collect_schema()

    with suppress(pl.exceptions.SchemaError):
        return infer(data)
    # Some key holds a list here and a record there. That one stays JSON text.
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for line in data.splitlines():
        for name, value in json.loads(line).items():
            lines[name].append(_dump({name: value}))
    schema: dict[str, Any] = dict.fromkeys(lines, pl.String)
    for name in lines:
        with suppress(pl.exceptions.SchemaError):
            schema |= infer("\n".join(lines[name]).encode())
    return schema


def _supertype(first: Any, second: Any) -> Any:
    if first == second:
        return first
    empties = [pl.DataFrame(schema={"": dtype}) for dtype in (first, second)]
    try:
        dtype = pl.concat(empties, how="vertical_relaxed").dtypes[0]
    except pl.exceptions.PolarsError:
        return pl.String
    return (
        dtype
        if pl.Null in (first, second) or first.is_nested() == second.is_nested()
        else pl.String
    )


def _storable(dtype: Any, unknown: Any, flags: Container[str] = (), key: str = "") -> Any:
    """A type that every output format can hold, with `unknown` where no value has been seen.

    Numbers under a key among `flags`, which is also true or false somewhere, become text.
    """
    if isinstance(dtype, pl.List):
        return pl.List(_storable(dtype.inner, unknown, flags, key))
    if isinstance(dtype, pl.Struct) and 0 < len(dtype.fields) <= _MOST_FIELDS:
        return pl.Struct({f.name: _storable(f.dtype, unknown, flags, f.name) for f in dtype.fields})
    if dtype == pl.Null or dtype == pl.Struct([]):
        return dtype if unknown == pl.Null else unknown
    is_mixed = key in flags and dtype.is_numeric()
    return pl.String if is_mixed or dtype in (pl.Struct, pl.Int128) else dtype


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
