"""What a study reports."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    #: In percent, or else as it should be printed.
    ours: float | str
    published: str = ""
    #: The least that `ours` should be.
    target: float | None = None

    def as_row(self) -> str:
        if isinstance(self.ours, str):
            return f"| {self.what} | {self.ours} | {self.published} | |"
        aim = ""
        if self.target is not None:
            aim = f"{self.target:g}, {'met' if self.ours >= self.target else 'missed'}"
        return f"| {self.what} | {self.ours:.1f} | {self.published} | {aim} |"
