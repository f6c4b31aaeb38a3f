"""What the API takes and gives."""

import datetime
from typing import Any, Literal

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from plaudit.io.options import ReadOptions
from plaudit.server.settings import EXPLAINED_CHARACTERS, TEXTS_A_REQUEST
from plaudit.text.words import LANGUAGES

Language = Literal[*LANGUAGES]  # type: ignore[valid-type]
Sentiment = Literal["positive", "negative", "neutral"]


class Shape(BaseModel):
    # An unknown field, such as `model`, is refused: ignoring it would mislead.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Texts(Shape):
    texts: list[str | None] = Field(
        max_length=TEXTS_A_REQUEST,
        fail_fast=True,
        examples=[["Great screen, awful battery.", "太差了", "音質は悪くない"]],
    )


class Text(Shape):
    text: str = Field(max_length=EXPLAINED_CHARACTERS, examples=["Not bad, but the lid snapped"])


def _for_the_docs(schema: dict[str, Any]) -> None:
    """The file comes first, and the rest start blank: "Try it out" would send `string` in each."""
    given = schema["properties"]
    blank = {name: {"example": ""} | field for name, field in given.items() if "anyOf" in field}
    schema["properties"] = {"file": given["file"]} | given | blank


class Upload(Shape, ReadOptions):  # type: ignore[misc]
    model_config = ConfigDict(json_schema_extra=_for_the_docs)

    file: UploadFile
    """A review export in any format that plaudit reads. Put several in one zip file."""
    ticket: str | None = Field(None, pattern="^[A-Za-z0-9-]{16,64}$")
    """A random name of your choosing, under which `/progress` follows this request."""


class ReportUpload(Upload):  # type: ignore[misc]
    format: Literal["html", "json", "xlsx"] = "html"
    by: str | None = None
    """The column to compare by. The product, by default."""
    since: str | None = None
    """Leave out reviews before this date, month or year, such as 2025-03."""
    until: str | None = None
    """Leave out reviews after this date, month or year."""
    report_language: Language | None = None
    """The language of most reviews, by default."""


class ScoredUpload(Upload):  # type: ignore[misc]
    format: Literal["xlsx", "csv", "parquet", "jsonl"] = "xlsx"


class Verdict(Shape):
    language: Language | Literal["other"] | None
    sentiment: Sentiment | None
    p_positive: float | None
    """The chance that the review is positive rather than negative."""


class Phrase(BaseModel):
    words: str
    start: int
    end: int
    weight: float = Field(description="In log-odds.")


class Explanation(Verdict):
    evidence: list[Phrase] | None
    """Strongest first. Null if the server's model cannot explain itself."""


class Opinion(BaseModel):
    review: int = Field(description="The text's place in the request, from 0.")
    term: str
    start: int = Field(description="In Unicode code points, as are all places in a text.")
    end: int
    kind: Literal["thing", "statement"]
    topic: str | None
    sentiment: Sentiment
    quote: str


class Review(Shape):
    text: str | None
    title: str | None
    stars: float | None
    date: datetime.date | None
    product: str | None


class Columns(Shape):
    headers: list[str]
    sheets: list[str]
    problem: str | None = None
    """Why no reviews could be read, where naming a column or a sheet may help."""
    columns: dict[str, str] = {}
    """The header that each role was found under."""
    description: str = ""
    """The same in words, with the rating's scale and any columns joined to the text."""
    reviews: int = 0
    preview: list[Review] = []
    """The first rows as they were understood, with long texts cut."""
    notes: list[str] = []
    """What was assumed, skipped or undecidable."""


class Progress(Shape):
    step: Literal["waiting", "columns", "topics", "reviews", "scores"]
    done: float
    """The share of this step that is done."""


class Health(Shape):
    status: Literal["ok"] = "ok"
    version: str
    model: str
    """The name that the server was started with, without any folder."""


class Refusal(Shape):
    detail: str
    """The cause and the remedy."""
