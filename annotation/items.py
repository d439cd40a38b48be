"""A project's items, in any workflow."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotation import task_types
from annotation.engine import advancing
from annotation.models import Assignment, Item, Project, Stage
from annotation.workflows import WORKFLOWS
from jobs.models import Job
from jobs.queue import enqueue
from modeling.progress import Progress, silent

START = "annotation.start"
# Few enough that annotators, who wait for the same lock on SQLite, notice nothing.
ITEMS_A_TRANSACTION = 10


@dataclass(frozen=True)
class Workload:
    stage: Stage
    tasks: int

    @property
    def responses(self) -> int:
        return self.tasks * self.stage.overlap


def items_url(project: Project) -> str:
    return reverse(WORKFLOWS[project.workflow].items_page, args=[project.slug])


def drafts(project: Project) -> QuerySet[Item]:
    return project.items.filter(state=Item.State.DRAFT)


@transaction.atomic
def discard_drafts(project: Project) -> None:
    project.lock()
    drafts(project).delete()


def request_start(project: Project) -> Job | None:
    """Queue the start of the items that are not started, if there are any."""
    ids = list(drafts(project).order_by("pk").values_list("pk", flat=True))
    if not ids:
        return None
    noun = WORKFLOWS[project.workflow].words.item + pluralize(len(ids))
    return enqueue(
        START,
        title=f"Start {len(ids):,} {noun}",
        scope=project.job_scope,
        arguments={"project_id": project.pk, "item_ids": ids},
        link=items_url(project),
    )


def start(project: Project, item_ids: list[int], progress: Progress = silent) -> int:
    """Open these items to annotators. Return how many were ready to start."""
    started, is_ready = 0, WORKFLOWS[project.workflow].is_ready
    for first in range(0, len(item_ids), ITEMS_A_TRANSACTION):
        progress(first, len(item_ids), "Making tasks")
        with transaction.atomic():
            project.lock()
            batch = drafts(project).filter(pk__in=item_ids[first : first + ITEMS_A_TRANSACTION])
            for item in filter(is_ready, batch.order_by("pk")):
                advancing.advance(item)
                started += 1
    return started


def writers(item: Item) -> list[int]:
    """Return the members who have written any text for an item, counted or not."""
    stages = [stage for stage in item.project.workflow_stages if task_types.of(stage).is_writing]
    written = Assignment.objects.filter(task__item=item, stage__in=stages, revision__gt=0)
    return list(written.values_list("member", flat=True).distinct())
