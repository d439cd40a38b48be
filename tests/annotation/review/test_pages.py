import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.engine import responding, standalone
from annotation.engine.queues import QUEUES, Place
from annotation.models import Task
from annotation.quality import checks
from annotation.review import actions, log
from benchmark.task_types.grades import Ratings
from tests.annotation.review.conftest import contrastive, fresh
from tests.fixtures.studies import prefer_longer
from tests.fixtures.work import give, labels, set_overlap, take, texts, work_through

API = "/api/projects/hotels/"


def page(name, *arguments):
    return reverse(name, args=["hotels", *arguments])


def form(task, answer):
    return {f"label-{key}": label for key, label in answer(task)["labels"].items()} | {
        "action": "labels"
    }


@pytest.fixture
def ties(labelling, team, new_pair):
    set_overlap(labelling, 2)
    new_pair()
    work_through(team[0], labelling, labels)
    work_through(team[1], labelling, contrastive)
    return list(labelling.tasks.order_by("pk"))


def test_a_lead_works_through_a_queue_with_undo_at_hand(ties, lead, client_for):
    client = client_for(lead)
    first, second = (f"{page('review_task', task.pk)}?queue=tied" for task in ties)
    assert first in client.get(page("review")).text
    shown = client.post(second, form(ties[1], labels), follow=True)
    assert shown.context["task"] == ties[0]
    undo = page("log_undo", lead.project.log.get().pk)
    assert undo in shown.text
    assert "Nothing to review" in client.post(first, form(ties[0], labels), follow=True).text
    assert "Settle the tie" in client.post(undo, {"back": second}, follow=True).text


def test_low_agreement_comes_worst_first_until_accepted(labelling, lead, team, new_pair):
    for _ in range(2):
        new_pair()
    for member in team[:3]:
        work_through(member, labelling, labels)
    half, unanimous, worst, also_worst = labelling.tasks.order_by("pk")
    give(
        team[0],
        half,
        {"labels": labels(half)["labels"] | dict([contrastive(half)["labels"].popitem()])},
    )
    for task in (worst, also_worst):
        give(team[0], task, contrastive(task))
    queue = QUEUES["low_agreement"]
    assert queue.tasks([labelling], 9) == [worst, also_worst]
    labelling.review_below = 100
    assert queue.tasks([labelling], 9, Place.of(fresh(worst))) == [also_worst, half]
    actions.save_labels(fresh(also_worst), labels(also_worst)["labels"], lead)
    assert queue.tasks([labelling], 9) == [worst, half]
    assert (fresh(also_worst).corrections, queue.holds(unanimous)) == (None, False)


def test_one_form_both_decides_and_corrects(labelling, lead, team, new_pair):
    set_overlap(labelling, 2)
    new_pair()
    task = take(team[0], labelling)
    even, agreed = labels(task)["labels"]
    give(team[0], task, labels(task))
    give(team[1], take(team[1], labelling), {"labels": {even: "contrastive", agreed: "common"}})
    actions.save_labels(fresh(task), {even: "common", agreed: "contrastive"}, lead)
    assert (fresh(task).decision, task.corrections) == ({even: "common"}, {agreed: "contrastive"})


def test_a_result_that_changed_meanwhile_is_not_overwritten(ties, lead, team, client_for):
    client, url = client_for(lead), page("review_task", ties[0].pk)
    seen = client.get(url).context["seen"]
    give(team[0], ties[0], contrastive(ties[0]))
    posted = form(ties[0], labels) | {"seen": seen}
    assert "changed while you read" in client.post(url, posted, HTTP_REFERER=url, follow=True).text
    assert fresh(ties[0]).corrections is None


def test_a_refused_edit_keeps_the_typed_text(written, writing, lead, client_for):
    task, client = writing.tasks.get(), client_for(lead)
    url, box = page("review_task", task.pk), next(iter(texts(task)["texts"]))
    posted = {"action": "edit", "response": task.assignments.get().pk, "revision": 1}
    refused = client.post(url, posted | {f"text-{box}": "<b> " + "word " * 80}).text
    assert "The limit is 75" in refused
    assert "&lt;b&gt; word word" in refused
    saved = client.post(url, posted | {f"text-{box}": "Kind."}, follow=True).text
    assert "Edited by lead" in saved
    assert "1 earlier revision" in saved


def test_a_flag_on_a_hidden_check_leads_to_the_check(written, labelling, lead, team, client_for):
    check = checks.make(labelling.tasks.earliest("pk"), Task.State.GOLD)
    check.task.assignments.create(member=team[3], stage=labelling)
    responding.flag(team[3], labelling, check.task_id, note="The key is wrong.")
    client, url = client_for(lead), page("review_task", check.task_id)
    assert url in client.get(page("review"), {"stage": "label"}).text
    assert url not in client.get(page("review"), {"stage": "write"}).text
    assert page("quality_check", check.pk) in client.get(url).text
    log.undo(actions.perform("clear_flags", check.task, lead), lead)
    assert QUEUES["flagged"].holds(check.task)


