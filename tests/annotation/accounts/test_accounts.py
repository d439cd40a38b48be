import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation import projects
from annotation.accounts import invites, links, members
from annotation.models import Invite, Role, SignInLink
from modeling.errors import InputError

PASSWORD = "a long enough phrase"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def sign_up(path, name):
    return Client().post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def is_signed_in(client):
    return client.get("/").status_code == 200


@pytest.fixture
def invite(lead):
    return invites.issue(lead, role=Role.RESEARCHER, places=2, days=1)


def test_an_invite_admits_as_many_as_it_has_places(project, invite):
    assert [sign_up(invite, name).status_code for name in "xyz"] == [302, 302, 410]
    assert project.members.filter(role=Role.RESEARCHER).count() == 2
    assert not User.objects.filter(username="z").exists()
    assert invite.split("/")[-2] not in Invite.objects.get().token_hash


@pytest.mark.parametrize("ending", ["expiry", "revocation", "issuer leaves"])
def test_an_ended_invite_admits_nobody(project, lead, join, client_for, invite, ending):
    if ending == "expiry":
        Invite.objects.update(expires_at=timezone.now())
    elif ending == "revocation":
        client_for(lead).post(
            reverse("invite_revoke", args=[project.slug, Invite.objects.get().pk])
        )
    else:
        join("successor", Role.LEAD)
        members.update(lead, role=Role.LEAD, is_active=False)
    response = sign_up(invite, "x")
    assert response.status_code == 410
    assert project.name not in response.text


def test_an_invite_changes_no_members_role_and_readmits_nobody(annotator, client_for, invite):
    client_for(annotator).post(invite)
    annotator.refresh_from_db()
    assert (annotator.role, Invite.objects.get().taken) == (Role.ANNOTATOR, 0)
    members.update(annotator, role=annotator.role, is_active=False)
    assert client_for(annotator).post(invite).status_code == 410


def test_a_project_keeps_a_lead(lead):
    with pytest.raises(InputError, match="needs a lead"):
        members.update(lead, role=Role.ANNOTATOR, is_active=True)
    lead.refresh_from_db()
    assert lead.is_lead


def test_the_owner_has_no_password_and_a_link_that_works_once(db):
    assert not links.owner().has_usable_password()
    path, first, second = links.sign_in_path(links.owner()), Client(), Client()
    first.get(path), second.get(path)
    assert (is_signed_in(first), is_signed_in(second)) == (True, False)
    first.post(reverse("password"), NEW_PASSWORD)
    assert second.login(username="owner", password=PASSWORD)
    assert "old_password" in first.get(reverse("password")).text


def test_an_expired_link_signs_nobody_in(db, client):
    path = links.sign_in_path(links.owner())
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(path).status_code == 410


def test_a_reset_link_survives_a_preview_and_ends_other_sessions(lead, annotator, client_for):
    elsewhere, path, client = (
        client_for(annotator),
        links.reset_path(annotator, lead=lead),
        Client(),
    )
    client.get(path)
    assert not is_signed_in(client)
    client.post(path, NEW_PASSWORD)
    assert (is_signed_in(client), is_signed_in(elsewhere)) == (True, False)
    assert Client().post(path, NEW_PASSWORD).status_code == 410


def test_a_lead_cannot_reach_another_project_through_a_reset(project, lead, annotator, client):
    earlier = links.reset_path(annotator, lead=lead)
    projects.create(name="Other", slug="other", workflow="comparative", lead=annotator.user)
    assert client.get(earlier).status_code == 410
    owner = projects.add_member(project, user=links.owner(), role=Role.ANNOTATOR)
    for member in (annotator, owner):
        with pytest.raises(InputError, match="cannot reset"):
            links.reset_path(member, lead=lead)


def test_only_leads_make_projects(lead, annotator, client_for):
    form = {"name": "Hotels", "workflow": "comparative"}
    assert client_for(annotator).post(reverse("project_new"), form).status_code == 403
    assert "/hotels-2/" in client_for(lead).post(reverse("project_new"), form).url
