import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from modeling.significance import corrected_tests, estimates, holm, paired_tests


@pytest.mark.parametrize("size", [18, 144])
def test_intervals_cover_the_truth_95_times_in_100(size):
    skewed = np.random.default_rng(1).beta(3, 9, (1500, size))
    covered = [low <= 0.25 <= high for _, (low, high) in estimates(skewed)]
    assert 0.93 < np.mean(covered) < 0.97


def equal_systems(random, systems, size):
    return random.normal(30, 10, size) + random.gamma(2, 3, (systems, size))


@pytest.mark.parametrize(("systems", "least"), [(2, 0.035), (8, 0.025)])
def test_equal_systems_are_called_different_5_times_in_100(systems, least):
    random = np.random.default_rng(2)
    tables = (equal_systems(random, systems, 18) for _ in range(1500))
    assert least < np.mean([np.min(corrected_tests(table)) < 0.05 for table in tables]) < 0.065


def test_paired_tests_match_scipy_where_both_have_values():
    table = equal_systems(np.random.default_rng(3), 3, 30)
    table[0, :4] = table[2, 10] = np.nan
    expected = stats.ttest_rel(table[0], table[2], nan_policy="omit").pvalue
    assert paired_tests(table)[2, 0] == pytest.approx(expected)


def test_no_spread_proves_nothing_by_itself():
    p_values = paired_tests([[1, 2, 3], [1, 2, 3], [2, 3, 4], [np.nan, np.nan, 9]])
    assert p_values[0].tolist() == [1, 1, 0.25, 1]


def test_an_interval_does_not_depend_on_other_systems():
    table = equal_systems(np.random.default_rng(4), 3, 20)
    table[1, 1:] = table[2] = np.nan
    whole, single, empty = estimates(table)
    assert whole.interval == pytest.approx(estimates(table[:1])[0].interval)
    assert (single, empty) == ((table[1, 0], None), None)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@given(st.lists(st.floats(0, 1)))
def test_holm_lies_between_no_correction_and_bonferroni(p_values):
    for raw, adjusted in zip(p_values, holm(p_values), strict=True):
        assert raw <= adjusted <= min(raw * len(p_values), 1)


def test_four_examples_give_a_mean_and_no_interval():
    assert estimates([[1, 2, 3, 6]]) == [(3, None)]
