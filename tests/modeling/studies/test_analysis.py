from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from modeling.studies import correlation, reliability
from modeling.studies.analysis import compare, shares
from modeling.studies.judgments import Choice, Grade
from modeling.studies.marks import alpha, marks_of, tie
from modeling.studies.strengths import fit
from tests.modeling.studies import simulation

POINTS = (-100, 100)
seeds = st.integers(0, 10_000)


def study(seed, examples=12, judges=4):
    return simulation.best_worst(np.random.default_rng(seed), [1, 0, 0, -1], examples, judges, 0.2)


def unanimous(examples, judges="xyz"):
    shown = (("a",), ("b",))
    choices = [Choice(str(e), str(e), j, shown, 0, 1) for e in range(examples) for j in judges]
    return [mark for choice in choices for mark in marks_of("", choice)]


@given(seeds)
@settings(max_examples=10, deadline=None)
def test_a_twin_scores_the_same_and_changes_nothing(seed):
    marks = study(seed)
    twinned = [replace(m, systems=("0", "twin")) if m.systems == ("0",) else m for m in marks]
    before, after = (compare(m, POINTS, with_strengths=True) for m in (marks, twinned))
    standings = {standing.system: standing for standing in after.standings}
    assert replace(standings.pop("twin"), system="0") == standings["0"]
    assert list(standings.values()) == before.standings
    assert [p for p in after.pairs if "twin" not in (p.higher, p.lower)] == before.pairs
    assert [(p.higher, p.lower) for p in after.pairs if p.is_identical] == [("0", "twin")]
    assert alpha(twinned, ordinal=True) == alpha(marks, ordinal=True)


def test_ties_pull_scores_to_zero_and_are_no_agreement():
    ties = [m for e in range(6, 12) for m in marks_of("", tie(str(e), str(e), ("a", "b"))) * 3]
    first, second = compare(unanimous(6) + ties, POINTS).standings
    assert (first.score.value, second.score.value) == (50, -50)
    assert alpha(ties, ordinal=True) is None


def test_a_system_that_always_wins_has_a_finite_strength_and_some_doubt():
    winner, _ = compare(unanimous(10), POINTS, with_strengths=True).standings
    assert winner.score.low < winner.score.value == winner.score.high == 100
    assert 0 < winner.strength.low < winner.strength.value < winner.strength.high < 10


def test_strengths_are_log_odds():
    true = np.array([1.0, 0.25, -1.25])
    wins = 1e6 * (1 - np.eye(3)) / (1 + np.exp(true - true[:, None]))
    assert fit(wins[None])[0] == pytest.approx(true, abs=1e-4)


def test_a_few_examples_prove_nothing():
    (pair,) = compare(unanimous(4), POINTS).pairs
    assert (pair.gap.p, pair.gap.low, pair.is_significant) == (None, None, False)


def test_with_one_judge_the_interval_is_students():
    values = [1, 2, 5, 4, 4, 3, 5, 1]
    marks = [
        marks_of("", Grade(str(e), str(e), "x", ("a",), "", v))[0] for e, v in enumerate(values)
    ]
    score = compare(marks, (1, 5)).standings[0].score
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (score.low, score.high) == pytest.approx(tuple(expected))
    assert shares(marks, 5)["a"].value == 25


def test_more_examples_do_not_settle_what_judges_dispute():
    marks = unanimous(200, "xy") + [replace(m, value=-m.value) for m in unanimous(200, "z")]
    assert not compare(marks, POINTS).pairs[0].is_significant


def test_split_half_reliability_tells_agreement_from_noise():
    random = np.random.default_rng(0)
    marks = study(0, examples=100)
    noise = [replace(mark, value=random.normal()) for mark in marks]
    assert reliability.split_half(unanimous(5)) == pytest.approx(1)
    assert abs(reliability.split_half(noise)) < 0.1 < 0.5 < reliability.split_half(marks)
    assert reliability.split_half(unanimous(5, "x")) is None


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3, max_size=8))
def test_kendall_is_scipys(points):
    expected = stats.kendalltau(*zip(*points, strict=True)).statistic
    assert correlation.kendall(points) == (None if np.isnan(expected) else pytest.approx(expected))


def test_a_metric_of_the_examples_alone_agrees_overall_but_ranks_no_system():
    human = {(str(e), (s,)): 10 * e + i for e in range(5) for i, s in enumerate("abc")}
    backwards = {(s, str(e)): 10 * e - i for e in range(5) for i, s in enumerate("abc")}
    found = correlation.correlate(human, backwards)
    assert (found.within, found.systems) == pytest.approx((-1, -1))
    assert found.overall > 0.9
    assert correlation.correlate(human, {}) == correlation.Correlation(0, None, None, None)
