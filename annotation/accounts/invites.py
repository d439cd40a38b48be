"""Links that let a set number of people join a project."""

from datetime import timedelta

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation import projects
from annotation.accounts.links import hashed, new_token
from annotation.models import Invite, Member, Project, Role
from modeling.errors import InputError


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANNOTATOR)
    places = forms.IntegerField(label="How many people", min_value=1, max_value=1000, initial=3)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=90, initial=7)


def usable() -> QuerySet[Invite]:
    """An invite ends with its time, its places, a revocation, or its issuer's time as lead."""
    return Invite.objects.filter(
        is_revoked=False,
        expires_at__gt=timezone.now(),
        taken__lt=F("places"),
        issuer__is_active=True,
        issuer__role=Role.LEAD,
    ).exclude(project__state=Project.State.ARCHIVED)


def issue(lead: Member, *, role: str, places: int, days: int) -> str:
    """Return the path of a new invite. It cannot be shown again."""
    token = new_token()
    Invite.objects.create(
        project=lead.project,
        issuer=lead,
        role=role,
        places=places,
        token_hash=hashed(token),
        expires_at=timezone.now() + timedelta(days=days),
    )
    return reverse("join", args=[token])


def revoke(invite: Invite) -> None:
    Invite.objects.filter(pk=invite.pk).update(is_revoked=True)


def find(token: str) -> Invite | None:
    return usable().select_related("project").filter(token_hash=hashed(token)).first()


@transaction.atomic
def accept(invite: Invite, user: User) -> Member:
    invite.project.lock()
    if member := invite.project.members.filter(user=user).first():
        if not member.is_active:
            raise InputError("You were removed from this project. Its lead can bring you back.")
        return member
    if not usable().filter(pk=invite.pk).update(taken=F("taken") + 1):
        raise InputError("This invite has just ended. Ask the project's lead for a new one.")
    return projects.add_member(invite.project, user=user, role=invite.role)
