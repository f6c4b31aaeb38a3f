"""Lists of positive and negative words: the shipped ones, and a user's own."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from plaudit.errors import PlauditError
from plaudit.io.document import Document
from plaudit.io.meaning.labels import ZERO_ONE, is_polar, parse_label
from plaudit.text.wordlists import word_lists

Paths = str | Path | Sequence[str | Path]
ROW = re.compile(r"(.*?\S)\s*[\t,，]\s*([^\t,，]+)(?:[\t,].*)?")
FORMS = (
    "Give a file of positive words and one of negative words, one a line, or their folder, "
    "or one file with lines such as 'sturdy,positive' or 'flimsy,-2'."
)


class OpinionWords(NamedTuple):
    positive: tuple[str, ...]
    negative: tuple[str, ...]


@cache
def shipped_words(language: str) -> OpinionWords:
    lists = word_lists(language, "lexicon")
    return OpinionWords(tuple(lists["positive"]), tuple(lists["negative"]))


def read_words(paths: Paths) -> OpinionWords:
    """A word that is listed as both positive and negative counts as neither."""
    files = [Path(p).expanduser() for p in ([paths] if isinstance(paths, str | Path) else paths)]
    if len(files) == 1 and files[0].is_dir():
        files = [path for path in sorted(files[0].iterdir()) if _label_of_name(path) is not None]
    labels = [_label_of_name(path) for path in files]
    if labels == [None, None]:
        labels = [1, 0]
    found = {pair for path, label in zip(files, labels, strict=True) for pair in _read(path, label)}
    negative, positive = ({word for word, label in found if label == side} for side in (0, 1))
    if not (positive - negative and negative - positive):
        raise PlauditError(f"The lexicon lacks positive or negative words. {FORMS}")
    return OpinionWords(tuple(sorted(positive - negative)), tuple(sorted(negative - positive)))


def _label_of_name(path: Path) -> int | None:
    """What a name such as `positive-words.txt` or `负面评价词语.txt` says."""
    clues = [*re.split(r"[\W_\d]+", path.stem), path.stem[:2] * (not path.stem.isascii())]
    labels = {ZERO_ONE.label(clue) for clue in clues if is_polar(clue)}
    return labels.pop() if len(labels) == 1 else None


def _read(path: Path, label: int | None) -> Iterator[tuple[str, int | None]]:
    if not path.is_file():
        raise PlauditError(f"There is no word list {path}. {FORMS}")
    document = Document(path, path, None, note=lambda _: None)
    text = document.decode(b"".join(block for block, _ in document.blocks()))
    for line in map(str.strip, text.lower().splitlines()):
        if not line or line.startswith((";", "#")):
            continue
        word, stated = row.groups() if (row := ROW.fullmatch(line)) else (line, "")
        if label is not None:
            yield word, label
        elif isinstance(value := parse_label(stated), float):
            yield word, int(value > 0) if value else None
        else:
            yield word, ZERO_ONE.label(stated)
