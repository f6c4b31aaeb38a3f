"""Hu and Liu's annotated reviews: a sentence a line, as in `size[+2],zoom[-1]##sentence`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from plaudit.io.document import Document
from plaudit.io.formats.lines import text_lines
from plaudit.io.table import Chunk, Table

_SCHEMA: dict[str, Any] = {
    "text": pl.String,
    "label": pl.Int8,
    "features": pl.List(pl.Struct({"name": pl.String, "score": pl.Int8, "tags": pl.String})),
    "review_number": pl.Int64,
    "review_title": pl.String,
}
# A title belongs to the whole review and a label to one sentence, so the title gets no role.
_ROLES = {"text": "text", "label": "label", "title": None, "stars": None}

# The files also have `{+1]`, `[+2}`, `+3]`, `[-3[p]`, `[+]` and `[2]`.
_TAG = r"[\[(](?:u|p|s|cc|cs)[\])]"
_MARK = re.compile(
    rf"((?:{_TAG}){{0,3}})(?:[\[{{](?=[+\-\d])([+-]?)(\d?)(?:[\]}}]++|(?=\[))|([+-])(\d)\])"
    rf"((?: ?{_TAG})*+)",
    re.ASCII,
)
_NAME = re.compile(r"[^.?!]{0,40}")


class Feature(NamedTuple):
    name: str
    score: int
    #: Such as `u,cc`: the feature is not in the sentence, and is compared with a competitor's.
    tags: str


def is_hu_liu(lines: Sequence[str]) -> bool:
    lines = [line for line in lines if not line.startswith(("*", "[t]"))]
    marked = sum(bool(re.match(r"(?:[^#\t]*[\]}],? *)?##(?!#)", line)) for line in lines)
    return marked > len(lines) / 2 and any(map(_MARK.search, lines))


def read_hu_liu(document: Document) -> Table:
    return Table(partial(_chunks, document), roles=dict(_ROLES))


def parse_line(line: str) -> tuple[str, list[Feature]]:
    """The sentence and its features."""
    notes, marker, sentence = line.partition("##")
    if not marker or not notes.strip():
        # The marker may be mistyped, misplaced or left out: then the last feature ends the notes.
        line, end = sentence if marker else line, 0
        for mark in _MARK.finditer(line):
            if not _NAME.fullmatch(line, end, mark.start()) or not re.search("[+-]", mark[0]):
                break
            end = mark.end()
        notes, sentence = line[:end], line[end:].lstrip(" ,#") if end or not marker else line
    features = _features(notes)
    *joined, last = sentence.split("##")
    for at, part in enumerate(joined):  # Two lines were run together.
        if inner := _MARK.search(part):
            cut = max(part.rfind(stop, 0, inner.start()) for stop in ".?!") + 1
            joined[at] = part[:cut]
            features += _features(part[cut:])
    return " ".join(filter(None, (part.strip() for part in (*joined, last)))), features


def _features(notes: str) -> list[Feature]:
    features, end = [], 0
    for mark in _MARK.finditer(notes):
        tags_before, sign, strength, bare_sign, bare_strength, tags_after = mark.groups("")
        name = notes[end : mark.start()].rpartition(",")[2].strip(" ]")
        score = int((sign or bare_sign) + (strength or bare_strength or "1"))
        tags = ",".join(re.findall("[a-z]+", tags_before + tags_after))
        features.append(Feature(name, score, tags))
        end = mark.end()
    return features


def _chunks(document: Document) -> Iterator[Chunk]:
    number, title = 0, None
    for lines, share in text_lines(document):
        rows = []
        for line in lines:
            if line.lstrip("* ").startswith("[t]"):
                number, title = number + 1, line.partition("[t]")[2].strip() or None
            elif "##" in line or not line.startswith("*"):
                text, features = parse_line(line)
                total = sum(feature.score for feature in features)
                label = int(total > 0) if total else None
                rows.append((text, label, [f._asdict() for f in features], number, title))
        yield pl.DataFrame(rows, _SCHEMA, orient="row"), share
