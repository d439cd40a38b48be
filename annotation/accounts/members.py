"""Changing who is in a project, and as what."""

from django.db import transaction

from annotation.engine import slots
from annotation.models import Member, Role, Slot
from modeling.errors import InputError


@transaction.atomic
def update(member: Member, *, role: str, is_active: bool) -> None:
    """Their submitted work stays. Tasks that they can no longer do go back to the others."""
    member.project.lock()
    member.role, member.is_active = role, is_active
    member.save(update_fields=["role", "is_active"])
    if not member.project.members.filter(role=Role.LEAD, is_active=True).exists():
        raise InputError("A project needs a lead. Make someone else a lead first.")
    if not is_active or role == Role.RESEARCHER:
        slots.release(Slot.objects.filter(stage__project=member.project, member=member))
