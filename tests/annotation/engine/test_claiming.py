from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts import members
from annotation.engine import outlook, responding, steering
from annotation.models import Desk
from tests.fixtures.work import give, labels, let_leases_expire, set_overlap, take, work_through


def test_claiming_again_returns_the_held_task(labelling, team, new_pair):
    new_pair()
    assert take(team[0], labelling) == take(team[0], labelling)
    assert labelling.slots.filter(member=team[0]).count() == 1


def test_a_task_goes_to_as_many_people_as_its_overlap(labelling, team, new_pair):
    new_pair()
    first, second, third, fourth = (take(member, labelling) for member in team)
    assert first == second == third != fourth


def test_an_expired_lease_goes_to_the_next_person(labelling, team, new_pair):
    set_overlap(labelling, 1)
    new_pair()
    task = take(team[0], labelling)
    let_leases_expire()
    assert take(team[1], labelling) == task
    assert take(team[0], labelling) != task


def test_an_expired_lease_that_nobody_took_is_renewed(labelling, team, new_pair):
    set_overlap(labelling, 1)
    new_pair()
    task = take(team[0], labelling)
    let_leases_expire()
    assert take(team[0], labelling) == task
    assert take(team[1], labelling) != task


def test_saving_a_draft_renews_the_lease(labelling, team, new_pair):
    set_overlap(labelling, 1)
    new_pair()
    task = take(team[0], labelling)
    let_leases_expire()
    assert responding.save_draft(team[0], labelling, task.pk, answer={}, version=0).will_count
    assert take(team[1], labelling) != task


def test_a_skipped_task_goes_to_others_until_the_lead_offers_it_again(labelling, team, new_pair):
    new_pair()
    task = take(team[0], labelling)
    responding.skip(team[0], labelling, task.pk)
    work_through(team[0], labelling, labels)
    assert outlook.why_idle(team[0], labelling) == outlook.SKIPPED
    assert take(team[1], labelling) == task
    steering.offer_again(task)
    assert take(team[0], labelling) == task


def test_a_removed_member_gives_their_task_back(labelling, team, new_pair):
    set_overlap(labelling, 1)
    new_pair()
    task = take(team[0], labelling)
    members.update(team[0], role="annotator", is_active=False)
    assert take(team[1], labelling) == task


def test_a_slot_behind_the_cursor_is_still_found(labelling, team, new_pair):
    new_pair()
    Desk.objects.create(member=team[0], stage=labelling, cursor=10**9)
    assert take(team[0], labelling)


def test_no_task_says_why(labelling, writing, team, new_pair):
    ann, bob, cat, _ = team
    assert outlook.why_idle(ann, labelling) == outlook.NOT_STARTED
    set_overlap(labelling, 1)
    new_pair()
    assert outlook.tasks_left(cat, labelling) == 2
    take(ann, labelling), take(bob, labelling)
    assert take(cat, labelling) is None
    assert (outlook.tasks_left(ann, labelling), outlook.tasks_left(cat, labelling)) == (1, 0)
    assert outlook.why_idle(cat, labelling) == outlook.HELD
    assert outlook.why_idle(cat, writing) == outlook.WAITING
    work_through(ann, labelling, labels), work_through(bob, labelling, labels)
    assert outlook.why_idle(cat, labelling) == outlook.DONE


def test_a_cycle_takes_a_fixed_number_of_queries(labelling, team, new_pair):
    def queries():
        task = take(team[0], labelling)
        answer, _ = labels(task), task.stage
        with CaptureQueriesContext(connection) as captured:
            give(team[0], task, answer)
        return len(captured)

    new_pair()
    few = queries()
    for _ in range(20):
        new_pair()
    assert queries() == few <= 18
