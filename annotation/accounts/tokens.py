"""Making, checking and revoking API tokens."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation import projects
from annotation.accounts.links import hashed, new_token
from annotation.models import Project, Token
from modeling.errors import InputError

PREFIX = "sumbench_"  # so that a person or a scanner knows one that has leaked
MOST_A_USER = 50
# The last use is written this seldom, so that reading the API is no write.
USE_NOTED_EVERY = timedelta(minutes=10)


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=100, widget=forms.TextInput({"placeholder": "What will use it"})
    )
    project = forms.ModelChoiceField(
        Project.objects.none(), to_field_name="slug", required=False, empty_label="All my projects"
    )
    days = forms.IntegerField(
        label="Days until it expires",
        min_value=1,
        max_value=3650,
        required=False,
        widget=forms.NumberInput({"placeholder": "Never"}),
    )
    is_read_only = forms.BooleanField(label="Read-only: it can change nothing", required=False)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        own = Project.objects.filter(pk__in=projects.memberships(user).values("project"))
        fields["project"].queryset = own.order_by("name")


def may_hold(user: User) -> bool:
    """A crowd worker's account is for one visit in a browser."""
    return not user.memberships.filter(worker__isnull=False).exists()


@transaction.atomic
def issue(
    user: User,
    *,
    name: str,
    project: Project | None = None,
    days: int | None = None,
    is_read_only: bool = False,
) -> tuple[Token, str]:
    """Return a new token and its secret, which cannot be shown again."""
    if not may_hold(user):
        raise InputError("A crowd worker's account cannot have API tokens.")
    if user.tokens.count() >= MOST_A_USER:
        raise InputError(f"An account can have {MOST_A_USER} tokens. Revoke one first.")
    secret = PREFIX + new_token()
    token = user.tokens.create(
        name=name,
        token_hash=hashed(secret),
        project=project,
        is_read_only=is_read_only,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    return token, secret


def use(secret: str) -> Token | None:
    """Return the token that a request shows, if it still works."""
    token = (
        Token.objects.filter(token_hash=hashed(secret)).select_related("user", "project").first()
    )
    if token is None or token.has_expired or not token.user.is_active:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
