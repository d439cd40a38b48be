from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from annotation.review import actions, log, people
from modeling.errors import InputError
from tests.annotation.review.conftest import (
    answer_next,
    check_counting,
    contrastive,
    fresh,
    picture,
    states,
)
from tests.fixtures.qa_work import (
    KETTLE,
    SPARE,
    add_product,
    good_rewrite,
    lazy_rewrite,
    start_products,
)
from tests.fixtures.work import give, labels, let_leases_expire, set_overlap, take, work_through


def unusable(task):
    return {"unusable": True}


def test_removal_reopens_exactly_their_slots(written, labelling, writing, lead, team, run_jobs):
    assert people.reach(team[0]) == [people.Reach(labelling, 2, 0, items=1, later=1)]
    with pytest.raises(InputError, match="no responses"):
        people.remove_work(team[0], lead, writing)
    people.remove_work(team[0], lead, labelling)
    assert run_jobs()[0].result == {"removed": 2}
    assert (fresh(written).state, writing.tasks.get().is_awaiting) == ("active", True)
    assert take(team[0], labelling) is None
    work_through(team[3], labelling, labels)
    assert (fresh(written).state, writing.tasks.get().is_stale) == ("done", False)
    assert labelling.slots.count() == 6
    check_counting()


def test_late_work_takes_a_freed_slot_unless_it_is_removed_too(
    labelling, lead, team, new_pair, run_jobs
):
    set_overlap(labelling, 1)
    new_pair()
    for member in team[:3]:
        let_leases_expire()
        task = take(member, labelling)
    for member in team[2::-1]:
        give(member, task, labels(task))
    for member in (team[0], team[2]):
        people.remove_work(member, lead)
    run_jobs()
    assert states(task) == {"ann": "removed", "bob": "counted", "cat": "removed"}
    check_counting()


def test_a_removal_that_broke_off_can_be_retried(written, labelling, lead, team, new_pair):
    def break_off(done, total, note):
        if done:
            raise TimeoutError

    people.remove_work(team[0], lead)
    entry = lead.project.log.get()
    with pytest.raises(TimeoutError):
        people.carry_out_removal(entry, break_off)
    actions.count_again(team[0].assignments.get(state="removed"), lead)
    new_pair()
    answer_next(team[0], labelling)
    assert [people.carry_out_removal(entry) for _ in range(2)] == [1, 0]
    assert team[0].assignments.filter(state="counted").count() == 2


def test_a_removal_undone_before_it_ran_does_nothing(written, lead, team, run_jobs):
    before = picture()
    people.remove_work(team[0], lead)
    log.undo(entry := lead.project.log.get(), lead)
    run_jobs()
    assert (people.carry_out_removal(entry), picture()) == (0, before)


def test_undoing_a_removal_fills_only_free_slots(written, labelling, lead, team, run_jobs):
    people.stop(team[0], lead)
    people.remove_work(team[0], lead)
    run_jobs()
    answer_next(team[3], labelling)
    people.resume(team[0], lead)
    log.undo(lead.project.log.get(undo__kind="remove_work"), lead)
    assert run_jobs()[0].result == {"tasks": 2, "crowded_out": 1, "refused": 0}
    assert sorted(team[0].assignments.values_list("state", flat=True)) == ["counted", "late"]
    assert (fresh(written).state, labelling.slots.count()) == ("done", 6)
    check_counting()


def test_seeds_that_they_threw_out_come_back(qa, run_jobs):
    set_overlap(qa.rewriting, 1)
    add_product(qa.project, "kettle", KETTLE | SPARE)
    start_products(qa.project)
    drawn = list(qa.project.items.get().seeds.values())
    work_through(qa.people[0], qa.rewriting, unusable)
    burnt = picture()
    assert len(burnt["seeds"]) > 2
    people.remove_work(qa.people[0], qa.lead)
    run_jobs()
    assert (picture()["seeds"], qa.project.items.get().state) == (drawn, "active")
    check_counting()
    log.undo(qa.project.log.get(), qa.lead)
    run_jobs()
    assert picture() == burnt
    check_counting()


def test_a_replacement_that_others_have_rewritten_stays(qa, run_jobs):
    set_overlap(qa.rewriting, 1)
    add_product(qa.project, "kettle", KETTLE | SPARE)
    start_products(qa.project)
    task = take(qa.people[0], qa.rewriting)
    give(qa.people[0], task, unusable(task))
    let_leases_expire()
    work_through(qa.people[1], qa.rewriting, good_rewrite)
    people.remove_work(qa.people[0], qa.lead)
    run_jobs()
    assert (fresh(task).state, states(task)) == ("retired", {"eve": "removed"})
    assert take(qa.writer, qa.writing)
    check_counting()


def test_those_whom_they_outvoted_are_no_longer_marked_poor(qa, kettle, run_jobs):
    for member, answer in zip(qa.people, (lazy_rewrite, good_rewrite, unusable), strict=False):
        answer_next(member, qa.rewriting, answer)
    assert qa.people[2].assignments.filter(is_poor=True).exists()
    people.remove_work(qa.people[0], qa.lead)
    run_jobs()
    assert not qa.people[2].assignments.filter(is_poor=True).exists()


def test_a_rule_stops_and_removes_and_both_can_be_undone(qa, kettle, run_jobs):
    qa.project.stages.update(stop_after=2, redoes_stopped=True)
    work_through(eve := qa.people[0], fresh(qa.rewriting), lazy_rewrite)
    assert run_jobs()[0].result == {"removed": 2}
    stop, removal = qa.project.log.filter(actor=None, member=eve).order_by("pk")
    assert "2 of their last 2" in stop.summary
    assert "stays removed" in log.undo(stop, qa.lead).summary
    log.undo(removal, qa.lead)
    run_jobs()
    assert (fresh(eve).stop_reason, eve.assignments.filter(state="counted").count()) == ("", 2)


def test_undoing_a_resume_stops_them_as_they_were(written, lead, team, run_jobs):
    people.stop(ann := team[0], lead)
    people.remove_work(ann, lead)
    run_jobs()
    before = picture()
    people.resume(ann, lead)
    stop, _, resume = lead.project.log.order_by("pk")
    with pytest.raises(InputError, match="later action"):
        log.undo(stop, lead)
    log.undo(resume, lead)
    assert (picture(), fresh(ann).stop_reason) == (before, "Stopped by a lead.")
    assert ann.desks.get().excused_until == 0


@pytest.mark.concurrency
@pytest.mark.django_db(transaction=True)
def test_a_lead_and_the_authors_can_work_at_once(written, labelling, lead, team):
    task_id = labelling.tasks.earliest("pk").pk

    def revise(member, task):
        give(
            member,
            task,
            (labels if member.assignments.get(task=task).revision % 2 else contrastive)(task),
        )
        take(member, labelling)

    def reject(member, task):
        log.undo(actions.reject(task.assignments.get(member=member), lead), lead)

    def send_back(member, task):
        log.undo(actions.send_back(task.assignments.get(member=member), "No.", lead), lead)

    def repeat(act, member):
        try:
            for _ in range(4):
                with suppress(InputError):
                    act(member, labelling.tasks.get(pk=task_id))
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(repeat, [revise] * 3 + [reject, send_back], team[:3] + team[:2]))
    check_counting()
