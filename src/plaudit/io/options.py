"""What a user can say about how to read a file. Imports nothing heavy: `--help` loads it."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    """The column that holds the review."""
    title_column: str | None = None
    """The column that holds the review's title."""
    stars_column: str | None = None
    """The column that holds the rating."""
    date_column: str | None = None
    """The column that holds the review's date."""
    product_column: str | None = None
    """The column that names the product."""
    label_column: str | None = None
    """The column that says positive or negative."""
    encoding: str | None = None
    """The file's encoding, such as gb18030 or cp932."""
    sheet: str | None = None
    """The workbook sheet to read."""
