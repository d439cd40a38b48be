import json
from decimal import Decimal
from io import StringIO
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from annotation import projects
from annotation.accounts import links, members, tokens
from annotation.dashboard import rates
from annotation.engine import responding
from annotation.erasing import mentions, people
from annotation.models import Response, Role, Slot
from annotation.review import actions
from benchmark import versions
from jobs.models import Job
from modeling.errors import InputError
from tests.fixtures.crowd import Browser
from tests.fixtures.work import check_tallies, labels, set_overlap, take, texts, work_through

NAME, PLATFORM_ID = "zelda.quist", "5f3c9a" * 4


def dump():
    """Every row of every table, and what the sessions hold under their encoding."""
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            rows += cursor.fetchall()
    return repr([rows, [session.get_decoded() for session in Session.objects.all()]]).lower()


def files():
    path = Path(connection.settings_dict["NAME"])
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


@pytest.fixture
def zelda(project, lead, labelling, writing, join, new_pair, client_for):
    """Somebody whose name has got into every place that it can."""
    zelda = join(NAME)
    set_overlap(labelling, 1), set_overlap(writing, 1)
    new_pair()
    work_through(zelda, labelling, labels)
    work_through(zelda, writing, texts)
    new_pair()
    work_through(zelda, labelling, labels)
    first, *_, last = zelda.assignments.order_by("pk")
    for assignment in (first, last):
        responding.flag(zelda, labelling, assignment.task_id, note=f"Ask me, {NAME}.")
    actions.perform("clear_flags", first.task, lead)
    draft = {"answer": {"note": NAME}, "version": 0, "editor": NAME}
    responding.save_draft(zelda, writing, take(zelda, writing).pk, **draft)
    actions.send_back(last, f"Once more, {NAME}.", lead)
    client_for(zelda)
    tokens.issue(zelda.user, name=f"{NAME}'s laptop")
    client_for(lead).post(reverse("member_reset", args=["hotels", zelda.pk]))
    job = Job.objects.create(scope=project.job_scope, title=f"Reopen the tasks of {NAME}")
    job.log(f"Done with {NAME}.")
    return zelda


@pytest.mark.django_db(transaction=True)
def test_no_table_or_file_names_an_erased_person(project, lead, zelda, new_link, lead_api):
    browser = Browser().enter(new_link(), PLATFORM_ID).work(1)
    digest, responses = versions.freeze(project).version.digest, list(Response.objects.values())
    assert dump().count(NAME) >= 10
    assert PLATFORM_ID in dump()

    for member in (zelda, browser.visit.worker.member):
        reply = lead_api("post", f"members/{member.pk}/erase/", {})
        assert reply == {"pseudonym": member.pseudonym, "is_account_deleted": True}

    for secret in (NAME, PLATFORM_ID):
        assert secret not in dump()
        assert connection.vendor != "sqlite" or secret.encode() not in files()
    assert Session.objects.count() == 1  # the lead's
    assert browser.api("claim/").status_code == 403
    assert Job.objects.filter(title=f"Reopen the tasks of {zelda.pseudonym}").exists()
    assert list(Response.objects.values()) == responses
    assert versions.freeze(project).version.digest == digest
    assert not Slot.objects.filter(state=Slot.State.LEASED).exists()
    check_tallies()


def test_an_account_in_other_projects_is_only_detached(lead, annotator, client_for):
    user, client = annotator.user, client_for(annotator)
    other = projects.create(name="Other", slug="other", workflow="qa", lead=user)
    kept, _ = tokens.issue(user, name="All")
    tokens.issue(user, name="One", project=lead.project)
    assert not people.erase_member(annotator, lead).is_account_deleted
    assert [member.project for member in user.memberships.all()] == [other]
    assert list(user.tokens.all()) == [kept]
    statuses = [client.get(f"/projects/{slug}/").status_code for slug in ("hotels", "other")]
    assert statuses == [404, 200]
    with pytest.raises(InputError, match="erased"):
        members.update(annotator, role=Role.ANNOTATOR, is_active=True)
    with pytest.raises(InputError, match="already"):
        people.erase_member(annotator, lead)


def test_a_lead_cannot_delete_the_owners_account_or_the_last_lead(project, lead):
    owner = projects.add_member(project, user=links.owner(), role=Role.LEAD)
    assert not people.erase_member(owner, lead).is_account_deleted
    with pytest.raises(InputError, match="needs a lead"):
        people.erase_member(lead, lead)
    assert User.objects.filter(username__in=["owner", "lead"]).count() == 2


def test_pay_that_is_owed_is_a_warning(lead, labelling, annotator, new_pair, client_for, lead_api):
    new_pair()
    rates.set_rate(lead, labelling, basis="task", amount=Decimal("0.25"))
    work_through(annotator, labelling, labels)
    assert "$0.50" in lead_api.refusal("post", f"members/{annotator.pk}/erase/", {})
    with pytest.raises(CommandError, match=r"\$0.50 in hotels"):
        call_command("erase", "annotator")
    client, url = client_for(lead), reverse("person_erase", args=["hotels", annotator.pk])
    assert "still owed $0.50" in client.get(url).text
    client.post(url)
    assert User.objects.filter(username="annotator").exists()
    assert "Their account is deleted" in client.post(url, {"understood": "on"}, follow=True).text


def test_only_a_projects_lead_erases_its_members(annotator, researcher, outsider, client_for):
    projects.create(name="Other", slug="other", workflow="qa", lead=outsider)
    tries = ((researcher, "hotels", 403), (outsider, "hotels", 404), (outsider, "other", 404))
    for who, slug, status in tries:
        url = reverse("person_erase", args=[slug, annotator.pk])
        assert client_for(who).post(url, {"understood": "on"}).status_code == status


def test_the_operator_erases_from_every_project_or_none(lead, zelda):
    other = projects.create(name="Other", slug="other", workflow="qa", lead=zelda.user)
    with pytest.raises(CommandError, match="other: A project needs a lead"):
        call_command("erase", NAME)
    assert zelda.user.memberships.filter(is_active=True).count() == 2
    projects.add_member(other, user=lead.user, role=Role.LEAD)
    call_command("erase", NAME.upper(), "--json", stdout=(printed := StringIO()))
    pseudonyms = {"hotels": zelda.pseudonym, "other": "member-001"}
    assert json.loads(printed.getvalue()) == {"pseudonyms": pseudonyms}
    assert NAME not in dump()


def test_a_name_is_not_found_inside_another():
    found = mentions.as_whole_words(["ann"]).sub("X", "annotate ann.lee joann ann. “ann”")
    assert found == "annotate ann.lee joann X. “X”"
