"""A project's background jobs, and who may steer them."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.models import Member, Project, Role
from jobs.models import Job, State


def of(project: Project) -> QuerySet[Job]:
    return Job.objects.filter(scope=project.job_scope)


def unfinished_job(project: Project, kind: str) -> Job | None:
    """Return the newest job of a kind, unless it has succeeded and needs no more showing."""
    job = of(project).filter(kind=kind).order_by("pk").last()
    return job if job and job.state != State.SUCCEEDED else None


def may_steer(member: Member, job: Job) -> bool:
    """Whoever may start a kind of job may also cancel and retry it."""
    if member.role == Role.RESEARCHER:
        return job.kind.startswith(settings.RESEARCHER_JOBS)
    return member.is_lead


def steer(member: Member, job_id: int, action: Callable[[Job], None]) -> Job:
    job = get_object_or_404(of(member.project), pk=job_id)
    if not may_steer(member, job):
        raise PermissionDenied
    action(job)
    job.refresh_from_db()
    return job
