"""What every change to a project's aspects or labels has in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.models import AspectTraining, Item, Project, Sentence


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Take turns with other changes, and with the start of annotation."""
    with transaction.atomic():
        project.lock()
        yield


def training_of(project: Project) -> AspectTraining:
    return AspectTraining.objects.get_or_create(project=project)[0]


def mark_stale(project: Project) -> None:
    """Record that the classifier has something new to learn."""
    AspectTraining.objects.filter(pk=training_of(project).pk).update(revision=F("revision") + 1)


def open_sentences(project: Project) -> QuerySet[Sentence]:
    """The sentences whose aspect may still change, since no task has been built from them."""
    return Sentence.objects.filter(side__item__project=project, side__item__state=Item.State.DRAFT)
