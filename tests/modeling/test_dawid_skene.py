import csv
import random
import subprocess
import sys
from collections import Counter

import pytest

from modeling.agreement import majority
from modeling.dawid_skene import fit
from modeling.errors import InputError

# Table 1 of Dawid and Skene (1979): five anaesthetists grade 45 patients, the first three times.
GRADES = """
1111111 3334334 1122122 2223121 2223222 2223322 1222111 3333433 2222223 2322223 4444444 2223343
1111111 2223212 1211111 1112111 1111111 1111111 2222221 2221322 2222222 2222221 2223222 2212222
1111111 1111111 2322222 1111111 1111111 1121121 1111111 3333233 1111111 2222222 2223232 4334343
2212232 2323233 3333432 1111111 1111111 1212111 2322222 1211111 2222222
"""


def test_the_anaesthetists_come_out_as_published():
    patients = [list(zip("1112345", grades, strict=True)) for grades in GRADES.split()]
    estimate = fit(patients, "1234", smoothing=1e-9)
    assert estimate.priors == pytest.approx([0.40, 0.42, 0.11, 0.07], abs=0.005)
    first = [[0.89, 0.11, 0, 0], [0.07, 0.88, 0.05, 0], [0, 0.34, 0.66, 0], [0, 0, 0.56, 0.44]]
    for row, published in zip(estimate.confusion["1"], first, strict=True):
        assert row == pytest.approx(published, abs=0.025)
    # Five of the second patient's seven grades are 3, yet the paper finds a 4.
    assert estimate.label(patients[1]) == "4"


def test_it_beats_the_majority_where_some_voters_guess():
    dice, skills = random.Random(1), {f"v{n}": 0.95 if n < 4 else 0.5 for n in range(8)}
    truths = [dice.choice("ab") for _ in range(1500)]
    subjects = [
        [
            (voter, truth if dice.random() < skills[voter] else "ab"[truth == "a"])
            for voter in dice.sample(list(skills), 3)
        ]
        for truth in truths
    ]
    estimate = fit(subjects, "ab")
    assert {v: estimate.accuracy(v) for v in skills} == pytest.approx(skills, abs=0.06)
    weighed = sum(estimate.label(s) == t for s, t in zip(subjects, truths, strict=True))
    voted = (majority(Counter(label for _, label in subject)) for subject in subjects)
    assert weighed > sum(map(str.__eq__, voted, truths)) + 60
    # A stranger is trusted less than a careful voter, and more than one who guesses.
    assert estimate.label([("new", "a"), ("v0", "b")]) == "b"
    assert estimate.label([("new", "a"), ("v7", "b")]) == "a"


def test_few_votes_prove_little():
    estimate = fit([[("ann", "a"), ("bob", "b")], [], [("ann", "b"), ("bob", "a")]], "ab")
    assert estimate.votes == {"ann": 2, "bob": 2}
    assert 0.5 < estimate.accuracy("ann") < 0.75
    assert estimate.label([("ann", "a"), ("bob", "b")]) is None
    assert estimate.label([]) is None
    with pytest.raises(InputError, match="no votes"):
        fit([[]], "ab")


def test_real_pairwise_judgments_mostly_keep_their_majority(shared):
    with (shared / "judgments/pairwise_raters.csv").open() as file:
        _, *raters = csv.reader(file)
    subjects = [
        [(str(rater), vote[0]) for rater, vote in enumerate(column) if vote]
        for column in zip(*raters, strict=True)
    ]
    estimate = fit(subjects, "01")
    kept = [estimate.label(s) == majority(Counter(vote for _, vote in s)) for s in subjects]
    assert 0.85 < sum(kept) / len(kept) < 1


def test_applying_an_estimate_needs_no_numpy():
    code = """
import sys
from modeling.dawid_skene import Estimate
estimate = Estimate(["a", "b"], [0.5, 0.5], {}, {}, [[0.9, 0.1], [0.1, 0.9]])
sys.exit(estimate.label([("ann", "b")]) != "b" or "numpy" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
