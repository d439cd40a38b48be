import csv
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.agreement import fleiss_kappa, krippendorff_alpha, majority

votes = st.lists(st.sampled_from("xyz"), max_size=6).map(Counter)


@given(votes)
def test_a_majority_beats_every_other_label(cast):
    winner = majority(cast)
    beaten = [label for label in cast if all(cast[label] > cast[o] for o in cast if o != label)]
    assert beaten == ([winner] if winner else [])


@given(st.lists(votes, max_size=10))
def test_kappa_is_at_most_one_and_ignores_the_names_of_labels(subjects):
    kappa = fleiss_kappa(subjects)
    renamed = fleiss_kappa({label.upper(): n for label, n in cast.items()} for cast in subjects)
    assert kappa == renamed
    assert kappa is None or kappa <= 1 + 1e-9


def test_kappa_of_a_case_worked_by_hand():
    # Observed agreement is (1 + 1 + 1/3) / 3, and chance is (5/9)^2 + (4/9)^2.
    assert fleiss_kappa([{"x": 3}, {"y": 3}, {"x": 2, "y": 1}]) == pytest.approx(22 / 40)
    assert fleiss_kappa([{"x": 3}, {"x": 3}]) is None


def test_kappa_matches_a_published_figure(shared):
    with (shared / "judgments/pairwise_counts.csv").open() as file:
        rows = list(csv.DictReader(file))
    subjects = [{label: int(row[label]) for label in list(row)[1:]} for row in rows]
    assert fleiss_kappa(subjects) == pytest.approx(0.539, abs=0.0005)


def test_alpha_matches_a_published_figure(shared):
    with (shared / "judgments/pairwise_raters.csv").open() as file:
        _, *raters = csv.reader(file)
    subjects = [Counter(filter(None, item)) for item in zip(*raters, strict=True)]
    assert krippendorff_alpha(subjects) == pytest.approx(0.539, abs=0.0005)


def test_alpha_of_a_case_worked_by_hand():
    # Mid-ranks are 1.5, 3.5 and 5, so distances are 4, 2.25 and 12.25. A lone vote is left out.
    subjects = [{1: 2}, {1: 1, 2: 1}, {3: 2}, {2: 1}]
    assert krippendorff_alpha(subjects) == pytest.approx(1 - 1 / (11 / 5))
    expected = (3 * 4 + 2 * 2.25 + 6 * 12.25) / 5
    assert krippendorff_alpha(subjects, ordinal=True) == pytest.approx(1 - 4 / expected)
    assert krippendorff_alpha([{1: 3}, {2: 1}]) is None
