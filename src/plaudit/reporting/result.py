"""A finished report."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.atomic import atomic_output, check_output
from plaudit.reporting import tables
from plaudit.reporting.findings import Findings
from plaudit.reporting.views.narrative import Narrative
from plaudit.reporting.views.page import render_page
from plaudit.reporting.views.words import words_in

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """Save it, show it in a notebook, print it, or take its tables as Polars frames."""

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
    def disagreements(self) -> pl.DataFrame:
        return tables.disagreement_table(self.findings)

    def to_html(self) -> str:
        return render_page(self._story, self._listed, self._marked_topics)

    def to_json(self) -> str:
        findings = asdict(self.findings)
        return json.dumps(findings, default=date.isoformat, ensure_ascii=False, indent=2) + "\n"

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def to_workbook(self) -> bytes:
        from plaudit.reporting.views.workbook import render_workbook

        return render_workbook(self._story)

    def save(self, path: str | Path) -> None:
        """Write a page (`.html`), a workbook (`.xlsx`) or JSON (`.json`)."""
        check_destination(path, self._inputs)
        content = _FORMATS[Path(path).suffix.lower()](self)
        with atomic_output(path, inputs=self._inputs) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)

    @property
    def _story(self) -> Narrative:
        return Narrative(self.findings, words_in(self.language))

    def __rich__(self) -> "RenderableType":
        from plaudit.reporting.views.terminal import render_summary

        return render_summary(self._story)

    def __repr__(self) -> str:
        from rich.console import Console

        console = Console(width=88, color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(self)
        return "\n".join(line.rstrip() for line in captured.get().splitlines()).rstrip()

    def _repr_html_(self) -> str:
        """In a frame, so that the page and the notebook cannot style or script each other."""
        return (
            f'<iframe sandbox="allow-scripts" title="{self._story.words("label.report")}" '
            f'style="width:100%;height:800px;border:0" srcdoc="{escape(self.to_html())}"></iframe>'
        )


_FORMATS: dict[str, Callable[[Report], str | bytes]] = {
    ".html": Report.to_html,
    ".htm": Report.to_html,
    ".xlsx": Report.to_workbook,
    ".json": Report.to_json,
}


def check_destination(path: str | Path, inputs: Sequence[Path]) -> None:
    check_output(path, inputs=inputs)
    if Path(path).suffix.lower() not in _FORMATS:
        raise PlauditError(
            f"Cannot tell which kind of report to write from the name {path}. "
            "End it in .html, .xlsx or .json."
        )
