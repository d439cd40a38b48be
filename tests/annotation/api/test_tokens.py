import io
import json
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from annotation import projects
from annotation.accounts import links, members, tokens
from annotation.models import Role, Token, Worker
from modeling.errors import InputError
from tests.fixtures.api import Api

PASSWORD = {"new_password1": "a-long-phrase", "new_password2": "a-long-phrase"}


def me(secret):
    return Client().get("/api/me/", headers={"Authorization": f"Bearer {secret}"})


def test_the_page_shows_a_token_once_and_revokes_it(lead, researcher, client_for):
    client = client_for(lead)
    secret = re.search(r"sumbench_[\w-]{32}", client.post("/tokens/", {"name": "CI"}).text)[0]
    assert me(secret).json()["username"] == "lead"
    page = client.get("/tokens/").text
    assert "CI" in page and "last used" in page
    assert secret not in f"{page}{Token.objects.values().get()}{dict(client.session)}"
    revoke = f"/tokens/{Token.objects.get().pk}/revoke/"
    assert client_for(researcher).post(revoke).status_code == 404
    client.post(revoke)
    assert (me(secret).status_code, me(secret)["WWW-Authenticate"]) == (401, "Bearer")


def test_a_session_makes_and_revokes_tokens_by_the_api(lead, client_for):
    client, body = client_for(lead), {"name": "CI", "project": "hotels", "days": 2}
    made = client.post("/api/tokens/", body, content_type="application/json").json()
    assert me(made["secret"]).json()["token"]["project"] == "hotels"
    assert client.delete(f"/api/tokens/{made['token']['id']}/").status_code == 204
    assert client.get("/api/tokens/").json()["results"] == []


def test_a_token_ends_with_its_time_or_its_account(lead, researcher):
    expiring, other = Api(lead.user, days=1), Api(researcher.user)
    expiring("get", "/api/me/")
    lead.user.tokens.update(expires_at=timezone.now() - timedelta(seconds=1))
    expiring("get", "/api/me/", status=401)
    researcher.user.is_active = False
    researcher.user.save()
    other("get", "/api/me/", status=401)


def test_a_bad_token_does_not_fall_back_on_the_session(lead, client_for):
    client = client_for(lead)
    assert client.get("/api/me/", headers={"Authorization": "Bearer é"}).status_code == 401
    assert client.get("/api/me/", headers={"Authorization": "Basic eDp5"}).status_code == 200


def test_use_is_not_written_on_every_request(lead_api, django_assert_num_queries):
    lead_api("get", "")
    with django_assert_num_queries(2):  # the token, and the membership
        lead_api("get", "")


def test_a_token_for_one_project_sees_no_other_and_makes_none(lead, project):
    projects.create(name="Other", slug="other", workflow="qa", lead=lead.user)
    api = Api(lead.user, project=project)
    assert [row["slug"] for row in api("get", "/api/projects/")["results"]] == ["hotels"]
    api("get", "/api/projects/other/", status=404)
    api("post", "/api/projects/", {"name": "New", "workflow": "qa"}, 403)


def test_a_token_leads_to_no_other_token_and_no_password(lead_api, annotator):
    lead_api("post", "/api/tokens/", {"name": "More"}, 403)
    lead_api("post", f"members/{annotator.pk}/password-link/", status=403)


def test_removal_from_a_project_ends_its_tokens(annotator, project):
    limited, general = Api(annotator.user, project=project), Api(annotator.user)
    members.update(annotator, role=Role.ANNOTATOR, is_active=False)
    general("get", "", status=404)
    members.update(annotator, role=Role.ANNOTATOR, is_active=True)
    limited("get", "", status=401)


def test_a_password_reset_by_a_leads_link_ends_every_token(lead, annotator):
    api = Api(annotator.user)
    Client().post(links.reset_path(annotator, lead=lead), PASSWORD)
    api("get", "/api/me/", status=401)


def test_a_first_password_keeps_tokens_and_a_reset_by_the_operators_link_does_not(lead_api, lead):
    for status in (200, 401):
        client = Client()
        client.get(links.sign_in_path(lead.user))
        assert client.post("/password/", PASSWORD).status_code == 302
        lead_api("get", "/api/me/", status=status)


def test_a_crowd_worker_gets_no_token(annotator, project, client_for):
    Worker.objects.create(member=annotator, project=project, platform="prolific")
    assert client_for(annotator).post("/tokens/", {"name": "Bot"}).status_code == 403
    with pytest.raises(InputError, match="crowd worker"):
        tokens.issue(annotator.user, name="Bot")


def test_the_command_prints_a_token(lead, monkeypatch):
    monkeypatch.setattr("sumbench.database.migrate", lambda: None)
    printed = io.StringIO()
    call_command("token", "lead", "--json", "--project=hotels", "--read-only", stdout=printed)
    shown = me(json.loads(printed.getvalue())["token"]).json()["token"]
    assert (shown["project"], shown["is_read_only"]) == ("hotels", True)
    with pytest.raises(CommandError, match="lead is in no project 'other'"):
        call_command("token", "lead", "--project=other")
