from django import template
from django.conf import settings

from annotation.models import Member, Role
from jobs.models import Job

register = template.Library()


@register.filter
def may_steer(member: Member, job: Job) -> bool:
    """Whoever may start a kind of job may also cancel and retry it."""
    if member.role == Role.RESEARCHER:
        return job.kind.startswith(settings.RESEARCHER_JOBS)
    return member.is_lead
