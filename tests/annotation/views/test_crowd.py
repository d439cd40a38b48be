from xml.etree import ElementTree

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.crowd import platforms, reporting, trial
from annotation.models import CrowdLink, LogEntry, Member, Stage, Worker
from tests.fixtures.crowd import Browser

PAGES, API = "/projects/hotels/crowd/", "/api/projects/hotels/crowd/"


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


def make(client, **fields):
    return client.post(f"{API}links/", {"stage": "label"} | fields, "application/json")


def test_a_link_is_made_and_changed_on_its_pages(client):
    form = client.get(f"{PAGES}new/").context["form"]
    sent = {field.name: field.value() or "" for field in form} | {"stage": "label"}
    sent["consent"] = sent["consent"].replace("\n", "\r\n")
    page = client.post(f"{PAGES}new/", sent, follow=True)
    link = CrowdLink.objects.get()
    query = (
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;STUDY_ID={{%STUDY_ID%}}"
        "&amp;SESSION_ID={{%SESSION_ID%}}"
    )
    assert f"/crowd/join/{link.token}/{query}" in page.text
    assert link.completion_code in page.text and link.screen_out_code in page.text
    client.post(f"{PAGES}{link.pk}/edit/", sent | {"places": 7})
    assert LogEntry.objects.latest("pk").summary.endswith("”: places.")
    client.post(f"{PAGES}{link.pk}/steer/", {"action": "close"})
    now = CrowdLink.objects.get()
    assert (now.places, now.is_open, now.completion_code) == (7, False, link.completion_code)


def test_a_link_is_made_changed_and_deleted_by_api(client):
    made = make(client, platform="mturk", places=5).json()
    question = ElementTree.fromstring(made["external_question"])
    assert question.tag == f"{{{platforms.QUESTION_SCHEMA}}}ExternalQuestion"
    assert [part.text for part in question] == [made["url"], "0"]
    url = f"{API}links/{made['id']}/"
    changed = client.patch(url, {"is_open": False}, "application/json").json()
    assert changed == client.get(url).json() == made | {"is_open": False}
    assert [row["id"] for row in client.get(f"{API}links/").json()["results"]] == [made["id"]]
    assert (client.delete(url).status_code, CrowdLink.objects.count()) == (204, 0)


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"completion_code": "SAME", "screen_out_code": "same"}, "screen_out_code"),
        ({"completion_code": "a&b"}, "completion_code"),
        ({"places": 0}, "places"),
        ({"platform": "other"}, "platform"),
        ({"stage": "other"}, "stage"),
        ({"consent": " "}, "consent"),
    ],
)
def test_a_bad_link_is_refused_by_field(client, fields, place):
    reply = make(client, **fields)
    assert (reply.status_code, place in reply.json()["detail"]) == (400, True)


def test_visits_and_ids_are_listed_in_a_fixed_number_of_queries(client, new_link):
    link = new_link(places=9, tasks_each=1)

    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            client.get(PAGES), client.get(f"{PAGES}{link.pk}/")
        return len(queries)

    Browser().enter(link, "p1").work(1).finish()
    few = count_queries()
    Browser().enter(link, "p2").work(1)
    Browser().enter(link, "p3").finish()
    Browser().enter(link, "p4"), Browser().enter(link, "p5")
    Member.objects.filter(worker__platform_id="p5").update(stop_reason="Too fast.")
    assert count_queries() == few
    assert ">p1,p2</textarea>" in client.get(f"{PAGES}{link.pk}/").text
    visits = client.get(f"{API}links/{link.pk}/visits/").json()["results"]
    standings = ["screened_out", "working", "left", "completed", "completed"]
    assert [visit["standing"] for visit in visits] == standings
    ids = [row["submission_ids"] for row in client.get(f"{API}links/{link.pk}/ids/").json()]
    assert ids == [["B1-p1", "B1-p2"], ["B1-p5"], ["B1-p3"]]
    assert client.get(f"{API}visits/{visits[0]['id']}/").json()["consent"] == link.consent
    assert client.delete(f"{API}links/{link.pk}/").status_code == 400


@pytest.mark.parametrize("by_api", [False, True])
def test_a_new_resume_code_lets_the_owner_in_and_shuts_the_other_out(client, new_link, by_api):
    squatter, owner = Browser().enter(link := new_link(), "p1"), Browser()
    owner.open(link, "p1")
    owner.send(ask="yes")
    assert "Cannot get in" in client.get(f"{PAGES}{link.pk}/").text
    path = f"visits/{squatter.visit.pk}/"
    if by_api:
        code = client.post(f"{API}{path}resume-code/").json()["resume_code"]
    else:
        code = client.post(PAGES + path, {"action": "code"}, follow=True).context["new_code"][1]
    owner.send(code=code)
    assert owner.settle().claim()["task"]
    assert squatter.api("claim/").status_code == 403
    assert not any(t in client.get(f"{PAGES}{link.pk}/").text for t in (code, "Cannot get in"))


def test_a_freed_id_enters_afresh(client, new_link):
    squatter = Browser().enter(link := new_link(places=1), "p1").work(1)
    assert "<strong>record" in client.get(f"{PAGES}visits/{squatter.visit.pk}/").text
    assert client.post(f"{API}visits/{squatter.visit.pk}/free-id/").status_code == 204
    assert Browser().enter(link, "p1").claim()["done"] == 0
    assert list(Worker.objects.order_by("pk").values_list("platform_id", flat=True)) == ["", "p1"]


@pytest.mark.parametrize("platform", platforms.PLATFORMS)
def test_a_trial_stores_nothing_and_leads_to_no_platform(client, new_link, platform):
    url = f"{PAGES}{new_link(platform).pk}/try/"
    before = [model.objects.count() for model in apps.get_models()]
    pages = {step: client.post(f"{url}{step}/", follow=True) for step in ("consent", "task")}
    assert "ALLDONE1" in pages["task"].text
    for step in trial.STEPS:
        page = client.get(f"{url}{step}/")
        assert (page.status_code, ".com/" in page.text) == (200, False)
    assert [model.objects.count() for model in apps.get_models()] == before


@pytest.mark.parametrize(
    ("address", "wpm", "places", "expected"),
    [
        ("", 0, 6, ["local", "no_controls"]),
        ("http://example.org", 900, 6, ["not_https"]),
        ("https://example.org", 900, 6, []),
        ("https://example.org", 900, 30, ["little_work"]),
    ],
)
def test_a_lead_is_warned_in_time(new_link, settings, address, wpm, places, expected):
    settings.PUBLIC_URL = address
    new_link("mturk", places=places)
    Stage.objects.update(fastest_wpm=wpm)
    assert [found.key for found in reporting.concerns(CrowdLink.objects.get())] == expected


def test_only_leads_see_links_and_visits(new_link, client_for, annotator, outsider):
    visit = Browser().enter(link := new_link(), "p1").visit
    paths = [f"{PAGES}{link.pk}/", f"{PAGES}{link.pk}/try/", f"{PAGES}visits/{visit.pk}/"]
    paths += [f"{API}links/{link.pk}/", f"{API}links/{link.pk}/ids/", f"{API}visits/{visit.pk}/"]
    for who, status in ((annotator, 403), (outsider, 404)):
        assert {client_for(who).get(path).status_code for path in paths} == {status}
