"""How large and how deep input may be. docs/files.md states the same figures."""

from plaudit.errors import PlauditError

REVIEW_BYTES = 32_000_000
COLUMNS = 5_000
NESTING = 64
SHEET_CELLS = 100_000_000
ARCHIVE_FILES = 200_000
ARCHIVE_NESTING = 3
# An archive may expand to the larger of these.
ARCHIVE_BYTES = 250_000_000
ARCHIVE_RATIO = 100


def check_length(size: int, name: str) -> None:
    if size > REVIEW_BYTES:
        raise PlauditError(
            f"{name} has a review or row longer than the limit of {REVIEW_BYTES // 10**6} MB. "
            "Look for a quote that is never closed, or for missing line ends."
        )


def check_columns(count: int, name: str) -> None:
    if count > COLUMNS:
        raise PlauditError(
            f"{name} has more than the limit of {COLUMNS:,} columns. Keep only those you need."
        )


def check_cells(count: int, name: str) -> None:
    if count > SHEET_CELLS:
        raise PlauditError(
            f"{name} has a sheet that spans more than the limit of {SHEET_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save the sheet as CSV."
        )


def check_nesting(depth: int, name: str) -> None:
    if depth > NESTING:
        raise PlauditError(
            f"{name} is nested deeper than the limit of {NESTING} levels. "
            "Export the reviews as a flat list."
        )


def check_expansion(expanded: int, packed: int, name: str) -> None:
    if expanded > max(ARCHIVE_BYTES, ARCHIVE_RATIO * packed):
        raise PlauditError(
            f"{name} expands past the limit of {ARCHIVE_RATIO} times its size. "
            "If you trust it, unpack it or save it as CSV, and read that."
        )
