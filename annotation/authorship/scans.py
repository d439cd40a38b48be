"""Asking for a scan of a stage's writing, and knowing whether the last one is up to date."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max, Q, Sum
from django.urls import reverse
from django.utils import timezone

from annotation import project_jobs, task_types
from annotation.engine import tallies
from annotation.models import Project, Stage, WritingScan
from annotation.task_types.writing import Writing
from jobs.models import Job, State
from jobs.queue import enqueue

SCAN = "annotation.scan_writing"
# The page reloads when its job ends. While people write, that alone must not start the next.
LEAST_REST = timedelta(seconds=5)


@dataclass(frozen=True)
class Standing:
    scan: WritingScan | None
    job: Job | None  # the newest
    mark: str  # empty if nothing has been written

    @property
    def is_behind(self) -> bool:
        return self.mark != (self.scan.mark if self.scan else "")


def stages(project: Project) -> list[Stage]:
    return [stage for stage in project.stages.all() if task_types.of(stage).is_writing]


def stage(project: Project, key: str) -> Stage:
    found = project.stages.get(key=key)
    if not task_types.of(found).is_writing:
        raise Stage.DoesNotExist
    return found


def writing_of(stage: Stage) -> Writing:
    kind = task_types.of(stage)
    assert isinstance(kind, Writing)
    return kind


def mark_of(stage: Stage) -> str:
    """Return a text that changes with each response, revision and rejection, but reads none."""
    models = Q(member__is_model=True)
    desks = stage.desks.filter(done__gt=0).aggregate(
        done=Sum("done"),
        last=Max("last_at"),
        models=Sum("member", filter=models),
        people=Count("pk"),
    )
    counted = tallies.total(tallies.by_topic([stage])[stage.pk].values())[tallies.RESPONSES]
    return " ".join(map(str, [*desks.values(), counted])) if desks["people"] else ""


def newest(stage: Stage) -> WritingScan | None:
    return stage.writing_scans.exclude(finished_at=None).order_by("pk").last()


def _newest_job(stage: Stage) -> Job | None:
    jobs = project_jobs.of(stage.project).filter(kind=SCAN, arguments__stage_id=stage.pk)
    return jobs.order_by("pk").last()


def standing(stage: Stage) -> Standing:
    return Standing(newest(stage), _newest_job(stage), mark_of(stage))


def catch_up(stage: Stage) -> Standing:
    """Start a scan if there is new writing. One that failed or was cancelled waits for a lead."""
    now = standing(stage)
    if now.is_behind and _is_rested(now.job) and not stage.project.is_archived:
        return Standing(now.scan, request(stage), now.mark)
    return now


def _is_rested(job: Job | None) -> bool:
    """A long scan rests for as long as it ran, so that other jobs get their turn."""
    if job is None:
        return True
    if job.state != State.SUCCEEDED or not (job.started_at and job.finished_at):
        return False
    return timezone.now() > job.finished_at + max(job.finished_at - job.started_at, LEAST_REST)


@transaction.atomic
def request(stage: Stage) -> Job:
    project = stage.project
    project.lock()
    if (job := _newest_job(stage)) and job.is_active:
        return job
    return enqueue(
        SCAN,
        title=f"Look through the responses in {stage.name.lower()}",
        scope=project.job_scope,
        arguments={"stage_id": stage.pk},
        link=reverse("writing", args=[project.slug, stage.key]),
    )
