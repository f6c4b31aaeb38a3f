"""Checking a method's settings against their annotations, and reading them from text."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from plaudit.errors import PlauditError

WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None}
DESCRIPTIONS = {
    bool: "true or false",
    int: "a whole number that is not negative",
    float: "a number that is not negative",
    str: "text",
    Path: "a path",
    NoneType: "none",
}


@cache
def annotations(method: type) -> dict[str, Any]:
    return get_type_hints(method)


def check_setting(name: str, value: Any, annotation: Any) -> None:
    if not _fits(value, annotation):
        raise PlauditError(f"{name} cannot be {value!r}. It takes {_describe(annotation)}.")


def parse_setting(text: str, annotation: Any) -> Any:
    """The first reading of `text` that fits, or else `text`. A `+` joins several values."""
    readings = [*_readings(text), tuple(_readings(part)[0] for part in text.split("+"))]
    if "+" in text:
        readings.insert(0, readings.pop())
    return next((reading for reading in readings if _fits(reading, annotation)), text)


def _readings(text: str) -> list[Any]:
    readings: list[Any] = [WORDS[text.lower()]] if text.lower() in WORDS else []
    for number in (int, float):
        with suppress(ValueError):
            readings.append(number(text))
    return [*readings, text]


def _fits(value: Any, annotation: Any) -> bool:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str | Integral | None) and value in parts
    if origin in (tuple, Sequence):
        return isinstance(value, tuple | list) and all(_fits(item, parts[0]) for item in value)
    if annotation in (int, float):
        kind = Integral if annotation is int else Real
        return isinstance(value, kind) and 0 <= float(value) < math.inf
    return annotation is Any or isinstance(value, origin or annotation)


def _describe(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return ", or ".join(map(_describe, parts))
    if origin is Literal:
        return " or ".join(map(str, parts))
    if origin in (tuple, Sequence):
        return f"several values joined by +, each {_describe(parts[0])}"
    return DESCRIPTIONS.get(annotation) or f"a {annotation.__name__}"
