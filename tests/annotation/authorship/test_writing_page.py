"""The scan of a stage's writing, through the lead's page and the API."""

from datetime import timedelta

import pytest
from django.db.models import F

from annotation.authorship import scanning
from annotation.engine import editing, rejecting
from annotation.engine.effort import Effort
from annotation.models import Assignment, Project, WritingFinding, WritingScan
from jobs.models import Job
from tests.fixtures.work import give, labels, set_overlap, take, texts, work_through
from tests.modeling.authorship.test_findings import made_up

PAGE, API = "/projects/hotels/writing/", "/api/projects/hotels/writing/write/"


def write(member, stage, text, *, seconds=120, pasted=0):
    task = take(member, stage)
    task.assignments.update(handed_at=F("handed_at") - timedelta(hours=1))
    boxes = list(texts(task)["texts"])
    answer = {"texts": dict.fromkeys(boxes) | {boxes[0]: text}}
    return give(member, task, answer, reported=Effort(seconds, pasted)).assignment


def prose(seed):
    return " ".join(made_up(seed))


@pytest.fixture
def written(labelling, writing, team, new_pair):
    """Ann writes her own. Bob pastes, Cat copies Ann at a script's speed, and Dan repeats."""
    set_overlap(labelling, 1), set_overlap(writing, 4)
    new_pair(), new_pair()
    ann, bob, cat, dan = team
    work_through(ann, labelling, labels)
    return {
        "own": [write(ann, writing, prose(seed)) for seed in (1, 2)],
        "pasted": write(bob, writing, f"<b>{prose(3)}", seconds=3, pasted=0.9),
        "copy": write(cat, writing, prose(2), seconds=2),
        "repeat": [write(dan, writing, prose(4)) for _ in range(2)],
    }


def found():
    return list(WritingFinding.objects.order_by("pk").values_list("kind", "member__user__username"))


def test_opening_the_page_scans_new_writing_once(
    written, writing, team, lead, client_for, run_jobs
):
    client = client_for(lead)
    assert "Look through the responses" in client.get(PAGE).text
    client.get(PAGE)
    assert [job.state for job in run_jobs()] == ["succeeded"]
    assert found() == [("pasted", "bob"), ("fast", "cat"), ("shared", "cat"), ("reused", "dan")]
    page = client.get(PAGE).text
    assert "90% pasted" in page
    assert "&lt;b&gt;w" in page
    shared = client.get(PAGE, {"kind": "shared", "writer": team[2].pk}).text
    for assignment in (written["copy"], written["own"][1]):
        assert f"/review/{assignment.task_id}/" in shared

    rejecting.uncount(written["copy"])
    assert "Look again" in client.get(PAGE).text
    assert run_jobs() == []
    hour = timedelta(hours=1)
    Job.objects.update(started_at=F("started_at") - hour, finished_at=F("finished_at") - hour)
    client.get(PAGE)
    assert len(run_jobs()) == WritingScan.objects.count() == 1
    assert found() == [("pasted", "bob"), ("reused", "dan")]


def test_no_scan_starts_for_nothing_or_in_an_archive(writing, lead, client_for, request):
    assert "No writing to look at yet" in client_for(lead).get(PAGE).text
    request.getfixturevalue("written")
    Project.objects.update(state=Project.State.ARCHIVED)
    assert client_for(lead).get(PAGE).status_code == 200
    assert not Job.objects.exists()


def test_a_leads_edit_and_a_models_speed_are_not_held_against_anyone(written, writing, team, lead):
    edited = written["own"][0]
    box = next(iter(edited.responses.get().data["texts"]))
    editing.edit(edited, {box: prose(4)}, revision=1, by=lead)
    team[2].is_model = True
    team[2].save(update_fields=["is_model"])
    scanning.scan(writing)
    assert found() == [("pasted", "bob"), ("shared", "cat"), ("reused", "dan")]


def test_a_time_far_from_the_norm_is_found(labelling, writing, team, new_pair):
    set_overlap(labelling, 1), set_overlap(writing, 4)
    for _ in range(6):
        new_pair()
    work_through(team[0], labelling, labels)
    made = [write(team[n % 4], writing, prose(n), seconds=100 + n) for n in range(24)]
    Assignment.objects.filter(pk=made[1].pk).update(seconds=3000)
    scanning.scan(writing)
    assert found() == [("unusual", "bob")]


def test_the_page_has_a_fixed_number_of_queries(
    written, writing, lead, client_for, django_assert_max_num_queries
):
    scanning.scan(writing)
    client = client_for(lead)
    with django_assert_max_num_queries(13):
        assert client.get(PAGE, {"kind": "shared"}).status_code == 200


def test_the_api_scans_and_lists(written, team, lead, client_for, run_jobs):
    client = client_for(lead)
    assert client.get(API).json() == {"scan": None, "is_behind": True, "job": None}
    assert client.get(f"{API}findings/").json() == {"next": None, "results": []}
    assert client.get(f"{API}writers/").json() == {"next": None, "results": []}
    assert client.post(API).status_code == 202
    run_jobs()
    standing = client.get(API).json()
    assert (standing["is_behind"], standing["scan"]["summary"]["doubted"]) == (False, 3)
    writers = client.get(f"{API}writers/").json()["results"]
    assert [writer["username"] for writer in writers] == ["bob", "cat", "dan", "ann"]
    [copy] = client.get(f"{API}findings/", {"kind": "shared"}).json()["results"]
    assert (copy["written"]["username"], copy["earlier"]["username"]) == ("cat", "ann")
    assert (copy["measure"], copy["earlier"]["text"]) == ("100% alike", prose(2))
    assert len(client.get(f"{API}findings/", {"member": team[2].pk}).json()["results"]) == 2
    assert client.get(API.replace("write", "label")).status_code == 404


def test_only_a_lead_sees_it_or_marks_a_model(lead, annotator, researcher, outsider, client_for):
    switch = f"/api/projects/hotels/members/{annotator.pk}/model/"
    for who, status in [(annotator, 403), (researcher, 403), (outsider, 404), (lead, 200)]:
        client = client_for(who)
        replies = [client.get(url) for url in (PAGE, API, f"{API}findings/", f"{API}writers/")]
        replies.append(client.put(switch, {"is_model": True}, content_type="application/json"))
        annotator.refresh_from_db()
        assert ({r.status_code for r in replies}, annotator.is_model) == ({status}, who == lead)
    client.post(f"/projects/hotels/people/{annotator.pk}/model/", {"is_model": "0"})
    annotator.refresh_from_db()
    assert not annotator.is_model
