"""The report as a workbook whose charts a spreadsheet can edit."""

from datetime import date
from io import BytesIO
from math import ceil
from typing import Any

import polars as pl
import xlsxwriter
from rich.cells import cell_len

from plaudit.io.formats.workbook import put_text
from plaudit.reporting import tables
from plaudit.reporting.views.narrative import Narrative

TOPICS_CHARTED = 15
# In characters. A header leaves room for its filter's button.
SUMMARY_WIDTH, NARROWEST, WIDEST, BUTTON_WIDTH = 100, 14, 60, 3
# In points. Excel allows no row above 409.
FONT_SIZE, LINE_HEIGHT, TALLEST_ROW = 11, 15, 409
# Wrapping at spaces leaves the rest of a line empty.
LINE_FILLED = 0.9
DATE_FORMAT = "yyyy-mm-dd"
_COLOURS = {"negative": "#DD6418", "neutral": "#B9B7B1", "positive": "#2A6FB5"}
_LABELS = {
    "star_impact": "cost",
    "impact_low": "cost_low",
    "impact_high": "cost_high",
    "start": "period",
}
_HEADER = {"bold": True, "bg_color": "#EFECE5", "bottom": 1, "text_wrap": True}
_STYLES: dict[str, dict[str, Any]] = {
    "headline": {"bold": True, "font_size": 18},
    "heading": {"bold": True, "font_size": 13},
    "header": _HEADER,
    "number_header": _HEADER | {"align": "right", "indent": 1},
    "text": {"text_wrap": True},
    "count": {"num_format": "#,##0"},
    "decimal": {"num_format": "0.00"},
    "stars": {"num_format": "General", "align": "left"},
    "share": {"num_format": "0.0%"},
    "date": {"num_format": DATE_FORMAT, "align": "left"},
}


def render_workbook(story: Narrative) -> bytes:
    packed = BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as workbook:
        book = _Book(workbook, story)
        book.add_summary()
        book.add_topics()
        book.add_trends()
        book.add_groups()
        book.add_table("timeline", tables.timeline_table(story.findings))
        book.add_table("quotes", tables.quote_table(story.findings))
        book.add_table("disagreements", tables.disagreement_table(story.findings))
    return packed.getvalue()


