import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plaudit import PlauditError
from plaudit.evaluation.labelled import number_texts, read_labelled
from plaudit.evaluation.options import SplitOptions
from plaudit.evaluation.splits import deal, make_split
from plaudit.io.reading import open_reviews
from plaudit.models.corpus import Corpus


def folds_of(table, **options):
    options = SplitOptions(**options)
    labelled = read_labelled(open_reviews(table), options.split_column)
    split = make_split(labelled, options, for_training=True)
    return [split.fold(number) for number in range(len(split))]


def with_parts(reviews, *names):
    return reviews.with_columns(Split=pl.Series(np.resize(names, len(reviews))))


@pytest.mark.parametrize(
    ("first", "second", "are_copies"),
    [
        ("Works well", "  works   WELL ", True),
        ("ＯＫ！很好", "ok! 很好", True),
        ("Fish &amp; chips", "Fish & chips", True),
        ("Works well", "Well works", False),
        ("Lasted 2 days", "Lasted 20 days", False),
        ("👍", "👎", False),
    ],
)
def test_what_counts_as_a_copy(first, second, are_copies):
    ids = number_texts(Corpus([first, second]))
    assert (ids[0] == ids[1]) == are_copies


def test_a_text_under_another_title_is_a_copy():
    table = pl.DataFrame(
        {"title": ["A", "B", "C", "D"], "text": ["Fine", "Fine", None, None], "label": [1, 1, 0, 0]}
    )
    assert read_labelled(open_reviews(table)).copies == 1


@given(st.integers(2, 10), st.integers(0, 60), st.integers(0, 60), st.integers(0, 9))
def test_folds_are_as_even_as_they_can_be(folds, positives, negatives, seed):
    positive = np.repeat([True, False], [positives + 1, negatives + 1])
    piles = deal(np.arange(len(positive)), positive, [1] * folds, seed)
    for rows in (positive, ~positive, slice(None)):
        assert np.ptp(np.bincount(piles[rows], minlength=folds)) <= 1 + isinstance(rows, slice)


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=1), st.integers(2, 10))
def test_no_group_is_divided_and_no_fold_is_needlessly_empty(rows, folds):
    names, positive = map(np.array, zip(*rows, strict=True))
    groups = np.unique(names, return_inverse=True)[1]
    piles = deal(groups, positive, [1] * folds, 0)
    assert len(set(zip(groups, piles, strict=True))) == len(set(groups))
    assert len(set(piles)) == min(folds, len(set(groups)))


@pytest.mark.parametrize(
    "options", [{}, {"split": "80/10/10"}, {"split": "product"}, {"split_column": "split"}]
)
def test_no_text_is_on_both_sides_of_any_split(reviews, options):
    copies = reviews[::3].with_columns(pl.col("text").str.to_uppercase(), product=pl.lit("Other"))
    table = with_parts(
        pl.concat([reviews, copies]), "train", "train", "test", "train", "dev", "", ""
    )
    texts = table["text"].str.to_lowercase()
    for train, dev, test in folds_of(table, **options):
        assert len(train) > len(test) > 0
        assert not set(texts[train]) & {*texts[dev], *texts[test]}


def test_ten_stratified_folds_test_each_review_once(reviews):
    tests = [fold.test for fold in folds_of(reviews)]
    assert sorted(np.concatenate(tests)) == list(range(200))
    assert [(len(rows), reviews["label"][rows].sum()) for rows in tests] == [(20, 12)] * 10


def test_folds_follow_the_seed_and_not_the_order_of_rows(reviews):
    def first(table, **options):
        return set(table["text"][folds_of(table, **options)[0].test])

    assert first(reviews) == first(reviews.reverse()) != first(reviews, seed=1)


@pytest.mark.parametrize(("split", "sizes"), [("80/10/10", [160, 20, 20]), ("75/25", [150, 0, 50])])
def test_percentages(reviews, split, sizes):
    (fold,) = folds_of(reviews, split=split)
    assert [len(rows) for rows in fold] == sizes
    assert reviews["label"][fold.test].mean() == 0.6


@pytest.mark.parametrize("options", [{"split": "product"}, {"split_column": "Product"}])
def test_products_stay_whole(reviews, options):
    tested = [set(reviews["product"][fold.test]) for fold in folds_of(reviews, **options)]
    assert sorted(map(list, tested)) == [[f"Model {letter}"] for letter in "ABCD"]


def test_a_given_split_is_read_in_any_spelling(reviews):
    table = with_parts(reviews, "Train ", "TRAINING", "Validation", "test")
    (fold,) = folds_of(table, split_column="split")
    assert [rows[:2].tolist() for rows in fold] == [[0, 1], [2, 6], [3, 7]]


def test_dev_rows_are_tested_where_none_is_marked_test(reviews):
    (fold,) = folds_of(with_parts(reviews, "train", "dev"), split_column="Split")
    assert [len(rows) for rows in fold] == [100, 0, 100]


def test_a_small_file_gets_fewer_folds(reviews):
    assert len(folds_of(reviews[:15])) == 6
    assert len(folds_of(reviews[:5], folds=2)) == 2


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (15, {"folds": 10}, "at most 6 folds"),
        (8, {}, "at least 5 different reviews"),
        (200, {"folds": 1}, "Give 2 to 100"),
        (200, {"seed": -1}, "whole number"),
        (200, {"split": "80/10"}, "add up to 100"),
        (200, {"split": "80/20", "folds": 5}, "has no folds"),
        (50, {"split": "product"}, "two or more products"),
        (200, {"split": "product", "split_column": "Split"}, "not both"),
        (200, {"split_column": "part"}, "one of 'text', 'label', 'product', 'Split'"),
        (200, {"split_column": "Split"}, "no labelled review to test on"),
        (200, {"split_column": "Split", "folds": 3}, "gives one split"),
        (200, {"split_column": "label"}, "review to train on"),
    ],
)
def test_an_impossible_split_names_its_cause(reviews, rows, options, message):
    with pytest.raises(PlauditError, match=message):
        folds_of(with_parts(reviews[:rows], "train"), **options)