def test_the_log_is_filtered_and_paged(written, labelling, lead, team, client_for, run_jobs):
    client, (first, second) = client_for(lead), labelling.tasks.order_by("pk")
    for number in range(25):
        log.record(lead.project, lead, f"Entry {number}.")
    actions.perform("accept", second, lead)
    assert "Later tasks built on them" in client.get(page("remove_work", team[0].pk)).text
    client.post(page("remove_work", team[0].pk), {"stage": "label"})
    run_jobs()

    def found(**query):
        return [entry.summary[:7] for entry in client.get(page("log"), query).context["entries"]]

    assert found(name="ann") == found(task=first.pk) == ["Removed"]
    assert found(task=second.pk, person=lead.pk) == ["Removed", "Accepte"]
    assert found(before=client.get(page("log")).context["older_than"]) == ["Entry 1", "Entry 0"]
    assert found(name="nobody") == []
    assert "2 responses removed" in client.get(page("log")).text


def test_more_tasks_cost_no_more_queries(ties, labelling, lead, team, new_pair, client_for):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for url in (page("review"), f"{page('review_task', ties[0].pk)}?queue=tied"):
                assert client.get(url).status_code == 200
        return len(captured)

    client = client_for(lead)
    few = queries()
    new_pair()
    work_through(team[0], labelling, labels)
    work_through(team[1], labelling, contrastive)
    assert queries() == few


def test_only_its_own_leads_review_a_project(ties, lead, team, qa, client_for):
    entry = actions.decide(ties[0], labels(ties[0])["labels"], lead)
    for url in (page("log_undo", entry.pk), f"{API}log/{entry.pk}/undo/"):
        assert client_for(team[0]).post(url).status_code == 403
        assert client_for(qa.lead).post(url).status_code == 404
    own = client_for(qa.lead)
    for path in (f"log/{entry.pk}/undo/", f"review/tasks/{ties[0].pk}/act/"):
        assert own.post(f"/api/projects/shop/{path}").status_code == 404
    assert own.get(reverse("log", args=["shop"]), {"task": ties[0].pk}).status_code == 404


def test_the_api_reviews_removes_and_weighs(ties, lead, team, client_for, run_jobs):
    def get(path):
        return client.get(API + path).json()

    def post(path, **body):
        reply = client.post(API + path, body, content_type="application/json")
        assert reply.status_code < 300, reply.text
        run_jobs()
        return reply.content and reply.json()

    client = client_for(lead)
    assert {queue["key"]: queue["count"] for queue in get("review/queues/")}["tied"] == 2
    first = get("review/queues/tied/?limit=1&stage=label")
    assert client.get(first["next"]).json()["results"][0]["id"] == ties[1].pk
    task = f"review/tasks/{first['results'][0]['id']}/"
    read = get(task)
    assert [response["answer"] for response in read["responses"]] == [
        labels(ties[0]),
        contrastive(ties[0]),
    ]
    post(f"{task}decide/", labels=dict.fromkeys(read["ties"], "common"))
    entry = post(f"{task}correct/", **contrastive(ties[0]))
    post(f"log/{entry['id']}/undo/")
    assert get(task)["result"]["labels"] == labels(ties[0])["labels"]
    post("stages/label/voters/fit/")
    post("stages/label/voters/switch/", weighs_voters=True)
    assert [voter["votes"] for voter in get("stages/label/voters/")["voters"]] == [3, 3]
    response = f"{task}responses/{read['responses'][0]['id']}/"
    post(f"{response}send-back/", comment="Again.")
    post(f"{response}reject/")
    post(f"{response}count-again/")
    post(f"{task}act/", action="more")
    post(f"members/{team[1].pk}/stop/")
    assert get(f"members/{team[1].pk}/removal/")[0]["counted"] == 2
    post(f"members/{team[1].pk}/removal/")
    post(f"members/{team[1].pk}/resume/")
    entries = get(f"log/?member={team[1].pk}")["results"]
    assert [entry["job"] and entry["job"]["state"] for entry in entries] == [
        None,
        "succeeded",
        None,
    ]


def test_a_studys_judgments_are_read_and_rejected_but_never_edited(project, lead, team, client_for):
    settings = {"task_type": Ratings.name, "overlap": 1, "lease_minutes": 9, "position": 9}
    stage = project.stages.create(key="study", is_standalone=True, **settings)
    payload = Ratings.screen("It is fine.") | {"subject": "A hotel"}
    (task,) = standalone.add_tasks(stage, [standalone.Request(payload)])
    work_through(team[0], stage, prefer_longer)
    client, url = client_for(lead), page("review_task", task.pk)
    shown = client.get(url).text
    assert ("Judgments" in shown, "Save the edit" in shown) == (True, False)
    judgment = task.assignments.filter(state="counted").first()
    posted = {"action": "edit", "response": judgment.pk, "revision": 1}
    assert "stay as given" in client.post(url, posted).text
    client.post(url, posted | {"action": "reject"})
    assert fresh(task).state == "open"
    log.undo(project.log.latest("pk"), lead)
    assert (fresh(task).state, fresh(judgment).state) == ("resolved", "counted")
