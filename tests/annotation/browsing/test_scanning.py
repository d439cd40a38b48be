import html
import re

import pytest
from django.urls import reverse

from annotation import projects
from annotation.browsing import scanning
from annotation.browsing.filters import Filters
from annotation.engine import responding
from annotation.models import Response, Task
from annotation.views import tasks as view
from tests.fixtures.api import Api
from tests.fixtures.work import add_pair, give, labels, set_overlap, take, texts, work_through

PAGE = reverse("tasks", args=["hotels"])


@pytest.fixture
def found(lead_api):
    return lambda **query: [row["id"] for row in lead_api("get", "tasks/", query)["results"]]


def ids(tasks):
    return [task.pk for task in tasks.order_by("pk")]


def test_search_reads_screens_and_writing(project, labelling, writing, team, found, lead_api):
    set_overlap(labelling, 1)
    item = add_pair(project, {"food": ['A "crème" brûlée.']}, {"food": ["Cold toast."]})
    work_through(team[0], labelling, labels)
    task = take(team[0], writing)
    give(team[0], task, texts(task, "Der Kaffee war süß."))
    assert found(q="BRÛLÉE crème") == found(q=item.key) == ids(item.tasks)
    assert found(q="SÜSS") == found(q=f"#{task.pk}") == [task.pk]
    for absent in ("sentences", "u00e8", "%", "_", "common labels"):
        assert found(q=absent) == []
    (row,) = lead_api("get", "tasks/", {"q": "kaffee"})["results"]
    assert (row["excerpt"], row["responses"], row["stage"]) == ("Der Kaffee war süß.", 1, "write")


def test_each_filter(project, labelling, lead, team, new_pair, found):
    set_overlap(labelling, 2)
    first, _ = new_pair(), add_pair(project, {"room": ["Big bed."]}, {"room": ["Small bed."]})
    tied, agreed, edited, stale = labelling.tasks.order_by("pk")
    for member, label in ((team[0], "common"), (team[1], "contrastive")):
        give(member, take(member, labelling), labels(tied, label))
        give(member, agreed, labels(agreed))
    responding.flag(team[0], labelling, tied.pk, note="Überflüssig")
    Task.objects.filter(pk=stale.pk).update(changed_basis="other")
    Task.objects.filter(pk=edited.pk).update(corrections={"1": "common"})
    Response.objects.filter(assignment__task=agreed).update(edited_by=lead)
    assert found(state="tied") == found(low_agreement=True) == found(flagged=True) == [tied.pk]
    assert found(q="überflüssig") == [tied.pk]
    assert found(stale=True) == [stale.pk]
    assert found(edited=True) == [agreed.pk, edited.pk]
    assert found(aspect="room") == [edited.pk, stale.pk]
    assert found(item=first.pk) == [tied.pk, agreed.pk]
    assert found(person="ANN") == found(person=team[0].pseudonym) == [tied.pk, agreed.pk, edited.pk]
    assert found(person="cat") == found(stage="write") == found(stage="write", item=first.pk) == []
    assert found(person="ann", flagged=True, q="porter") == [tied.pk]


@pytest.mark.parametrize("q", ["", "porter", "nowhere"])
def test_any_step_size_finds_the_same_tasks_once(project, new_pair, q):
    for _ in range(3):
        new_pair()
    filters = Filters(list(project.stages.all()), q=q)
    whole = [hit.task.pk for hit in scanning.scan(filters, limit=100, reach=100).hits]
    assert len(whole) == (0 if q == "nowhere" else 6)
    for limit, reach in ((1, 1), (1, 4), (4, 1), (2, 3), (6, 6)):
        scans = [scanning.scan(filters, limit=limit, reach=reach)]
        while (after := scans[-1].cursor) is not None:
            scans.append(scanning.scan(filters, after=after, limit=limit, reach=reach))
        assert [hit.task.pk for scan in scans for hit in scan.hits] == whole


def test_the_page_says_no_match_only_after_the_last_task(
    project, lead, new_pair, client_for, monkeypatch
):
    monkeypatch.setattr(scanning, "GLANCE", 1)
    monkeypatch.setattr(scanning, "STRETCH", 2)
    new_pair(), add_pair(project, {"room": ["A <b>big</b> bed."]}, {"room": ["Small bed."]})
    client = client_for(lead)

    def steps(q):
        pages = [client.get(PAGE, {"q": q}).text]
        while following := re.search(r'hx-get="([^"]+)" hx-trigger="load"', pages[-1]):
            pages.append(client.get(html.unescape(following[1]), HTTP_HX_REQUEST="true").text)
        return pages

    assert ["No task matches" in page for page in steps("nowhere")] == [False, False, True]
    whole = "".join(steps("big"))
    assert "2 tasks in all" in whole
    assert whole.count("<mark>&lt;b&gt;big&lt;/b&gt;</mark>") == 2


def test_a_full_page_links_to_the_next(lead, labelling, new_pair, client_for, monkeypatch):
    monkeypatch.setattr(view, "PAGE_SIZE", 1)
    new_pair()
    client, links = client_for(lead), [f"/review/{pk}/" for pk in ids(labelling.tasks)]
    first = client.get(PAGE).text
    second = client.get(PAGE + re.findall(r'href="([^"]+)">Next', first)[0]).text
    assert [link in page for page in (first, second) for link in links] == [
        True,
        False,
        False,
        True,
    ]


def test_only_leads_see_tasks_and_only_their_own(lead, annotator, outsider, new_pair, client_for):
    item = new_pair()
    assert [client_for(who).get(PAGE).status_code for who in (annotator, outsider)] == [403, 404]
    projects.create(name="Other", slug="other", workflow="comparative", lead=outsider)
    api = Api(outsider, "other")
    assert api("get", "tasks/", {"q": item.tasks.first().pk})["results"] == []
    for query in ({"item": item.pk}, {"person": "annotator"}, {"stage": "none"}):
        api("get", "tasks/", query, status=400)
    assert "Nobody in this project" in client_for(lead).get(PAGE, {"person": "x", "at": "y"}).text
