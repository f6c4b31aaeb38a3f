"""The keys of JSON records and their types, wherever in a file each first appears."""

import json
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any

import polars as pl

Types = Mapping[str, Any]

# A record with more keys than this is a look-up table, and stays one cell of JSON.
_MOST_FIELDS = 200
# Only whole surrogate pairs: Polars would read half of one as NUL.
_ESCAPE = r"\\(?:[^u]|u[^dD]|u[dD][0-7]|u[dD][89abAB]..\\u[dD][c-fC-F])"
# Commas are optional in these patterns, so a long number could otherwise pass for two in a list.
_NUMBER_END = r"(?-u:\b)"
_VALUES = {
    pl.String: rf'"(?:[^"\\]|{_ESCAPE})*"',
    pl.Int64: "-?[0-9]{1,18}" + _NUMBER_END,
    pl.Float64: r"-?[0-9]{1,18}(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?" + _NUMBER_END,
    pl.Boolean: "true|false",
}


class RecordTypes:
    """What the records seen so far have shown."""

    def __init__(self) -> None:
        self.types: dict[str, Any] = {}
        #: The keys, at any depth, that are true or false somewhere.
        self._flags: set[str] = set()

    def add(self, found: Types, lines: pl.Series) -> None:
        """Widen the types to hold those `found` in `lines`."""
        self._flags.update(key for key, dtype in _leaves(found) if dtype == pl.Boolean)
        for name, dtype in found.items():
            dtype = _storable(dtype, pl.Null)
            if (known := self.types.setdefault(name, dtype)) != dtype:
                self.types[name] = _storable(_supertype(known, dtype), pl.Null)
        self._flags.update(_flags_among_numbers(lines, self.types))

    def misfits(self, lines: pl.Series) -> pl.Series:
        """The lines that may hold another key or type. A pattern tells faster than parsing does."""
        fits = pl.first().str.contains(f"^ *{_record_pattern(self.types)} *$")
        try:
            return lines.to_frame().lazy().filter(~fits).collect(engine="streaming").to_series()
        except pl.exceptions.ComputeError:  # Too many keys for one pattern.
            return lines

    def schema(self) -> dict[str, Any]:
        return {name: _storable(t, pl.String, self._flags, name) for name, t in self.types.items()}


def infer_types(data: bytes) -> Types:
    """Of some lines of strict JSON."""

    def infer(data: bytes) -> pl.Schema:
        return pl.scan_ndjson(data, infer_schema_length=None).collect_schema()

    with suppress(pl.exceptions.SchemaError):
        return infer(data)
    # Some key holds a list here and a record there. That one stays JSON text.
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for line in data.splitlines():
        for name, value in json.loads(line).items():
            lines[name].append(json.dumps({name: value}))
    types: dict[str, Any] = dict.fromkeys(lines, pl.String)
    for name in lines:
        with suppress(pl.exceptions.SchemaError):
            types |= infer("\n".join(lines[name]).encode())
    return types


def _record_pattern(types: Types) -> str:
    keys = defaultdict[str, list[str]](list)
    for key, dtype in types.items():
        keys[_value_pattern(dtype)] += map(pl.escape_regex, _spellings(key))
    members = "|".join(f"(?:{'|'.join(names)}) *: *{value}" for value, names in keys.items())
    return rf"\{{ *(?:(?:{members}) *,? *)*\}}"


def _value_pattern(dtype: Any) -> str:
    if isinstance(dtype, pl.Struct):
        pattern = _record_pattern(dtype.to_schema())
    elif isinstance(dtype, pl.List):
        pattern = rf"\[ *(?:{_value_pattern(dtype.inner)} *,? *)*\]"
    else:
        pattern = _VALUES.get(dtype.base_type(), "null")
    return f"(?:{pattern}|null)"


def _spellings(key: str) -> set[str]:
    return {json.dumps(key), json.dumps(key, ensure_ascii=False)}


def _leaves(types: Types) -> Iterator[tuple[str, Any]]:
    for key, dtype in types.items():
        while isinstance(dtype, pl.List):
            dtype = dtype.inner
        yield from _leaves(dtype.to_schema()) if isinstance(dtype, pl.Struct) else [(key, dtype)]


def _flags_among_numbers(lines: pl.Series, types: Types) -> list[str]:
    """Keys that hold `false` here and 1 there. Polars takes them for numbers, and then fails."""
    numbers = {
        spelling: key
        for key, dtype in _leaves(types)
        if dtype.is_numeric()
        for spelling in _spellings(key)
    }
    lines = lines.filter(lines.str.contains('" *: *[tf]'))
    if not numbers or lines.is_empty():
        return []
    pattern = rf"(?:{'|'.join(map(pl.escape_regex, numbers))}) *: *[tf]"
    found = lines.str.extract_all(pattern).explode().unique()
    return [numbers[key.rstrip(" :tf")] for key in found.drop_nulls()]


def _supertype(first: Any, second: Any) -> Any:
    if pl.Null not in (first, second) and first.is_nested() != second.is_nested():
        return pl.String
    empties = [pl.DataFrame(schema={"": dtype}) for dtype in (first, second)]
    try:
        return pl.concat(empties, how="vertical_relaxed").dtypes[0]
    except pl.exceptions.PolarsError:
        return pl.String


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
