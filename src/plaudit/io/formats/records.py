"""Finding the reviews in a tree of lists and records, as JSON and XML give."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from plaudit.io.columns import distinct_names
from plaudit.io.formats.grid import HEAD_ROWS, find_layout
from plaudit.io.limits import check_nesting
from plaudit.io.meaning.cells import count_words, shape
from plaudit.io.meaning.headers import read_header
from plaudit.io.meaning.roles import text_promise

Record = dict[str, Any]
Path = tuple[str, ...]

_SAMPLE = 200


class _Run(NamedTuple):
    """Records that follow one another in the file."""

    path: Path
    records: list[Record]
    #: The product that an enclosing record names.
    product: str | None


@dataclass
class _Place:
    """All the records that lie at one path, whichever list each is in."""

    records: list[Record] = field(default_factory=list)

    @cached_property
    def sample(self) -> list[Record]:
        return self.records[:: len(self.records) // _SAMPLE + 1]

    @cached_property
    def is_rated(self) -> bool:
        names = {name for record in self.sample for name, _ in _fields(record)}
        return any(read_header(name).ends_with("stars") for name in names)

    @cached_property
    def holds_reviews(self) -> bool:
        names = {n for r in self.sample for n, value in _fields(r) if isinstance(value, str)}
        return self.is_rated and any(text_promise(name) > 3 for name in names)

    def weigh(self, path: Path, parent: "_Place | None") -> tuple[float, str]:
        """How much review text its best field holds, and which field that is."""
        sample = self.sample
        lengths: Counter[str] = Counter()
        for record in sample:
            for name, value in _fields(record):
                if value and isinstance(value, list) and read_header(name).ends_with("text"):
                    value = " ".join(part for part in value if isinstance(part, str))
                if isinstance(value, str) and shape(value) == "words":
                    lengths[name] += count_words(value)
        header = read_header(path[-1] if path else "")
        # "Replies" are answers to a review, and so are unrated "comments" inside one.
        is_inside = parent and parent.holds_reviews and not header.ends_with("review")
        if header.has("reply", "response") or (is_inside and not self.is_rated):
            factor = 0.01
        else:
            factor = 4 if self.is_rated else 1
        if header.ends_with("review"):
            factor *= 4
        # A bare string has no name but that of its list, which may be "tags".
        own_name = path[-1] if path and sample[0].keys() == {"text"} else None
        weights = [
            (length * (0.1 + text_promise(own_name or name)) ** 2, name)
            for name, length in lengths.items()
        ]
        weight, name = max(weights, default=(0, ""))
        return weight * factor * len(self.records) / len(sample), name


def find_records(tree: Any, name: str) -> list[Record]:
    """The records that hold the most review text."""
    places: defaultdict[Path, _Place] = defaultdict(_Place)
    runs = list(_walk(tree, (), None, 0, name))
    for path, records, _ in runs:
        places[path].records += records
    if not places:
        return []
    weights = {
        path: place.weigh(path, places.get(path[:-1]) if path else None)
        for path, place in places.items()
    }
    best = max(places, key=lambda path: (round(weights[path][0]), -len(path)))
    # Lists side by side, one a product or a page, are all read.
    keys = set(places[best].records[0])
    twins = [
        path
        for path, place in places.items()
        if path == best
        or (
            len(path) == len(best)
            and sum(map(str.__ne__, path, best)) == 1
            and len(keys & set(place.records[0])) > len(keys | set(place.records[0])) / 2
            and weights[path][1] in (weights[best][1], "")
            and not read_header(path[-1]).has("reply", "response")
        )
    ]
    # The key in which their paths differ names each list.
    pair = list(zip(*twins[:2], strict=True))
    at = next((at for at, keys in enumerate(pair) if len(set(keys)) > 1), None)
    groups = {path: None if at is None else path[at] for path in twins}
    found: list[Record] = []
    for path, records, product in runs:
        if path in groups:
            added = {"product": product, "group": groups[path]}
            extra = {key: value for key, value in added.items() if value}
            kept = (r for r in records if not _is_reply(r)) if path else records
            found += (record | extra | record for record in kept) if extra else kept
    return found


def _is_reply(record: Record) -> bool:
    """A thread lists the seller's answer beside the review."""
    return bool(record) and all(read_header(key).has("reply") for key in record)


