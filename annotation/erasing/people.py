"""Cutting a member loose from their account, and deleting an account that nothing else needs."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from annotation.accounts import members
from annotation.crowd import identity
from annotation.dashboard import earnings, money
from annotation.erasing import files, mentions
from annotation.models import Member
from annotation.review import log
from modeling.errors import InputError


@dataclass(frozen=True)
class Erasure:
    pseudonym: str
    is_account_deleted: bool


def keeps_account(member: Member) -> bool:
    """A lead's reach ends at their project."""
    return member.user.is_superuser or member.user.memberships.exclude(pk=member.pk).exists()


def owed(member: Member) -> str:
    """Return the pay that a member has yet to get, in words, or "" if there is none."""
    account = earnings.own_earnings(member)
    return money.written(account.owed, account.terms.currency) if account and account.owed else ""


@transaction.atomic
def erase_member(member: Member, by: Member) -> Erasure:
    member.project.lock()
    member.refresh_from_db()
    if member.is_erased:
        raise InputError("This person has been erased already.")
    user, is_kept = member.user, keeps_account(member)
    _detach(member, by)
    if not is_kept:
        _delete(user)
    transaction.on_commit(files.purge, robust=True)
    return Erasure(member.pseudonym, is_account_deleted=not is_kept)


@transaction.atomic
def erase_account(user: User) -> dict[str, str]:
    """Erase a person from every project. Return their pseudonym in each, by its slug."""
    memberships = list(user.memberships.select_related("project").order_by("project"))
    if any(member.is_erased for member in memberships):
        raise InputError(f"“{user}” only stands in for somebody who has been erased.")
    for member in memberships:
        try:
            _detach(member, by=None)
        except InputError as error:
            raise InputError(f"{member.project.slug}: {error} Nothing was erased.") from None
    _delete(user)
    transaction.on_commit(lambda: files.purge(whatever_the_size=True))
    return {member.project.slug: member.pseudonym for member in memberships}


def _detach(member: Member, by: Member | None) -> None:
    user, project = member.user, member.project
    names = [user.username, *(pk for _, pk in identity.platform_ids([member]).values())]
    members.update(member, role=member.role, is_active=False)
    identity.forget(member)
    member.desks.update(current=None, has_sent_back=False)
    mentions.drop_notes(member)
    mentions.replace(member, names)
    member.user, member.is_erased, member.stop_reason = _stand_in(member), True, ""
    member.save(update_fields=["user", "is_erased", "stop_reason"])
    log.record(project, by, "Erased a person's identity", member=member)


def _stand_in(member: Member) -> User:
    """People cannot choose a name with a space in it, and nobody can sign in to these."""
    name = f"{member.pseudonym} (erased)"
    return User.objects.filter(username=name).first() or (
        User.objects.create_user(name, is_active=False)
    )


def _delete(user: User) -> None:
    """Its password, tokens and sign-in links go with it."""
    mentions.clear_sessions(user)
    user.delete()
