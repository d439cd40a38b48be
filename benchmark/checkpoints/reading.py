"""Finding a project's checkpoints, and reading their files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db.models import QuerySet

from annotation.models import Project
from benchmark.checkpoints import scratch, storage
from benchmark.models import Checkpoint
from modeling.errors import InputError


def usable(project: Project) -> QuerySet[Checkpoint]:
    """Return those that are finished and not pruned, the newest first."""
    finished = project.checkpoints.filter(finished_at__isnull=False, pruned_at=None)
    listed = finished.select_related("run__version__project").defer(*Checkpoint.BULKY)
    return listed.order_by("-finished_at", "-pk")


def check_usable(checkpoint: Checkpoint) -> None:
    if not checkpoint.is_usable:
        state = "has been pruned" if checkpoint.finished_at else "is not trained yet"
        raise InputError(f"The checkpoint of {checkpoint} {state}.")


@contextmanager
def opened(checkpoint: Checkpoint) -> Iterator[Path]:
    """Copy a checkpoint from the storage into a local folder, which lasts as long as the block."""
    check_usable(checkpoint)
    with scratch.folder() as folder:
        storage.fetch(checkpoint, folder)
        yield folder
