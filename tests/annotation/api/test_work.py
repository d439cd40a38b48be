import pytest
from django.test import Client

from tests.fixtures.work import add_pair, labels, take

API = "/api/projects/hotels/stages/label"


def send(client, path, body=None, method="post"):
    return getattr(client, method)(f"{API}/{path}/", body, content_type="application/json")


@pytest.fixture
def task(labelling, annotator, new_pair):
    new_pair()
    return take(annotator, labelling)


def test_claim_draft_submit_and_go_back(task, annotator, client_for):
    client, answer = client_for(annotator), labels(task)
    assert send(client, f"tasks/{task.pk}/draft", {"answer": answer}, "put").json()["is_saved"]
    claimed = send(client, "claim").json()
    assert (claimed["task"]["id"], claimed["task"]["answer"], claimed["left"]) == (
        task.pk,
        answer,
        2,
    )
    reply = send(client, f"tasks/{task.pk}/submit", {"answer": answer}).json()
    assert (reply["outcome"], reply["done"], reply["task"]["answer"]) == ("counted", 1, None)
    back = client.get(f"{API}/tasks/{reply['task']['id']}/previous/").json()["task"]
    assert (back["id"], back["answer"]) == (task.pk, answer)
    assert send(client, f"tasks/{reply['task']['id']}/skip").json()["idle"]["reason"] == "skipped"


def test_a_task_looks_the_same_whatever_others_answered(task, annotator, team, client_for):
    before = send(client_for(team[0]), "claim").json()["task"]
    send(client_for(annotator), f"tasks/{task.pk}/flag", {"note": "Odd."})
    send(client_for(annotator), f"tasks/{task.pk}/submit", {"answer": labels(task)})
    after = send(client_for(team[1]), "claim").json()["task"]
    assert after | {"lasting_id": None} == before | {"lasting_id": None}


def test_only_those_who_were_handed_a_task_can_open_it(
    task, annotator, team, researcher, outsider, client_for
):
    clients = [*map(client_for, (annotator, team[0], researcher, outsider)), Client()]
    statuses = [client.get(f"{API}/tasks/{task.pk}/").status_code for client in clients]
    assert statuses == [200, 404, 403, 404, 403]


def test_a_post_needs_the_csrf_token(task, annotator):
    client = Client(enforce_csrf_checks=True)
    client.force_login(annotator.user)
    assert send(client, "claim").status_code == 403


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "answer: This field is required."),
        ([], "Expected a dictionary"),
        ({"answer": {"labels": {}}}, "Label sentence 1"),
        ("{", "JSON parse error"),
        ("[" * 100_000, "nested too deeply"),
        ('"' + "x" * 3_000_000 + '"', "too large"),
    ],
    ids=["no answer", "list", "unlabelled", "broken", "deep", "large"],
)
def test_a_bad_submit_says_why(task, annotator, client_for, body, message):
    response = send(client_for(annotator), f"tasks/{task.pk}/submit", body)
    assert response.status_code == 400
    assert message in response.json()["detail"]


def test_a_review_is_cut_at_its_sentence_and_only_this_pairs_are_served(
    project, labelling, annotator, client_for, new_pair
):
    add_pair(project, {"food": ["Yum 😀😀."], "room": ["A <b>bed</b>."]}, {"room": ["A bath."]})
    other, client = new_pair(), client_for(annotator)
    task = send(client, "claim").json()["task"]
    assert "A &lt;b&gt;bed" in task["html"]
    sources = f"{API}/tasks/{task['id']}/sources"
    review = client.get(f"{sources}/{task['payload']['sentences'][0]['source']}/").json()
    assert (review["before"], review["sentence"]) == ("Yum 😀😀. ", "A <b>bed</b>.")
    assert client.get(f"{sources}/{other.sides.first().document_ids[0]}/0-1/").status_code == 404
