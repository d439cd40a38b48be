"""Accounts that a model or a program works under."""

from django.db import transaction

from annotation.models import Member
from annotation.review import log


@transaction.atomic
def mark(member: Member, by: Member, *, is_model: bool) -> None:
    member.is_model = is_model
    if Member.objects.filter(pk=member.pk, is_model=not is_model).update(is_model=is_model):
        summary = f"Marked an account as {'a model or program' if is_model else 'a person'}"
        log.record(member.project, by, summary, member=member)
