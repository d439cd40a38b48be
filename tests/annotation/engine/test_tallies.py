import pytest
from django.core.management import call_command

from annotation.engine import status, steering, tallies
from annotation.models import Response, Shift, Tally, Task
from jobs.queue import enqueue
from tests.annotation.engine.test_invariants import racing, together
from tests.fixtures.qa_work import good_rewrite
from tests.fixtures.work import check_tallies, labels, work_through


def vote(labelling, team):
    for member, label in zip(team, ("common", "common", "contrastive"), strict=False):
        work_through(member, labelling, lambda task, label=label: labels(task, label))


def to_release_and_back():
    call_command("migrate", "annotation", "0001", verbosity=0)
    call_command("migrate", verbosity=0)


def test_a_removed_item_leaves_the_counts_and_comes_back(labelling, team, new_pair):
    item, _ = new_pair(), new_pair()
    vote(labelling, team)
    before = status.stage_status(labelling)
    steering.remove(item)
    assert status.stage_status(labelling).responses == 6
    check_tallies()
    steering.restore(item)
    assert status.stage_status(labelling).responses == before.responses == 12
    check_tallies()


@racing
def test_folding_under_a_crowd_loses_nothing(labelling, join, new_pair, monkeypatch):
    monkeypatch.setattr(tallies, "FOLD_EVERY", 5)
    for _ in range(10):
        new_pair()
    crowd = [join(f"worker{number}") for number in range(8)]
    together([lambda m=member: work_through(m, labelling, labels) for member in crowd])
    assert status.stage_status(labelling).responses == 60
    assert Tally.objects.count() < 30
    check_tallies()


@pytest.mark.django_db(transaction=True)
def test_work_stored_by_the_release_is_counted(labelling, team, new_pair, lead, client_for):
    removed, _ = new_pair(), new_pair()
    vote(labelling, team)
    steering.remove(removed)
    new_pair()
    columns = Task.objects.order_by("pk").values_list("topic", "tallied")
    expected = list(columns)
    to_release_and_back()
    assert list(columns.all()) == expected
    assert sum(shift.done for shift in Shift.objects.all()) == 12
    assert team[0].desks.filter(untimed=4, last_at__isnull=False).exists()
    newest = Response.objects.filter(assignment__member=team[0]).latest("created_at")
    assert team[0].desks.get().last_at == newest.created_at
    assert labelling.versions.get(number=1).text == labelling.guidelines
    work_through(team[3], labelling, labels)
    check_tallies()
    assert client_for(lead).get(lead.project.get_absolute_url()).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_a_removal_that_the_release_queued_still_runs(qa, kettle, run_jobs):
    eve = qa.people[0]
    work_through(eve, qa.rewriting, good_rewrite)
    arguments = {"member_id": eve.pk}
    enqueue("annotation.reopen", title="Reopen", scope=qa.project.job_scope, arguments=arguments)
    to_release_and_back()
    run_jobs()
    assert list(eve.assignments.values_list("state", flat=True)) == ["removed"] * 2
    check_tallies()
