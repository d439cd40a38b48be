"""What the work endpoints and pages tell an annotator of practice, checks and comments."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.api import screens
from annotation.api import work_shapes as shapes
from annotation.engine import claiming, rejecting
from annotation.models import Desk, Project, Response, Task
from annotation.quality import checks, guidelines, practice
from tests.annotation.api.test_work import API, send
from tests.fixtures.work import labels, take

PAGES = "/projects/hotels/work"


def copy(task, kind, **options):
    key = labels(task)
    return checks.add(
        task.stage, kind, title=task.title, payload=task.payload, key=key, origin=task, **options
    )


def answer_to(task, label="common"):
    return {"answer": {"labels": {row["id"]: label for row in task["payload"]["sentences"]}}}


def submit(client, task, label="common", **more):
    return send(client, f"tasks/{task['id']}/submit", answer_to(task, label) | more).json()


def assert_shape(reply, shape):
    parsed = shape(data=reply)
    assert parsed.is_valid(), parsed.errors
    assert json.loads(json.dumps(parsed.validated_data)).keys() == reply.keys()
    if reply.get("task"):
        assert parsed.validated_data["task"].keys() == reply["task"].keys()


@pytest.fixture
def tasks(labelling, new_pair):
    for _ in range(3):
        new_pair()
    return list(labelling.tasks.order_by("pk"))


@pytest.fixture
def client(annotator, client_for):
    return client_for(annotator)


@pytest.mark.parametrize(("label", "outcome"), [("common", "passed"), ("contrastive", "failed")])
def test_a_practice_round_gives_marks_then_its_outcome(tasks, client, label, outcome):
    for task in tasks[:2]:
        copy(task, Task.State.PRACTICE, explanation="Both praise the staff.")
    claimed = send(client, "claim").json()
    first = claimed["task"]
    assert (first["practice"], first["marks"], first["explanation"]) == (
        {"number": 1, "of": 2},
        None,
        None,
    )
    reply = submit(client, first, label)
    assert [mark["is_right"] for mark in reply["marks"]] == [label == "common"] * 2
    assert (reply["explanation"], reply["round"]) == ("Both praise the staff.", None)
    assert reply["task"]["practice"] == {"number": 2, "of": 2}

    last = submit(client, reply["task"], label)
    right = 3 * (label == "common")
    score = {"right": right, "asked": 3, "percent": 100 * right // 3, "pass_percent": 60}
    assert last["round"] == score | {"outcome": outcome}
    assert last["task"]["practice"] is None if right else last["idle"]["reason"] == "not_qualified"
    reopened = client.get(f"{API}/tasks/{first['id']}/").json()
    assert (reopened["task"]["marks"], reopened["task"]["round"]) == (reply["marks"], last["round"])
    assert_shape(claimed, shapes.ClaimReply)
    assert_shape(last, shapes.SubmitReply)
    assert_shape(reopened, shapes.OpenTaskReply)


def test_a_second_go_at_practice_does_not_show_the_answers(tasks, client, annotator, labelling):
    copy(tasks[0], Task.State.PRACTICE, explanation="Both praise the staff.")
    submit(client, send(client, "claim").json()["task"], "contrastive")
    practice.let_retry(annotator, labelling)
    again = send(client, "claim").json()["task"]
    assert (again["practice"]["number"], again["marks"], again["explanation"]) == (1, None, None)


def everything_told(client, *, skips):
    """Go through one task, and return every reply and page with the tasks' numbers blanked."""
    told = [send(client, "claim")]
    task = told[0].json()["task"]
    path, source = f"tasks/{task['id']}", task["payload"]["sentences"][0]["source"]

    def look():
        reads = [path, f"{path}/previous", "previous", f"{path}/sources/{source}", "history"]
        told.extend(client.get(f"{API}/{read}/") for read in reads)
        told.append(client.get("/api/projects/hotels/work/"))
        pages = ["", "label/history/", f"label/{task['id']}/"]
        told.extend(client.get(f"{PAGES}/{page}") for page in pages)

    told.append(send(client, f"{path}/draft", answer_to(task), "put"))
    told.append(send(client, f"{path}/feedback", answer_to(task)))
    told.append(send(client, f"{path}/flag", {"note": "Odd."}))
    look()
    if skips:
        told.append(send(client, f"{path}/skip"))
        look()
    for label in ("contrastive", "common"):
        told.append(send(client, f"{path}/submit", answer_to(task, label) | {"seconds": 0}))
        look()
    told.append(send(client, "claim"))
    assert {reply.status_code for reply in told} == {200}
    personal = r'\b1000\d{6}\b|[A-Za-z0-9]{64}|data-owner="[^"]*"|\b(ann|bob)\b'
    return [re.sub(personal, "", reply.content.decode()) for reply in told]


