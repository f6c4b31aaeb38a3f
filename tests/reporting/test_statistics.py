from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from sklearn.linear_model import Ridge

from plaudit.reporting.impact import RIDGE, cross_products, estimate_impacts
from plaudit.reporting.periods import Periods
from plaudit.reporting.significance import Share, chance_of_excess, direction, find_shift
from plaudit.reporting.views.words import percent

counts = st.integers(0, 3000)


@given(counts, counts, counts, counts)
def test_fishers_test_agrees_with_scipy(a, b, c, d):
    higher, lower = Share(a, a + b), Share(c, c + d)
    expected = fisher_exact([[a, b], [c, d]], "greater").pvalue if higher.rate > lower.rate else 1
    assert chance_of_excess(higher, lower) == pytest.approx(expected, rel=1e-6, abs=1e-200)


def test_a_change_must_survive_the_number_of_comparisons():
    before, after = Share(5, 100), Share(17, 100)
    assert direction(before, after, comparisons=1) == 1
    assert direction(after, before, comparisons=1) == -1
    assert direction(before, after, comparisons=40) == 0


def test_a_slight_change_is_ignored_however_significant():
    assert direction(Share(100_000, 10**6), Share(110_000, 10**6), comparisons=1) == 0


@pytest.mark.parametrize(
    ("hits", "expected"),
    [
        ([5, 4, 6, 5, 20, 22], ("rising", 4)),
        ([0, 0, 0, 0, 0, 15], ("new", 5)),
        ([20, 22, 19, 4, 5, 3], ("falling", 3)),
        ([5, 4, 6, 5, 8, 9], None),
        ([2, 3, 2, 2, 60, 2, 3, 2], None),  # A spike that has passed.
        ([0, 0, 0], None),
    ],
)
def test_shifts(hits, expected):
    shift = find_shift(hits, [100] * len(hits), series=20)
    assert (shift and shift[:2]) == expected


def test_more_reviews_are_not_more_complaints():
    assert find_shift([5, 10, 50, 0, 200], [50, 100, 500, 0, 2000], series=1) is None


def test_under_one_steady_file_in_twenty_has_a_false_trend():
    random, totals = np.random.default_rng(0), [80] * 12
    alarms = [
        any(find_shift(random.binomial(totals, 0.08).tolist(), totals, 20) for _ in range(20))
        for _ in range(200)
    ]
    assert np.mean(alarms) <= 0.05


def simulate(random, size):
    """The first complaint costs 1.5 stars, and makes them vary far more. The second costs none."""
    verdicts = random.choice([-1, 0, 1], (size, 3), p=[0.1, 0.7, 0.2]).astype(np.int8)
    complains = verdicts[:, 0] < 0
    stars = 4.5 - 1.5 * complains + random.normal(0, np.where(complains, 1.3, 0.3))
    hundredths = np.round(stars * 100).astype(np.int64)
    keys = random.integers(0, 2**63, size).astype(np.uint64)
    return verdicts, hundredths, estimate_impacts(cross_products(verdicts, hundredths, keys))


def test_impacts_agree_with_scikit_learn():
    verdicts, hundredths, impacts = simulate(np.random.default_rng(0), 500)
    fit = Ridge(RIDGE).fit(np.hstack([verdicts < 0, verdicts > 0]), hundredths / 100)
    assert impacts.estimate == pytest.approx(-fit.coef_[:3] * (verdicts < 0).mean(axis=0))


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    random = np.random.default_rng(0)
    runs = [simulate(random, 600)[2] for _ in range(300)]
    covered = np.mean([abs(run.estimate - [0.15, 0, 0]) <= run.margin for run in runs], axis=0)
    assert covered == pytest.approx(0.95, abs=0.035)


@pytest.mark.parametrize(
    ("days", "per_day", "unit", "count"),
    [(10, 50, "day", 10), (90, 9, "week", 14), (365, 1, "month", 12), (3000, 1, "quarter", 33)],
)
def test_periods_fit_the_span_and_ignore_stray_dates(days, per_day, unit, count):
    dates = [date(2025, 1, 1) + timedelta(day) for day in range(days)]
    strays = [date(1970, 1, 1), date(9999, 12, 31), None]
    periods = Periods.covering(
        pl.DataFrame({"date": dates + strays, "n": [per_day] * days + [1] * 3})
    )
    assert (periods.unit, len(periods.starts)) == (unit, count)


def test_percentages_never_round_to_none_or_all():
    shares = [0, 0.0001, 0.042, 0.0999, 0.5, 0.9999, 1]
    assert list(map(percent, shares)) == ["0%", "<0.1%", "4.2%", "10%", "50%", "99.9%", "100%"]
