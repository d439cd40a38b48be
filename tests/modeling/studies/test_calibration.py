from math import inf

import pytest

from modeling.studies import power
from tests.modeling.studies.simulation import best_worst, power_at_forecast, rates, ratings


@pytest.mark.parametrize(
    ("method", "examples", "judges", "taste"),
    [(best_worst, 18, 3, 0.4), (best_worst, 40, 6, 0.15), (ratings, 28, 4, 0.15)],
)
def test_intervals_cover_the_truth(method, examples, judges, taste):
    assert 0.92 < rates(method, [0.5, 0, 0, -0.5], examples, judges, taste, 200).covered < 0.98


@pytest.mark.parametrize(("method", "judges"), [(best_worst, 3), (ratings, 5)])
def test_equal_systems_are_seldom_called_different(method, judges):
    assert 0.02 < rates(method, [0, 0], 28, judges, 0.3, 500).any_differ < 0.085


def test_the_correction_holds_when_three_judges_differ_strongly():
    assert rates(best_worst, [0] * 5, 60, 3, 0.5, 200).any_differ < 0.085


@pytest.mark.parametrize(("method", "systems"), [(best_worst, 4), (ratings, 2)])
def test_the_forecast_gap_is_found_about_four_times_in_five(method, systems):
    assert 0.68 < power_at_forecast(method, systems, 30, 3, 150) < 0.92


def test_more_judgments_detect_less_and_too_few_nothing():
    def gap(examples, judges):
        plan = {"screens_per_example": 1, "systems": 3, "per_screen": 4}
        return power.detectable_best_worst(examples=examples, judges=judges, **plan)

    assert gap(60, 6) < gap(60, 3) < gap(30, 3) < gap(30, 2) < gap(4, 3) == inf
