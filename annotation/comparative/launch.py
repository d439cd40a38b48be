"""Counting the work in a project's new pairs, and starting it."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet

from annotation.aspects.changes import open_sentences
from annotation.engine import advancing
from annotation.models import Item, Project, Sentence, Stage
from annotation.task_types.sentence_labelling import batch_sizes
from modeling.progress import Progress, silent


@dataclass(frozen=True)
class Workload:
    stage: Stage
    tasks: int

    @property
    def responses(self) -> int:
        return self.tasks * self.stage.overlap


def drafts(project: Project) -> QuerySet[Item]:
    return project.items.filter(state=Item.State.DRAFT)


@transaction.atomic
def discard_drafts(project: Project) -> None:
    project.lock()
    drafts(project).delete()


def ungrouped(project: Project) -> QuerySet[Sentence]:
    return open_sentences(project).filter(aspect=None)


def workload(project: Project) -> list[Workload]:
    """Return the tasks that starting would make, once every sentence has an aspect."""
    labelling, writing = project.stages.all()
    sentences = open_sentences(project)
    rows = sentences.values_list("side__item", "aspect", "side__position").annotate(n=Count("pk"))
    sizes = Counter({(item, aspect, side): count for item, aspect, side, count in rows})
    limit = labelling.options["max_sentences"]
    tasks = sum(
        len(batch_sizes(count, sizes[item, aspect, 1 - side], limit))
        for (item, aspect, side), count in sizes.items()
    )
    return [Workload(labelling, tasks), Workload(writing, drafts(project).count())]


def start(project: Project, item_ids: list[int], progress: Progress = silent) -> int:
    """Open these pairs to annotators, one transaction each. Return how many were started."""
    started = 0
    for done, item_id in enumerate(item_ids):
        progress(done, len(item_ids), "Making tasks")
        with transaction.atomic():
            project.lock()
            item = drafts(project).filter(pk=item_id).first()
            if item and not Sentence.objects.filter(side__item=item, aspect=None).exists():
                advancing.advance(item)
                started += 1
    return started
