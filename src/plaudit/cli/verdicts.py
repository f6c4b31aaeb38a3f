"""How `plaudit predict` shows its answers."""

import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from plaudit.cli.console import say
from plaudit.io.escaping import CONTROLS, plain, without_surrogates
from plaudit.io.reading import ReviewSource
from plaudit.io.writing import json_lines
from plaudit.models.contract import Model
from plaudit.models.explaining import weighed_words
from plaudit.models.prediction import score_strings, whole_texts

MOST_PHRASES = 20


def print_verdict(text: str, model: Model, *, explained: bool, as_json: bool) -> None:
    text = without_surrogates(text)
    verdict: dict[str, Any] = {"text": text} | score_strings([text], model)[0]
    if explained:
        scored = pl.Series([text if verdict["sentiment"] else None], dtype=pl.String)
        verdict["evidence"] = weighed_words(scored, model).drop("review").to_dicts()
    if as_json:
        print(_escaped(json.dumps(verdict, ensure_ascii=False)))
        return
    if verdict["sentiment"]:
        language = f", language {verdict['language']}" if verdict["language"] else ""
        print(f"{verdict['sentiment']} (p_positive {verdict['p_positive']:.3f}{language})")
    elif verdict["language"]:
        print("not scored (language other: the text is not in English, Chinese or Japanese)")
    else:
        print("not scored (there is no text)")
    for phrase in verdict.get("evidence", [])[:MOST_PHRASES]:
        note = f" (orientation {phrase['orientation']:+.2f})" if "orientation" in phrase else ""
        print(f"{phrase['weight']:+7.2f}  {plain(' '.join(phrase['words'].split()))}{note}")


def print_verdicts(batches: Iterable[pl.DataFrame], source: ReviewSource) -> None:
    """A line for each review, cut to the terminal's width, and one for any evidence."""
    from rich.cells import cell_len, set_cell_size

    width = shutil.get_terminal_size().columns

    def show(sentiment: str, chance: str, words: str | None) -> None:
        line = f"{sentiment:<10}  {chance:>10}  {plain(' '.join((words or '').split()))}".rstrip()
        print(line if cell_len(line) <= width else set_cell_size(line, width - 3) + "...")

    # The scored rows have the file's own columns, which may hold a review in several parts.
    texts = (text for batch in source.batches() for text in whole_texts(batch.reviews))
    show("sentiment", "p_positive", "review")
    for batch in batches:
        for sentiment, chance, *evidence in batch[:, batch.columns.index("sentiment") :].rows():
            show(sentiment or "not scored", f"{chance:.3f}" if sentiment else "", next(texts))
            if any(evidence):
                show("", "", *evidence)


def print_json_lines(batches: Iterable[pl.DataFrame]) -> None:
    sys.stdout.writelines(_escaped(lines.decode()) for lines in json_lines(batches))


def _escaped(json_text: str) -> str:
    """The same JSON, without the control characters that it may hold but a terminal would obey."""
    return re.sub(CONTROLS, lambda found: f"\\u{ord(found[0]):04x}", json_text)


class Tally:
    """Counts the answers as they pass, so that no row goes unscored in silence."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, batch: pl.DataFrame) -> pl.DataFrame:
        unscored = pl.when(pl.col("language").is_null()).then(pl.lit("with no text"))
        outcome = pl.coalesce("sentiment", unscored, pl.lit("in other languages, not scored"))
        self._counts.update(dict(batch.group_by(outcome).len().rows()))
        return batch

    def announce(self, output: Path | None) -> None:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in self._counts.most_common())
        say(f"{self._counts.total():,} rows: {counts}." + (f" Wrote {output}." if output else ""))