@pytest.mark.parametrize("skips", [False, True])
def test_nothing_tells_a_hidden_check_from_a_task(tasks, labelling, team, client_for, skips):
    check = copy(tasks[0], Task.State.GOLD, explanation="A secret.")
    ann, bob = team[:2]
    Desk.objects.create(member=ann, stage=labelling, next_check=0)
    Desk.objects.create(member=bob, stage=labelling, next_check=100)
    labelling.refresh_from_db()
    assert (take(ann, labelling), take(bob, labelling)) == (check.task, tasks[0])
    # Both go on to the same next task, as Ann is not handed what her check is a copy of.
    tasks[0].assignments.create(member=ann, stage=labelling, state="barred")
    tasks[-1].assignments.create(member=bob, stage=labelling, state="barred")
    as_check, as_task = (everything_told(client_for(who), skips=skips) for who in (ann, bob))
    assert as_check == as_task


def test_tasks_own_ids_cannot_be_tried_out_among_checks(tasks, labelling, annotator, client):
    before = send(client, "claim").json()["task"]
    assert before["id"] == tasks[0].pk
    check = copy(tasks[-1], Task.State.GOLD)
    annotator.desks.update(next_check=0)
    after = submit(client, submit(client, before)["task"])["task"]
    ids = [before["id"], before["lasting_id"], check.task_id, tasks[1].pk, after["id"]]
    statuses = [client.get(f"{API}/tasks/{number}/").status_code for number in ids]
    assert statuses == [200, 200, 404, 404, 200]
    assert client.get(f"{API}/tasks/{before['id']}/").json()["task"]["id"] == before["lasting_id"]


def test_work_that_is_sent_back_comes_with_its_comment(tasks, annotator, client):
    first = send(client, "claim").json()["task"]
    second = submit(client, first)["task"]
    rejecting.send_back(annotator.assignments.get(task=first["id"]), "Look at <b>row 2</b>.")
    assert "1 of your answers was sent back" in client.get(f"{PAGES}/").text
    assert "Look at &lt;b&gt;row 2" in client.get(f"{PAGES}/label/history/").text
    back = submit(client, second)["task"]
    assert (back["id"], back["comment"]) == (first["id"], "Look at <b>row 2</b>.")
    submit(client, back, "contrastive")
    assert client.get(f"{API}/tasks/{first['id']}/").json()["task"]["comment"] is None
    assert "sent back" not in client.get(f"{PAGES}/").text


def test_a_response_records_the_guidelines_that_were_shown(tasks, labelling, lead, client):
    first = send(client, "claim").json()["task"]
    guidelines.revise(labelling, "Be **careful**. <script>", lead)
    second = submit(client, first, guidelines_version=first["guidelines_version"])["task"]
    shown = client.get(f"{API}/guidelines/").json()
    assert shown["html"] == "<p>Be <strong>careful</strong>. &lt;script&gt;</p>\n"
    assert 'data-version="2" data-read="1"' in client.get(f"{PAGES}/label/").text
    submit(client, second, guidelines_version=shown["version"])
    recorded = Response.objects.order_by("pk").values_list("guidelines_version", flat=True)
    assert (second["guidelines_version"], list(recorded)) == (2, [1, 2])


def test_a_quota_and_a_pause_are_explained(tasks, project, labelling, annotator, client):
    Desk.objects.create(member=annotator, stage=labelling, quota=1)
    reply = submit(client, send(client, "claim").json()["task"])
    assert (reply["done"], reply["quota"], reply["idle"]["reason"]) == (1, 1, "quota")
    annotator.desks.update(quota=None)
    Project.objects.update(state=Project.State.PAUSED)
    assert send(client, "claim").json()["idle"]["reason"] == "paused"


@pytest.mark.parametrize("report", [{"seconds": "nan"}, {"pasted": "nan"}, {"pasted": 1.5}])
def test_an_impossible_report_is_refused(tasks, client, report):
    reply = submit(client, send(client, "claim").json()["task"], **report)
    assert reply["detail"].startswith(next(iter(report)))


def test_the_endpoint_adds_no_query_to_the_engines(tasks, labelling, annotator, client):
    copy(tasks[-1], Task.State.GOLD)
    labelling.refresh_from_db()
    Desk.objects.create(member=annotator, stage=labelling, next_check=100)
    desk, assignment = claiming.claim(annotator, labelling)
    with CaptureQueriesContext(connection) as queries:
        screens.following(desk, assignment), screens.marking(assignment, labelling)
    assert len(queries) == 0
