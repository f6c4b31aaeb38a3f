"""What a user can say about how to split reviews. Imports nothing heavy: `--help` loads it."""

import re
from dataclasses import dataclass
from numbers import Integral

from plaudit.errors import PlauditError

DEFAULT_FOLDS, MOST_FOLDS = 10, 100


@dataclass(frozen=True, kw_only=True)
class SplitOptions:
    folds: int | None = None
    """How many folds: 10, or as many as the reviews allow."""
    split: str = "folds"
    """folds (stratified), product (folds that keep each product whole), or 80/10/10 and such."""
    split_column: str | None = None
    """A column that says train, dev or test, or that names groups to keep whole."""
    seed: int = 0
    """Another seed deals other folds."""

    def __post_init__(self) -> None:
        if self.split not in ("folds", "product") and sum(self.percentages) != 100:
            raise PlauditError(
                f"There is no split {self.split!r}. "
                "Use folds, product, or percentages that add up to 100, such as 80/10/10."
            )
        if self.split_column and self.split != "folds":
            raise PlauditError("Give either --split or --split-column, not both.")
        if self.folds is not None and self.percentages:
            raise PlauditError(f"A split of {self.split} has no folds. Leave out --folds.")
        if self.folds is not None and self.folds not in range(2, MOST_FOLDS + 1):
            raise PlauditError(f"--folds cannot be {self.folds!r}. Give 2 to {MOST_FOLDS}.")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise PlauditError(f"--seed cannot be {self.seed!r}. Give a whole number from 0.")

    @property
    def percentages(self) -> list[int]:
        is_valid = re.fullmatch(r"[1-9]\d?(/[1-9]\d?){1,2}", str(self.split))
        return [int(share) for share in self.split.split("/")] if is_valid else []
