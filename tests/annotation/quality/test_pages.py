"""The pages and the endpoints, which call the same functions."""

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from annotation.quality import checks, picking, practice
from tests.annotation.quality.conftest import answer_next, opposite, truth
from tests.fixtures.work import labels

PAGES, API = "/projects/hotels/quality/", "/api/projects/hotels/"
STAGE = f"{API}stages/label/"


@pytest.fixture
def call(lead, client_for):
    client = client_for(lead)

    def send(method, url, status=200, **body):
        reply = getattr(client, method)(url, body, content_type="application/json")
        assert reply.status_code == status, reply.content
        return reply.json() if reply.content else None

    return send


def addresses(check):
    in_stage = ["guidelines/", "guidelines/1/", "practice/", "checks/", "rules/"]
    own = [f"checks/{check.pk}/", f"checks/{check.pk}/screen/"]
    pages = [PAGES + tail for tail in ["", *own, *(f"label/{tail}" for tail in in_stage)]]
    return [*pages, f"{API}quality/", f"{STAGE}checks/", f"{API}checks/{check.pk}/answers/"]


def test_only_the_projects_leads_see_checks(resolved, qa, lead, team, outsider, client_for):
    check = checks.make(resolved[0], checks.GOLD)
    for who, status in ((lead, 200), (team[0], 403), (outsider, 404)):
        client = client_for(who)
        assert {client.get(url).status_code for url in addresses(check)} == {status}
    other = client_for(qa.lead)
    assert other.get(f"/projects/shop/quality/checks/{check.pk}/").status_code == 404
    assert other.get(f"/api/projects/shop/checks/{check.pk}/").status_code == 404
    assert other.post(f"/projects/shop/quality/from-task/{resolved[1].pk}/").status_code == 404


def test_more_checks_and_people_cost_no_more_queries(resolved, labelling, lead, join, client_for):
    client = client_for(lead)
    practice.turn_on(labelling)
    first = labelling.checks.earliest("pk")

    def queries_after(name, count):
        picking.add_checks(labelling, count)
        answer_next(join(name), labelling, labels)
        with CaptureQueriesContext(connection) as queries:
            for url in addresses(first):
                client.get(url)
        return len(queries)

    assert queries_after("one", 1) == queries_after("two", 3)


def test_a_check_is_made_and_mended_by_form(resolved, project, lead, client_for):
    client, task = client_for(lead), resolved[0]
    context = {"task": task, "project": project, "member": lead}
    assert "The response of ann" in render_to_string("quality/make_check.html", context)
    url = client.post(
        f"{PAGES}from-task/{task.pk}/", {"kind": "practice", "explanation": "So."}
    ).url
    assert "one sentence at least" in client.post(url, {"key-0": ""}).text
    client.post(url, {"key-0": "contrastive", "explanation": "Thus."})
    check = task.checks.get()
    assert (list(check.key["labels"].values()), check.explanation) == (["contrastive"], "Thus.")
    assert url in render_to_string("quality/make_check.html", context)


def test_model_answers_are_edited_a_line_each(writing, lead, client_for):
    practice.turn_on(writing)
    check = writing.checks.earliest("pk")
    client_for(lead).post(f"{PAGES}checks/{check.pk}/", {"key-0": "Small.\r\n\r\nTiny."})
    check.refresh_from_db()
    assert check.key == {"models": {"a": ["Small.", "Tiny."]}}


def test_rules_are_checked_alike_by_page_and_endpoint(call, labelling, lead, client_for):
    changed = call("patch", f"{STAGE}rules/", fastest_wpm=10**6, redoes_stopped=True)
    assert changed == call("get", f"{STAGE}rules/") | {"job": None}
    assert call("patch", f"{STAGE}rules/", gold_percent=50)["redoes_stopped"]
    for bad in ({"gold_percent": 51}, {"stop_after": 3}, {"gold_mark": None}):
        call("patch", f"{STAGE}rules/", 400, **bad)
    client, form = client_for(lead), call("get", f"{STAGE}rules/")
    assert (
        "less than or equal to 50"
        in client.post(f"{PAGES}label/rules/", form | {"gold_percent": 51}).text
    )
    client.post(f"{PAGES}label/rules/", form | {"gold_mark": 60})
    labelling.refresh_from_db()
    assert (labelling.gold_mark, labelling.gold_percent, labelling.fastest_wpm) == (60, 50, 10**6)


def test_checks_through_the_api(call, resolved, team):
    task = resolved[0]
    own = task.assignments.get(member=team[0]).pk
    made = call("post", f"{API}tasks/{task.pk}/check/", 201, assignment=own)
    url = f"{API}checks/{made['id']}/"
    assert (made["kind"], made["key"]) == ("gold", truth(task))
    assert call("patch", url, key=opposite(task))["doubts"]
    marks = call("post", f"{url}try/", answer=truth(task))["marks"]
    assert [mark["is_right"] for mark in marks] == [False, False]
    call("post", f"{url}try/", 400, answer={"labels": []})
    assert call("post", f"{url}feedback/", answer={}) == {}
    assert not call("patch", url, is_in_use=False)["is_in_use"]
    assert len(call("post", f"{STAGE}checks/", 201, count=2)) == 2
    assert call("get", f"{STAGE}checks/")["in_use"] == 2
    assert call("post", f"{STAGE}recommended/")["left"]
    assert call("get", f"{API}quality/")[0]["hidden_checks"] == 3


def test_practice_and_guidelines_through_the_api(call, resolved, labelling, annotator):
    first = call("post", f"{STAGE}practice/")["checks"][0]["id"]
    answer_next(annotator, labelling, labels)
    (answer,) = call("get", f"{API}checks/{first}/answers/")["results"]
    assert answer["member"] == annotator.pk
    for action, expected in (("pass", ("passed", 5)), ("retry", ("", 0))):
        call("post", f"{STAGE}practice/people/{annotator.pk}/{action}/", 204)
        (person,) = call("get", f"{STAGE}practice/people/")["results"]
        assert (person["outcome"], person["asked"]) == expected
    call("delete", f"{STAGE}practice/", 204)
    assert call("get", f"{STAGE}practice/")["in_use"] == 0

    versions = f"{STAGE}guidelines/versions/"
    assert call("post", versions, 201, text="New", based_on=1)["changes"]
    call("post", versions, 400, text="Newer", based_on=1)
    assert call("post", f"{versions}1/restore/", 201)["text"] == labelling.guidelines
    assert [version["number"] for version in call("get", versions)["results"]] == [3, 2, 1]
    assert call("post", f"{API}markdown/", text="# A")["html"] == "<h3>A</h3>\n"
