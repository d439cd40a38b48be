import pytest
from django.urls import reverse

from annotation.engine import outlook, status
from annotation.models import Assignment, Response
from modeling.errors import InputError
from tests.fixtures.qa_work import KETTLE, add_product, good_rewrite, lazy_rewrite, start_products
from tests.fixtures.work import give, take, work_through


@pytest.fixture(autouse=True)
def products(qa):
    for number in range(8):
        add_product(qa.project, f"kettle{number}", KETTLE)
    start_products(qa.project)


def done_by(member):
    return member.assignments.filter(state="counted").count()


def steer(client, member, action):
    client.post(reverse("member_steer", args=["shop", member.pk]), {"action": action})
    member.refresh_from_db()


@pytest.mark.parametrize(("poor", "done"), [(16, 10), (5, 10), (4, 16), (0, 16)])
def test_half_of_at_least_ten_poor_rewrites_stops_a_person(qa, poor, done):
    answers = iter([lazy_rewrite] * poor + [good_rewrite] * 16)
    work_through(qa.people[0], qa.rewriting, lambda task: next(answers)(task))
    assert done_by(qa.people[0]) == done
    assert (outlook.why_idle(qa.people[0], qa.rewriting) == outlook.STOPPED) == (done < 16)


def test_stopping_can_be_turned_off(qa):
    qa.rewriting.stop_after = 0
    qa.rewriting.save()
    work_through(qa.people[0], qa.rewriting, lazy_rewrite)
    assert done_by(qa.people[0]) == 16


def test_a_stopped_person_cannot_change_results(qa):
    work_through(qa.people[0], qa.rewriting, lazy_rewrite)
    task = qa.people[0].assignments.first().task
    with pytest.raises(InputError, match="cannot revise"):
        give(qa.people[0], task, good_rewrite(task))


def test_the_lead_can_let_them_go_on_afresh(qa, client_for):
    eve, client = qa.people[0], client_for(qa.lead)
    work_through(eve, qa.rewriting, lazy_rewrite)
    assert "10 of their last 10" in client.get(reverse("people", args=["shop"])).text
    steer(client, eve, "resume")
    work_through(eve, qa.rewriting, lazy_rewrite)
    assert done_by(eve) == 16


def test_reopening_gives_exactly_their_slots_to_others(qa, client_for, run_jobs):
    eve, fay, gus, hal = qa.people
    work_through(eve, qa.rewriting, lazy_rewrite)
    for member in (fay, gus):
        work_through(member, qa.rewriting, good_rewrite)
    assert outlook.tasks_left(hal, qa.writing) == 5
    steer(client_for(qa.lead), eve, "reopen")
    run_jobs()
    assert take(hal, qa.writing) is None
    work_through(hal, qa.rewriting, good_rewrite)
    progress = status.stage_status(qa.rewriting)
    assert (progress.resolved, progress.responses, done_by(hal)) == (16, 48, 16)
    assert Response.objects.filter(assignment__state=Assignment.State.REMOVED).count() == 10
    authors = {r["author"] for task in qa.rewriting.tasks.all() for r in task.result["rewrites"]}
    assert eve.pseudonym not in authors

    steer(client_for(qa.lead), eve, "resume")
    task = eve.assignments.first().task
    assert give(eve, task, good_rewrite(task)).assignment.state == "removed"


def test_calling_everything_unusable_stops_a_person_once_outvoted(qa):
    for member in qa.people[1:3]:
        work_through(member, qa.rewriting, good_rewrite)
    work_through(qa.people[0], qa.rewriting, lambda task: {"unusable": True})
    assert 10 <= done_by(qa.people[0]) <= 11


def test_rewrites_in_another_script_stop_nobody(qa):
    work_through(qa.people[0], qa.rewriting, lambda task: {"text": "水壶的盖子是钢制的。"})
    assert done_by(qa.people[0]) == 16
