"""Changing who is in a project, and as what."""

from django.db import transaction

from annotation.engine import slots
from annotation.models import Member, Role
from modeling.errors import InputError


@transaction.atomic
def update(member: Member, *, role: str, is_active: bool) -> None:
    """Their submitted work stays. Tasks that they can no longer do go back to the others."""
    if role != Role.ANNOTATOR and hasattr(member, "worker"):
        raise InputError("A crowd worker has no account. Send them an invite for another role.")
    member.project.lock()
    if is_active and member.is_erased:
        raise InputError("This person has been erased. They can join afresh with an invite.")
    member.role, member.is_active = role, is_active
    member.save(update_fields=["role", "is_active"])
    if not member.project.members.filter(role=Role.LEAD, is_active=True).exists():
        raise InputError("A project needs a lead. Make someone else a lead first.")
    if not is_active:
        member.user.tokens.filter(project=member.project).delete()
    slots.release_held_by(member)


def mark_as_writer(member: Member, is_writer: bool) -> None:
    member.is_writer = is_writer
    member.save(update_fields=["is_writer"])
    slots.release_held_by(member)
