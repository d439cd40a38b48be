from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.dashboard import costs, rates
from annotation.dashboard.earnings import account_of, own_earnings
from annotation.engine import claiming, responding
from annotation.engine.effort import Effort
from annotation.models import Assignment, Task
from annotation.quality import checks
from annotation.review import people
from modeling.errors import InputError
from tests.fixtures.work import give, labels, take, work_through


def earned(member):
    return str(account_of(member).earned)


def test_a_sum_is_rounded_once(annotator, writing, book, price):
    for stage in annotator.project.stages.all():
        book(annotator, stage, done=1)
        price("0.0025", stage=stage)
    assert earned(annotator) == "0.01"


def test_work_keeps_its_rate_unless_the_lead_reprices_it(annotator, book, price):
    book(annotator, done=10)
    assert own_earnings(annotator) is None
    price("0.10")
    assert earned(annotator) == "1.00"
    price("0.50")
    book(annotator, done=2)
    assert earned(annotator) == "2.00"
    price("0.20", reprice=True)
    assert earned(annotator) == "2.40"


def test_an_own_rate_outlasts_changes_to_the_stages(team, lead, labelling, book, price):
    ann, bob, *_ = team
    price("1")
    book(ann, done=1)
    price("30", "hour", ann)
    for member in (ann, bob):
        book(member, done=1, seconds=1200)
    price("2", reprice=True)
    assert (earned(ann), earned(bob)) == ("11.00", "2.00")
    rates.end_own_rate(lead, labelling, ann)
    book(ann, done=1, seconds=1200)
    assert earned(ann) == "13.00"


steps = st.tuples(
    st.sampled_from(["stage", "own"]),
    st.sampled_from(["task", "hour"]),
    st.decimals(0, 50, places=4),
    st.integers(0, 40),
    st.integers(0, 9000),
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(history=st.lists(steps, min_size=1, max_size=4))
def test_any_history_of_rates_pays_each_task_at_the_rate_of_its_day(
    annotator, book, price, history
):
    with transaction.atomic():
        current, due = {}, Fraction(0)
        for whose, basis, amount, tasks, seconds in history:
            price(amount, basis, annotator if whose == "own" else None)
            current[whose] = (basis, Fraction(amount))
            book(annotator, done=tasks + 1, seconds=seconds)
            basis, rate = current.get("own") or current["stage"]
            due += rate * (tasks + 1 if basis == "task" else Fraction(seconds, 3600))
        assert 100 * account_of(annotator).earned == int(100 * due + Fraction(1, 2))
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("basis", "pays_practice", "total"),
    [
        ("task", True, "54.00"),
        ("task", False, "36.00"),
        ("hour", True, "0.90"),
        ("hour", False, "0.60"),
    ],
)
def test_practice_is_paid_or_not(
    labelling, lead, annotator, new_pair, price, basis, pays_practice, total
):
    task = new_pair().tasks.first()
    key = labels(task)
    checks.add(labelling, Task.State.PRACTICE, title="Try", payload=task.payload, key=key)
    labelling.refresh_from_db()
    while assignment := claiming.claim(annotator, labelling)[1]:
        Assignment.objects.update(handed_at=timezone.now() - timedelta(minutes=5))
        give(annotator, assignment.task, labels(assignment.task), reported=Effort(seconds=60))
    price("18", basis, pays_practice=pays_practice)
    assert earned(annotator) == total


def test_untimed_work_is_neither_free_nor_part_of_a_wage(annotator, book, price):
    book(annotator, done=110, untimed=100, seconds=600)
    with pytest.raises(InputError, match=r"no recorded time \(100 of"):
        price("12", "hour")
    price("12", "hour", assumed_seconds=30)
    assert (earned(annotator), account_of(annotator).wage) == ("12.00", 12)
    price("0.25", reprice=True)
    assert (earned(annotator), account_of(annotator).wage) == ("27.50", 15)


def test_removed_work_is_paid_unless_the_terms_say_not(
    labelling, lead, annotator, new_pair, price, terms, run_jobs
):
    price("0.10")
    new_pair()
    work_through(annotator, labelling, labels)
    price("5")
    people.remove_work(annotator, lead)
    run_jobs()
    assert earned(annotator) == "0.20"
    terms(pays_removed=False)
    assert earned(annotator) == "0.00"
    people.stop(annotator, lead)
    people.resume(annotator, lead)
    assert earned(annotator) == "0.00"
    responding.skip(annotator, labelling, take(annotator, labelling).pk)
    work_through(annotator, labelling, labels)
    assert earned(annotator) == "0.10"


def test_a_low_wage_comes_with_the_rate_that_mends_it(project, team, book, price, terms):
    for member, seconds in zip(team, (7000, 8000, 10), strict=False):
        book(member, done=100, seconds=seconds)
    terms(floor="12")
    price("0.10")
    low = costs.of(project)[1].stages[0]
    assert (low.wage, low.fair_amount) == (Decimal("5.14"), Decimal("0.24"))
    price("0.23")
    assert costs.of(project)[1].stages[0].fair_amount == low.fair_amount
    price(low.fair_amount)
    assert costs.of(project)[1].stages[0].fair_amount is None


def test_the_cost_to_finish_says_what_it_cannot_know(
    project, labelling, writing, team, new_pair, price, terms, book
):
    new_pair(), new_pair()
    price("0.10"), price("20", "hour", stage=writing), terms(fee="50")
    cost = costs.of(project)[1]
    assert (cost.to_finish, cost.is_lower_bound) == (Decimal("1.80"), True)
    for member in team[:3]:
        work_through(member, labelling, labels)
    book(team[0], writing, done=1, seconds=900)
    cost = costs.of(project)[1]
    assert (cost.to_finish, cost.is_lower_bound) == (6 * 5 * Decimal("1.5"), False)
    assert cost.so_far == Decimal("6.20") * Decimal("1.5")