def _walk(node: Any, path: Path, product: str | None, depth: int, name: str) -> Iterator[_Run]:
    check_nesting(depth, name)
    if isinstance(node, list):
        node = _from_rows(node) or node
        if _are_flat_records(node):
            yield _Run(path, node, product)
            return
        has_records = any(isinstance(item, dict) for item in node)
        for item in node:
            if isinstance(item, dict | list):
                yield from _walk(item, path, product, depth + 1, name)
            elif isinstance(item, str) or (item is None and not has_records):
                yield _Run(path, [{"text": item}], product)
    elif isinstance(node, dict):
        nested = [(key, value) for key, value in node.items() if type(value) in (dict, list)]
        if nested and (rows := _transposed(node)) is not None:
            yield from _walk(rows, path, product, depth, name)
            return
        yield _Run(path, [node], product)
        if any(value for _, value in nested):
            product = _product_named(node, path) or product
        for key, value in nested:
            yield from _walk(value, (*path, key), product, depth + 1, name)


def _are_flat_records(node: list[Any]) -> bool:
    if set(map(type, node)) != {dict}:
        return False
    return {dict, list}.isdisjoint(map(type, chain.from_iterable(map(dict.values, node))))


def _from_rows(node: list[Any]) -> list[Record] | None:
    """The records of a table that was saved as rows of cells, as spreadsheets' interfaces do."""
    if len(node) < 2 or not all(isinstance(row, list) and len(row) > 1 for row in node):
        return None
    if any(isinstance(cell, dict | list) for row in node for cell in row):
        return None
    layout = find_layout([[str(cell) for cell in row] for row in node[:HEAD_ROWS]])
    width = max(map(len, node), default=0)
    names = distinct_names([*layout.header, *[""] * (width - len(layout.header))])
    return [dict(zip(names, row, strict=False)) for row in node[layout.start :]]


def _transposed(node: Record) -> list[Any] | None:
    """The records of a table that was saved by column or by id, as pandas and databases do."""
    if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):
        names = list(map(str, node["columns"]))
        if all(isinstance(row, list) and len(row) == len(names) for row in node["data"]):
            return [dict(zip(names, row, strict=True)) for row in node["data"]]
    values = list(node.values())
    if not values or not all(isinstance(value, dict | list) for value in values):
        return None
    if all(isinstance(v, dict) for v in values) and all(any(map(str.isdigit, k)) for k in node):
        return [{"id": key, **value} for key, value in node.items()]
    if all(isinstance(v, dict) and v.keys() == values[0].keys() for v in values):
        if not all(key.isdigit() for key in values[0]):
            return None
        values = [[value[key] for key in values[0]] for value in values]
    is_table = all(isinstance(v, list) and len(v) == len(values[0]) > 0 for v in values)
    if is_table and any(text_promise(key) > 2 for key in node):
        columns = [v for key, v in zip(node, values, strict=True) if text_promise(key) > 2]
        if not any(isinstance(cell, dict | list) for column in columns for cell in column):
            return [dict(zip(node, row, strict=True)) for row in zip(*values, strict=True)]
    return None


def _product_named(record: Record, path: Path) -> str | None:
    """The product that a record is about, for the reviews nested in it."""
    is_product = "rating" in record or any(read_header(key).has("product") for key in path[-1:])
    names: list[tuple[bool, bool, int, str]] = []
    for key, value in _fields(record):
        if isinstance(value, str) and len(key) < 30 and (header := read_header(key)).is_familiar:
            senses = set(header.senses)
            if senses <= {"product", "product_code", "name", "title"}:
                is_bare = not header.has("product", "product_code")
                if not is_bare or is_product or "reviews" in record or "review" in record:
                    names.append((header.has("product_code"), is_bare, len(names), value))
    return min(names)[-1] if names else None


def _fields(record: Record, prefix: str = "", depth: int = 4) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if not isinstance(value, dict):
            yield prefix + key, value
        elif depth:
            yield from _fields(value, f"{prefix}{key}.", depth - 1)
