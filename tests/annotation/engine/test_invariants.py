"""Exact overlap and no lost work: under random actions, and under real concurrency."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connections, transaction
from django.db.models import Count, Q
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.engine import handed, responding, status, steering
from annotation.models import Assignment, Item, Response, Slot, Task
from tests.fixtures.work import (
    check_tallies,
    give,
    labels,
    let_leases_expire,
    set_overlap,
    take,
    texts,
    work_through,
)

concurrent = [pytest.mark.concurrency, pytest.mark.django_db(transaction=True)]


def racing(test):
    for mark in concurrent:
        test = mark(test)
    return test


def together(actions):
    """Run each action in a thread and on a connection of its own, all from the same instant."""
    start = Barrier(len(actions))

    def run(action):
        try:
            start.wait()
            return action()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def counted_by_task():
    counted = Count("assignments", filter=Q(assignments__state="counted"))
    return list(
        Task.objects.exclude(state="retired").annotate(n=counted).values_list("n", flat=True)
    )


def check_invariants():
    filled = Slot.objects.filter(state=Slot.State.FILLED).values_list("task", "member")
    counted = Assignment.objects.filter(state="counted").values_list("task", "member")
    assert sorted(filled) == sorted(counted)
    assert max(counted_by_task()) <= 3
    leases = list(Slot.objects.filter(state=Slot.State.LEASED).values_list("member", "stage"))
    assert len(leases) == len(set(leases))
    for assignment in Assignment.objects.annotate(stored=Count("responses")):
        assert assignment.stored == assignment.revision
    check_tallies()


def answer_to(task, label="common"):
    return labels(task, label) if task.stage.key == "label" else texts(task, label)


def act(member, stage, action, pick):
    shown = list(handed.history(member, stage).order_by("pk"))
    task = shown[pick % len(shown)].task if shown else None
    if action == "expire":
        let_leases_expire()
    elif action == "claim" or task is None:
        take(member, stage)
    elif action == "skip":
        responding.skip(member, stage, task.pk)
    elif action == "draft":
        responding.save_draft(member, stage, task.pk, answer={"n": pick}, version=0)
    else:
        answer = answer_to(task, action)
        assert handed.latest_response(give(member, task, answer).assignment).data.items() >= (
            answer.items()
        )


ACTIONS = ["claim", "expire", "skip", "draft", "common", "contrastive"]


def finish_everything(project, people):
    for stage in project.stages.all():
        for task in stage.tasks.all():
            steering.offer_again(task)
            if task.is_stale:
                steering.keep_stale(task)
        for member in people:
            let_leases_expire()
            work_through(member, stage, answer_to)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from(ACTIONS), st.integers(-2, 2)),
        min_size=15,
        max_size=40,
    )
)
def test_any_sequence_of_actions_can_end_in_exact_overlap(
    project, labelling, team, new_pair, steps
):
    with transaction.atomic():
        new_pair()
        for who, action, pick in steps:
            act(team[who], labelling, action, pick)
        check_invariants()
        finish_everything(project, team)
        assert counted_by_task() == [3, 3, 3]
        transaction.set_rollback(True)


@racing
def test_a_crowd_gives_every_task_exactly_its_overlap(project, labelling, writing, join, new_pair):
    for _ in range(8):
        new_pair()
    crowd = [join(f"worker{number}") for number in range(12)]
    for stage in (labelling, writing):
        together([lambda m=member, s=stage: work_through(m, s, answer_to) for member in crowd])
    check_invariants()
    assert counted_by_task() == [3] * 24
    assert Response.objects.count() == 72
    assert set(project.items.values_list("state", flat=True)) == {Item.State.DONE}


@racing
def test_many_tabs_hold_one_task_and_store_one_response(labelling, annotator, new_pair):
    new_pair()
    (task,) = set(together([lambda: take(annotator, labelling)] * 8))
    receipts = together([lambda: give(annotator, task, labels(task))] * 8)
    assert len({receipt.following.task_id for receipt in receipts}) == 1
    assert Response.objects.count() == 1
    check_invariants()


@racing
def test_of_many_late_submits_one_takes_the_free_slot(labelling, join, new_pair):
    set_overlap(labelling, 1)
    new_pair()
    crowd = [join(f"worker{number}") for number in range(8)]
    for member in crowd:
        task = take(member, labelling)
        let_leases_expire()
    receipts = together([lambda m=member: give(m, task, labels(task)) for member in crowd])
    assert sorted(receipt.assignment.state for receipt in receipts) == ["counted"] + ["late"] * 7
    assert Response.objects.count() == 8


@racing
def test_revising_skipping_and_expiring_at_once_breaks_nothing(project, join, new_pair):
    for _ in range(3):
        new_pair()
    crowd = [join(f"worker{number}") for number in range(5)]
    stages = list(project.stages.all())

    def expire_one():
        slot = Slot.objects.filter(state=Slot.State.LEASED).first()
        Slot.objects.filter(pk=slot and slot.pk, state=Slot.State.LEASED).update(
            expires_at=project.created_at
        )

    def behave(member, seed):
        rng = random.Random(seed)
        for _ in range(40):
            action = rng.choices(ACTIONS, weights=[2, 1, 1, 1, 5, 3])[0]
            if action == "expire":
                expire_one()
            else:
                act(member, rng.choice(stages), action, rng.choice([-1, -1, -1, 0, 1]))

    together([lambda m=member, n=n: behave(m, n) for n, member in enumerate(crowd * 2)])
    check_invariants()
    finish_everything(project, crowd)
    assert counted_by_task() == [3] * 9
    assert status.unfinished(project) == {}