class _Book:
    def __init__(self, workbook: Any, story: Narrative) -> None:
        self.workbook, self.story, self.findings = workbook, story, story.findings
        self.styles = {
            name: workbook.add_format(style | {"valign": "top"}) for name, style in _STYLES.items()
        }
        self.summary = workbook.add_worksheet(self.label("summary"))

    def label(self, name: str) -> str:
        if name == "group":
            return self.story.group_label()
        return self.story.words(f"label.{_LABELS.get(name, name)}")

    def add_summary(self) -> None:
        story, say = self.story, self.story.words
        sections = {
            part.heading: [
                " · ".join(filter(None, [item.name, *item.facts, story.alarm(item)]))
                for item in part.items
            ]
            or [part.otherwise]
            for part in story.highlights()
        }
        for change in self.findings.changes:
            sections[say(f"change.{change.of}")] = [story.comparison(change), *story.moves(change)]
        if self.findings.agreement:
            sections[say("agreement.heading")] = [story.agreement(self.findings.agreement)]
        sections[say("about.heading")] = [*story.coverage(), *story.method()]
        opening = story.dates(), story.totals(), story.conclusions(), story.laggard()
        lines = [(story.headline(), "headline")]
        lines += [(text, "text") for text in opening]
        for heading, texts in sections.items():
            lines += [(" ", "text"), (heading, "heading"), *((text, "text") for text in texts)]
        self.summary.hide_gridlines(2)
        self.summary.set_column(0, 0, SUMMARY_WIDTH)
        for row, (text, style) in enumerate(line for line in lines if line[0]):
            put_text(self.summary, row, 0, text, self.styles[style])
            _fit_row(
                self.summary,
                row,
                [(text, SUMMARY_WIDTH)],
                _STYLES[style].get("font_size", FONT_SIZE),
            )

    def add_topics(self) -> None:
        trends = [self.story.trend(topic.trend) for topic in self.findings.topics]
        table = tables.topic_table(self.findings).drop("since")
        table = table.with_columns(
            pl.col(pl.List(pl.String)).list.join(self.story.words.entries["comma"]),
            trend=pl.Series(trends, dtype=pl.String),
        )
        if sheet := self.add_table("topics", table):
            top = table.head(TOPICS_CHARTED)
            chart = self.chart(sheet, top, ["negative", "positive"], "topics.heading", type="bar")
            chart.set_y_axis({"reverse": True})
            chart.set_size({"width": 640, "height": 140 + 28 * len(top)})
            self.summary.insert_chart(0, 2, chart)

    def add_trends(self) -> None:
        table = tables.period_table(self.findings)
        if sheet := self.add_table("trends", table):
            self.add_split_chart(sheet, table, "column")

    def add_groups(self) -> None:
        table = tables.group_table(self.findings)
        if sheet := self.add_table("groups", table):
            self.add_split_chart(sheet, table, "bar")

    def add_split_chart(self, sheet: Any, table: pl.DataFrame, kind: str) -> None:
        shape = {"type": kind, "subtype": "percent_stacked"}
        chart = self.chart(sheet, table, list(_COLOURS), "trends.split", **shape)
        if kind == "bar":
            chart.set_y_axis({"reverse": True})
        else:
            chart.set_x_axis({"text_axis": True, "num_format": DATE_FORMAT})
        chart.set_size({"width": 760, "height": 400})
        sheet.insert_chart(len(table) + 2, 0, chart)

    def chart(
        self, sheet: Any, table: pl.DataFrame, sides: list[str], title: str, **shape: str
    ) -> Any:
        chart = self.workbook.add_chart(shape)
        for side in sides:
            column = table.get_column_index(side)
            chart.add_series(
                {
                    "name": [sheet.name, 0, column],
                    "categories": [sheet.name, 1, 0, len(table), 0],
                    "values": [sheet.name, 1, column, len(table), column],
                    "fill": {"color": _COLOURS[side]},
                    "gap": 40,
                }
            )
        chart.set_title({"name": self.story.words(title), "name_font": {"size": 13}})
        chart.set_legend({"position": "bottom"})
        return chart

    def add_table(self, name: str, table: pl.DataFrame) -> Any:
        """A sheet for the table, unless it is empty."""
        if table.is_empty():
            return None
        sheet = self.workbook.add_worksheet(self.label(name))
        sheet.freeze_panes(1, 1)
        texts: list[list[tuple[str, int]]] = [[] for _ in range(len(table) + 1)]
        for at, (header, column, style) in enumerate(self.columns(table)):
            whole = [header.rpartition(" ")[2] + " " * BUTTON_WIDTH, *column]
            longest = max(cell_len(cell) for cell in whole if isinstance(cell, str))
            width = min(max(longest + 2, NARROWEST), WIDEST)
            sheet.set_column(at, at, width)
            is_number = style in ("count", "decimal", "share")
            put_text(sheet, 0, at, header, self.styles["number_header" if is_number else "header"])
            texts[0].append((header, width - BUTTON_WIDTH))
            for row, value in enumerate(column, 1):
                # Excel's calendar begins in 1900.
                if isinstance(value, str) or (isinstance(value, date) and value.year < 1900):
                    put_text(sheet, row, at, str(value), self.styles["text"])
                    texts[row].append((str(value), width))
                else:
                    sheet.write(row, at, value, self.styles[style])
        for row, cells in enumerate(texts):
            _fit_row(sheet, row, cells)
        sheet.autofilter(0, 0, len(table), at)
        return sheet

    def columns(self, table: pl.DataFrame) -> list[tuple[str, pl.Series, str]]:
        """The header, cells and style of each column."""
        kinds = {pl.Int64: "count", pl.Float64: "decimal", pl.Date: "date"}
        columns = []
        for column in table:
            if column.name == "complaints":
                for shares in column.struct.unnest():
                    header = self.story.words("label.complaining", topic=shares.name)
                    columns.append((header, shares, "share"))
                continue
            if column.name == "sentiment":
                column = column.replace({side: self.label(side) for side in _COLOURS})
            style = "stars" if column.name == "stars" else kinds.get(type(column.dtype), "text")
            columns.append((self.label(column.name), column, style))
        return columns


def _fit_row(
    sheet: Any, row: int, texts: list[tuple[str, int]], font_size: int = FONT_SIZE
) -> None:
    """Make room for texts in columns of their widths. Not every program does so by itself."""

    def lines(text: str, width: int) -> int:
        lengths = (cell_len(line) for line in text.split("\n"))
        return sum(1 if n <= width else ceil(n / (LINE_FILLED * width)) for n in lengths)

    most = max((lines(*text) for text in texts), default=1)
    sheet.set_row(row, min(most * LINE_HEIGHT * font_size / FONT_SIZE, TALLEST_ROW))
