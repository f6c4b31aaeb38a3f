"""A finished report."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import polars as pl

from plaudit.reporting import tables
from plaudit.reporting.findings import Findings
from plaudit.reporting.presenting import Presentable
from plaudit.reporting.views.narrative import Narrative
from plaudit.reporting.views.page import render_page
from plaudit.reporting.views.words import words_in

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True, repr=False, eq=False)
class Report(Presentable):
    """Save it, show it in a notebook, print it, or take its tables as Polars frames."""

    formats: ClassVar = {".html": "to_html", ".xlsx": "to_workbook", ".json": "to_json"}

    findings: Findings
    #: The language of the report's own words: `en`, `zh` or `ja`.
    language: str
    _listed: pl.DataFrame
    _marked_topics: Sequence[str]
    _inputs: Sequence[Path]

    @property
    def topics(self) -> pl.DataFrame:
        return tables.topic_table(self.findings)

    @property
    def quotes(self) -> pl.DataFrame:
        return tables.quote_table(self.findings)

    @property
    def periods(self) -> pl.DataFrame:
        return tables.period_table(self.findings)

    @property
    def groups(self) -> pl.DataFrame:
        return tables.group_table(self.findings)

    @property
    def timeline(self) -> pl.DataFrame:
        return tables.timeline_table(self.findings)

    @property
    def disagreements(self) -> pl.DataFrame:
        return tables.disagreement_table(self.findings)

    def to_html(self) -> str:
        return render_page(self._story, self._listed, self._marked_topics)

    def to_json(self) -> str:
        findings = asdict(self.findings)
        return json.dumps(findings, default=date.isoformat, ensure_ascii=False, indent=2) + "\n"

    def to_workbook(self) -> bytes:
        from plaudit.reporting.views.workbook import render_workbook

        return render_workbook(self._story)

    @property
    def _story(self) -> Narrative:
        return Narrative(self.findings, words_in(self.language))

    def __rich__(self) -> "RenderableType":
        from plaudit.reporting.views.terminal import render_summary

        return render_summary(self._story)
