"""What a user can say about how to read a file. Imports nothing heavy: `--help` loads it."""

from dataclasses import dataclass
from typing import Literal, get_args

from plaudit.errors import PlauditError

DateOrder = Literal["dmy", "mdy", "ymd"]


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
    stars_scale: str | None = None
    """The worst and best rating, such as 1-5, 0-10 or 0-100."""
    date_order: DateOrder | None = None
    """How to read a date such as 03/04/24."""
    encoding: str | None = None
    """The file's encoding, such as gb18030 or cp932."""
    sheet: str | None = None
    """The workbook sheet to read."""

    def __post_init__(self) -> None:
        if self.date_order not in (None, *get_args(DateOrder)):
            raise PlauditError(f"There is no date order {self.date_order!r}. Use dmy, mdy or ymd.")
