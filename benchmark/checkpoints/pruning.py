"""Deleting the files of old checkpoints. Their rows stay, with the curve and the record."""

from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotation.models import Project
from benchmark.checkpoints import storage
from benchmark.checkpoints.reading import check_usable, usable
from benchmark.models import Checkpoint
from jobs.models import ACTIVE, Job

# Of runs that failed or were cancelled. Each holds an optimizer, so is thrice a checkpoint's size.
RESUME_STATES_KEPT = 3


@transaction.atomic
def prune(project: Project) -> None:
    project.lock()
    idle = project.checkpoints.exclude(pk__in=_ids(needed(project)))
    abandoned = idle.filter(finished_at=None)
    abandoned.update(attempt=F("attempt") + 1)  # which gives up what a kill left half stored
    resumable = _ids(abandoned.exclude(files={}).order_by("-saved_at", "-pk"))
    old = _ids(usable(project))[settings.CHECKPOINTS_KEPT :] + resumable[RESUME_STATES_KEPT:]
    idle.filter(pk__in=old, is_kept=False).update(
        files={}, corpus=None, pruned_at=timezone.now(), attempt=F("attempt") + 1
    )
    sweep_on_commit(project.pk)


def needed(project: Project) -> QuerySet[Checkpoint]:
    """Return those that a waiting or running job trains or reads: a run's, or Compare's."""
    given = list(Job.objects.filter(state__in=ACTIVE).values_list("arguments", flat=True))
    runs = [arguments["run_id"] for arguments in given if "run_id" in arguments]
    writers = {arguments["question"]["writer"] for arguments in given if "question" in arguments}
    compared = [pk for pk in _ids(usable(project)) if f"checkpoint-{pk}" in writers]
    return project.checkpoints.filter(Q(run__in=runs) | Q(decodings__in=runs) | Q(pk__in=compared))


def place(checkpoint: Checkpoint) -> int:
    """Return where a usable checkpoint stands among its project's, the newest being 1."""
    return usable(checkpoint.project).filter(finished_at__gt=checkpoint.finished_at).count() + 1


@transaction.atomic
def keep(checkpoint: Checkpoint, *, is_kept: bool) -> None:
    checkpoint.project.lock()
    checkpoint.refresh_from_db(fields=["finished_at", "pruned_at"])
    check_usable(checkpoint)
    checkpoint.is_kept = is_kept
    checkpoint.save(update_fields=["is_kept"])


def sweep_on_commit(project_id: int) -> None:
    transaction.on_commit(partial(storage.sweep, project_id), robust=True)


def after_removal(instance: Checkpoint, **_: Any) -> None:
    """Take the files with the row, whether its run or its project was removed."""
    sweep_on_commit(instance.project_id)


def _ids(checkpoints: QuerySet[Checkpoint]) -> list[int]:
    return list(checkpoints.values_list("pk", flat=True))
