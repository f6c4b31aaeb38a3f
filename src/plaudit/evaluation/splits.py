"""Which reviews are learned from and which are tested on. No text is ever on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.evaluation.labelled import Labelled
from plaudit.evaluation.options import DEFAULT_FOLDS, SplitOptions

FEWEST_TEXTS_OF_A_CLASS = 5
TRAIN, DEV, TEST, UNUSED = range(4)
PART_NAMES = {
    **dict.fromkeys(["train", "training", "训练", "训练集", "訓練", "学習"], TRAIN),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], DEV),
    **dict.fromkeys(["验证", "验证集", "検証"], DEV),
    **dict.fromkeys(["test", "testing", "测试", "测试集", "テスト"], TEST),
}

Rows = NDArray[np.int64]


class Fold(NamedTuple):
    train: Rows
    dev: Rows
    test: Rows


@dataclass(frozen=True)
class Split:
    #: `whole`, `folds`, `groups`, `percentages` or `column`.
    kind: str
    #: The column that gave the groups or the parts.
    column: str | None
    #: `TRAIN`, `DEV`, `TEST` or `UNUSED`, for each fold and row.
    parts: NDArray[np.int8]
    #: The rows left out of some fold's training, because a held-out row has the same text.
    withheld: int = 0

    def __len__(self) -> int:
        return len(self.parts)

    def fold(self, number: int) -> Fold:
        return Fold(*(np.flatnonzero(self.parts[number] == part) for part in (TRAIN, DEV, TEST)))

    def count(self, part: int) -> float:
        """The rows that a fold has in this part, on average."""
        return np.count_nonzero(self.parts == part) / len(self)


def make_split(reviews: Labelled, options: SplitOptions, *, for_training: bool) -> Split:
    """Without training there is no need of folds, so every row is tested at once."""
    named = _named_parts(reviews.table["part"], options) if options.split_column else None
    if named is None and not for_training and not options.percentages:
        return Split("whole", None, np.full((1, len(reviews.positive)), TEST, np.int8))
    if for_training and named is None:
        _check_enough(reviews, min(options.folds or DEFAULT_FOLDS, FEWEST_TEXTS_OF_A_CLASS))

    column = options.split_column or ("product" if options.split == "product" else None)
    if named is not None:
        kind, parts = "column", named[None]
    elif shares := options.percentages:
        names = np.array([TRAIN, DEV, TEST] if len(shares) == 3 else [TRAIN, TEST], np.int8)
        dealt = deal(reviews.text_ids, reviews.positive, shares, options.seed)
        kind, parts = "percentages", names[dealt][None]
    else:
        groups, most = _groups(reviews, options) if column else _texts(reviews)
        count = int(options.folds or min(DEFAULT_FOLDS, most))
        if count > most:
            raise PlauditError(f"These reviews allow at most {most} folds. Give --folds {most}.")
        dealt = deal(groups, reviews.positive, [1] * count, options.seed)
        is_tested = dealt == np.arange(count)[:, None]
        kind, parts = "groups" if column else "folds", np.where(is_tested, np.int8(TEST), TRAIN)

    split = Split(kind, column, parts, _withhold_copies(parts, reviews.text_ids))
    _check_parts(split, reviews.positive, for_training)
    return split


def deal(groups: Rows, positive: NDArray[np.bool_], shares: Sequence[int], seed: int) -> Rows:
    """Each row's pile, such that no group is divided and each pile has its share of each class.

    Groups are dealt largest first, each to the pile that most lacks what it holds.
    """
    sizes, positives = np.bincount(groups), np.bincount(groups, positive)
    counts = np.column_stack([sizes - positives, positives, sizes])
    # The last column only settles ties, in favour of the smaller pile.
    needs = counts / counts.sum(axis=0).clip(1) ** 2 * (1, 1, 1e-9)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-sizes[order], kind="stable")]
    loads, piles = np.zeros((len(shares), 3)), np.empty(len(sizes), np.int64)
    for group in order.tolist():
        piles[group] = pile = loads.dot(needs[group]).argmin()
        loads[pile] += counts[group] / shares[pile]
    return piles[groups]


def _texts(reviews: Labelled) -> tuple[Rows, int]:
    """The groups to deal, and the most folds that they can fill."""
    return reviews.text_ids, min(_distinct_by_class(reviews).values())


def _groups(reviews: Labelled, options: SplitOptions) -> tuple[Rows, int]:
    names = reviews.table["part" if options.split_column else "product"].fill_null("")
    if names.n_unique() < 2:
        raise PlauditError(
            f"Column {options.split_column!r} has only one value. Give --split-column another."
            if options.split_column
            else "Folds by product need two or more products. Name them with --product-column."
        )
    return names.rank("dense").to_numpy().astype(np.int64) - 1, names.n_unique()


def _named_parts(values: pl.Series, options: SplitOptions) -> NDArray[np.int8] | None:
    """None where the values name groups, and not parts such as `train` and `test`."""
    names = values.str.strip_chars().str.to_lowercase()
    parts = names.replace_strict(PART_NAMES, default=UNUSED, return_dtype=pl.Int8)
    if (parts == UNUSED).all():
        return None
    if options.folds:
        raise PlauditError(f"Column {options.split_column!r} gives one split. Leave out --folds.")
    return (parts if TEST in parts else parts.replace(DEV, TEST)).to_numpy(writable=True)


def _withhold_copies(parts: NDArray[np.int8], text_ids: Rows) -> int:
    """A given split, or one by product, may divide copies. Those on the training side go."""
    withheld = np.zeros(len(text_ids), np.bool_)
    for fold in parts:
        leaks = (fold == TRAIN) & np.isin(text_ids, text_ids[(fold == DEV) | (fold == TEST)])
        fold[leaks] = UNUSED
        withheld |= leaks
    return int(withheld.sum())


def _distinct_by_class(reviews: Labelled) -> dict[str, int]:
    classes = {"positive": reviews.positive, "negative": ~reviews.positive}
    return {name: len(np.unique(reviews.text_ids[rows])) for name, rows in classes.items()}


def _check_enough(reviews: Labelled, fewest: int) -> None:
    for name, count in _distinct_by_class(reviews).items():
        if count < fewest:
            raise PlauditError(
                f"Training and testing need at least {fewest} different reviews "
                f"of each class, but {count} of these are {name}. Add more {name} reviews."
            )


def _check_parts(split: Split, positive: NDArray[np.bool_], for_training: bool) -> None:
    cause = f"The split by {split.column!r}" if split.column else "The split"
    for train, _, test in map(split.fold, range(len(split))):
        if not len(test):
            remedy = "Mark some rows 'test'" if split.kind == "column" else "Add more reviews"
            raise PlauditError(f"{cause} leaves no labelled review to test on. {remedy}.")
        if for_training and not 0 < positive[train].sum() < len(train):
            lacking = "negative" if positive[train].any() else "positive"
            raise PlauditError(
                f"{cause} leaves no {lacking} review to train on, other than copies of those "
                "tested. Add more reviews, or split them another way."
            )
