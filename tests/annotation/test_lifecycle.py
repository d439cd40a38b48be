import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotation import items, lifecycle
from annotation.accounts import invites
from annotation.engine import outlook
from annotation.models import Stage
from jobs import running
from jobs.models import Job
from tests.fixtures.api import Api
from tests.fixtures.work import add_pair, check_tallies, give, labels, take


def page(name):
    return reverse(name, args=["hotels"])


def logged(project):
    return list(project.log.order_by("pk").values_list("summary", flat=True))


def test_the_api_changes_what_it_is_given(project, labelling, new_pair, lead_api, run_jobs):
    new_pair()
    path = "stages/label/settings/"
    reply = lead_api("patch", path, {"overlap": 2, "options": {"max_sentences": 5}})
    assert [job.pk for job in run_jobs()] == [reply["job"]["id"]]
    assert labelling.slots.filter(state=0).count() == 4
    assert lead_api("get", path) == {
        "overlap": 2,
        "lease_minutes": 30,
        "options": {"max_sentences": 5},
        "job": None,
    }
    for bad in ({"overlap": 0}, {"options": {"max_words": 9}}, {"options": {"max_sentences": []}}):
        lead_api("patch", path, bad, status=400)
    assert lead_api("patch", "settings/", {"name": "Inns"})["name"] == "Inns"
    assert logged(project) == [
        "Sentence labelling: changed “People per task” from 3 to 2.",
        "Sentence labelling: changed “Sentences per task” from 20 to 5.",
        "Renamed the project from “Hotels” to “Inns”.",
    ]


def test_saving_settings_leaves_other_columns_alone(lead, labelling):
    form = lifecycle.StageForm(labelling, lifecycle.settings_of(labelling) | {"lease_minutes": 9})
    assert form.is_valid()
    Stage.objects.update(gold_size=7, overlap=5)
    assert lifecycle.configure(lead, form) is None
    labelling.refresh_from_db()
    assert (labelling.lease_minutes, labelling.gold_size, labelling.overlap) == (9, 7, 5)


def test_a_pause_lets_work_in_hand_count(project, labelling, lead, annotator, new_pair, client_for):
    new_pair()
    task, client = take(annotator, labelling), client_for(lead)
    client.post(page("project_state"), {"state": "paused"})
    project.refresh_from_db()
    receipt = give(annotator, task, labels(task))
    assert (receipt.assignment.state, receipt.following) == ("counted", None)
    assert "The work is paused" in client.get(page("jobs")).text
    for state in ("running", "running", "nonsense"):
        client.post(page("project_state"), {"state": state})
    project.refresh_from_db()
    assert take(annotator, labelling)
    assert "The work is paused" not in client.get(page("jobs")).text
    assert logged(project) == ["Paused the work.", "Resumed the work."]


def test_an_archive_stops_everything_and_can_be_undone(
    project, labelling, lead, annotator, new_pair, lead_api, client_for
):
    new_pair()
    add_pair(project, {"food": ["Good."]}, {"food": ["Bad."]}, start=False)
    busy, waiting = items.request_start(project), items.request_start(project)
    running.claim(busy.pk)
    invite = invites.issue(lead, role="annotator", places=1, days=1).split("/")[-2]
    assert lead_api("put", "state/", {"state": "archived"})["state"] == "archived"
    project.refresh_from_db()
    assert Job.objects.get(pk=busy.pk).is_cancelling
    assert Job.objects.get(pk=waiting.pk).state == "cancelled"
    assert outlook.why_idle(annotator, labelling).reason == "archived"
    assert "This project is archived" in client_for(annotator).get(page("work")).text
    assert invites.find(invite) is None
    assert "archived" in client_for(lead).post(page("items_clear"), follow=True).text
    assert items.drafts(project).exists()
    with pytest.raises(CommandError, match="hotels is archived"):
        call_command("freeze", "hotels")
    assert client_for(lead).get(page("responses")).getvalue().count(b"\n") == 2
    assert "Hotels" in client_for(lead).get("/").text.partition("<h2>Archived</h2>")[2]
    lead_api("put", "state/", {"state": "running"})
    project.refresh_from_db()
    assert take(annotator, labelling)
    assert invites.find(invite)
    assert logged(project)[0] == "Archived the project, and cancelled 2 jobs."


def test_more_pairs_join_the_end_of_the_queue(
    project, labelling, lead, annotator, new_pair, client_for, run_jobs
):
    old, client = new_pair(), client_for(lead)
    new = add_pair(project, {"food": ["Good."]}, {"food": ["Bad."]}, start=False)
    assert list(client.get(page("pairs")).context["items"]) == [new]
    client.post(page("items_start"))
    run_jobs()
    assert list(client.get(page("pairs")).context["items"]) == [old, new]
    assert take(annotator, labelling).item == old
    check_tallies()


def test_only_leads_steer_a_project(project, researcher, outsider, client_for):
    for who, status in ((researcher.user, 403), (outsider, 404)):
        Api(who)("put", "state/", {"state": "paused"}, status=status)
        for name in ("project_state", "project_clone", "project_settings"):
            assert client_for(who).post(page(name), {"state": "paused"}).status_code == status
