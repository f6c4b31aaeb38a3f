import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from plaudit.evaluation.significance import holm, mcnemar_test, paired_t_test


def answers(only_first, only_second, both=7):
    first = np.repeat([True, False, True], [only_first, only_second, both])
    second = np.repeat([False, True, True], [only_first, only_second, both])
    return first, second, np.arange(len(first))


@given(st.integers(2, 30), st.integers(0, 1000))
def test_the_plain_t_test_agrees_with_scipy(folds, seed):
    first, second = np.random.default_rng(seed).normal(0.8, 0.02, (2, folds))
    assert paired_t_test(first - second) == pytest.approx(stats.ttest_rel(first, second).pvalue)


def test_the_correction_worked_by_hand():
    # The mean is 0.02 and the variance 0.00025. Each of five folds tests 1 row for 4 trained on.
    leads = [0.0, 0.01, 0.02, 0.03, 0.04]
    t = 0.02 / (0.00025 * (1 / 5 + 1 / 4)) ** 0.5
    assert paired_t_test(leads, 1 / 4) == pytest.approx(2 * stats.t.sf(t, 4))
    assert paired_t_test(leads) < 0.05 < paired_t_test(leads, 1 / 4)


@pytest.mark.parametrize(("leads", "p"), [([0] * 10, 1), ([0.1] * 2, 0.5), ([-0.1] * 10, 2 / 1024)])
def test_identical_leads_fall_back_on_the_sign_test(leads, p):
    assert paired_t_test(leads, 1 / 9) == pytest.approx(p)


def test_mcnemar_worked_by_hand():
    # Of the 2^10 ways in which ten disagreements can fall, 1 + 10 are as lopsided each way.
    assert mcnemar_test(*answers(9, 1)) == pytest.approx(22 / 1024)
    assert mcnemar_test(*answers(0, 0)) == 1


@given(st.integers(1, 500), st.integers(0, 500))
def test_mcnemar_agrees_with_scipy(wins, losses):
    expected = stats.binomtest(wins, wins + losses).pvalue
    assert mcnemar_test(*answers(wins, losses)) == pytest.approx(expected)


def test_copies_are_no_new_evidence():
    once = answers(6, 2)
    assert mcnemar_test(*(np.tile(part, 20) for part in once)) == pytest.approx(mcnemar_test(*once))


def test_holm_worked_by_hand():
    # In order: 4 x 0.005, 3 x 0.01, 2 x 0.03, and 0.04 raised to the one before it.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.9]) == [1, 1]
    assert holm([]) == []
