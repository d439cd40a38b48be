"""Keeping a study's stored results up to date, and reading them back."""

import hashlib
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from annotation.models import Assignment, Task
from benchmark.models import Study
from benchmark.models.scores import Score
from benchmark.studies import collecting, controls
from jobs.models import Job, State
from jobs.queue import enqueue
from modeling.reports import Cell, Head, Row, Table

JOB = "benchmark.study_results"
# A page reloads when its job ends. While judges work, it would do so without end.
REST = timedelta(minutes=1)


def stamp(study: Study) -> str:
    """Changes with all that results rest on. A revised judgment or score is a new row."""
    runs = [system["run"] for system in study.systems if system["run"]]
    rows = [collecting.counted(study), Score.objects.filter(run__in=runs)]
    totals = [found.aggregate(n=Count("pk"), ids=Sum("pk")) for found in rows]
    facts = [totals, _set_aside(study), [*controls.sentences(study)], bool(study.closed_at)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _set_aside(study: Study) -> list[tuple[str, int]]:
    usual = [Assignment.State.OPEN, Assignment.State.COUNTED, Assignment.State.BARRED]
    others = collecting.assignments(study).exclude(state__in=usual)
    return list(others.values_list("state").annotate(Count("pk")).order_by("state"))


def _is_behind(study: Study, current: str) -> bool:
    if study.results:
        return study.results["stamp"] != current
    return collecting.counted(study).exists()


def is_left_behind(study: Study) -> bool:
    """Whether the project was archived before the results had caught up."""
    return study.version.project.is_archived and _is_behind(study, stamp(study))


def refresh(study: Study) -> Job | None:
    """Return the job that is to bring the results up to date, if they are behind."""
    project = study.version.project
    if project.is_archived or not _is_behind(study, current := stamp(study)):
        return None
    with transaction.atomic():
        project.lock()
        jobs = Job.objects.filter(kind=JOB, scope=project.job_scope, arguments__study_id=study.pk)
        if last := jobs.order_by("-pk").first():
            has_failed = last.state != State.SUCCEEDED and last.arguments["stamp"] == current
            if last.is_active or has_failed:
                return last
            if study.results and last.created_at > timezone.now() - REST and _is_open(study):
                return None
        return enqueue(
            JOB,
            title="Work out a study's results",
            scope=project.job_scope,
            arguments={"study_id": study.pk, "stamp": current},
            link=study.get_absolute_url(),
        )


def _is_open(study: Study) -> bool:
    return Task.objects.filter(stage__in=study.stages.all(), state=Task.State.OPEN).exists()


def table(stored: dict[str, Any]) -> Table:
    """Return a table from its JSON, where named tuples have become lists."""
    rows = [Row(name, [Cell(*cell) for cell in cells]) for name, cells, _ in stored["rows"]]
    heads = [Head(*head) for head in stored["heads"]]
    return Table(stored["corner"], heads, rows, stored["caption"], stored["notes"])
