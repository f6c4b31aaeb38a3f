import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from plaudit.evaluation.metrics import quality


def measured(labels, chances, times=1):
    columns = np.array(labels, bool), np.array(chances, float), np.arange(len(labels))
    return quality(*(np.tile(column, times) for column in columns))


def test_a_worked_example_with_a_tie_and_no_answer():
    found = measured([1, 1, 1, 1, 0, 0], [0.9, 0.6, 0.5, np.nan, 0.1, 0.7])
    assert found.confusion == {
        "negative": {"negative": 1, "positive": 1, "unanswered": 0},
        "positive": {"negative": 1, "positive": 2, "unanswered": 1},
    }
    positive = found.classes["positive"]
    assert (positive.precision, positive.recall) == pytest.approx((2 / 3, 2 / 4))
    assert (found.accuracy, found.macro_f1) == pytest.approx((3 / 6, (4 / 7 + 1 / 2) / 2))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=40))
def test_figures_agree_with_scikit_learn_and_lie_in_their_intervals(pairs):
    labels, answers = zip(*pairs, strict=True)
    found = measured(labels, answers)
    assert found.accuracy == pytest.approx(metrics.accuracy_score(labels, answers))
    expected = metrics.precision_recall_fscore_support(labels, answers, average="macro")[:3]
    assert (found.macro_precision, found.macro_recall, found.macro_f1) == pytest.approx(expected)
    for part in (found, *found.classes.values()):
        for name, (low, high) in part.intervals.items():
            assert 0 <= low <= getattr(part, name) <= high <= 1


def test_a_proportion_gets_jeffreys_interval():
    found = measured([1] * 100 + [0] * 50, [1] * 80 + [0] * 70)
    expected = stats.beta.interval(0.95, 80.5, 20.5)
    assert found.classes["positive"].intervals["recall"] == pytest.approx(expected, abs=0.005)
    wilson = stats.binomtest(130, 150).proportion_ci(method="wilson")
    assert found.intervals["accuracy"] == pytest.approx(wilson, abs=0.005)


def test_a_perfect_score_on_a_few_reviews_is_not_certain():
    low, high = measured([1, 0] * 5, [1, 0] * 5).intervals["accuracy"]
    assert (low, high) == pytest.approx((0.72, 1), abs=0.03)


def test_copies_do_not_narrow_an_interval():
    labels, answers = [1, 0] * 100, [1, 0] * 80 + [0, 1] * 20
    once, often = measured(labels, answers), measured(labels, answers, times=30)
    assert often.intervals["accuracy"] == pytest.approx(once.intervals["accuracy"], abs=0.01)
