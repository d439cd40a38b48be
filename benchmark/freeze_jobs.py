"""Having a worker freeze a version."""

from django.db import transaction
from django.urls import reverse

from annotation.models import Item, Project
from jobs.models import Job
from jobs.queue import enqueue

KIND = "benchmark.freeze"


def finished_items(project: Project) -> int:
    return project.items.filter(state=Item.State.DONE).count()


def last(project: Project) -> Job | None:
    return Job.objects.filter(scope=project.job_scope, kind=KIND).order_by("pk").last()


@transaction.atomic
def start(project: Project, *, shares: dict[str, int], seed: int) -> Job:
    """Return a new job, or the one that is under way."""
    project.lock()
    if (job := last(project)) and job.is_active:
        return job
    return enqueue(
        KIND,
        title="Freeze a version",
        scope=project.job_scope,
        arguments={"project_id": project.pk, "shares": shares, "seed": seed},
        link=reverse("versions", args=[project.slug]),
    )
