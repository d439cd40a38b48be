"""One-time sign-in links: the owner's way in, and a lead's way to reset a password."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.models import Member, Role, SignInLink
from modeling.errors import InputError

LIFETIME = timedelta(hours=24)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def owner() -> User:
    """Return the account of whoever runs this site, made without a password on first use."""
    return User.objects.filter(is_superuser=True).order_by("pk").first() or (
        User.objects.create_superuser("owner")
    )


@transaction.atomic
def sign_in_path(user: User, *, issuer: User | None = None) -> str:
    """Return the path of a new link for this user, and end their earlier ones."""
    if user.memberships.filter(worker__isnull=False).exists():
        raise InputError("A crowd worker has no password. The Crowd page makes a new resume code.")
    token = new_token()
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(
        user=user, issuer=issuer, token_hash=hashed(token), expires_at=timezone.now() + LIFETIME
    )
    return reverse("sign_in_link", args=[token])


def may_reset(issuer: User, user: User) -> bool:
    """A reset link opens the whole account, so the issuer must lead all that it reaches."""
    if issuer.is_superuser:
        return True
    led = issuer.memberships.filter(role=Role.LEAD, is_active=True).values("project")
    elsewhere = user.memberships.filter(is_active=True).exclude(project__in=led)
    return not user.is_superuser and not elsewhere.exists()


def reset_path(member: Member, *, lead: Member) -> str:
    if not may_reset(lead.user, member.user):
        raise InputError(
            f"The account {member} reaches further than the projects that you lead, so you cannot "
            f"reset its password. Whoever runs this site can: sumbench sign-in-link {member}"
        )
    return sign_in_path(member.user, issuer=lead.user)


def find(token: str) -> SignInLink | None:
    link = SignInLink.objects.filter(token_hash=hashed(token)).select_related("user").first()
    if link is None or link.has_expired or (link.issuer and not may_reset(link.issuer, link.user)):
        return None
    return link


def spend(link: SignInLink) -> bool:
    """Use a link up. Of two requests at once, only one is told that it did."""
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    return bool(deleted)
