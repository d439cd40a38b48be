"""Counting the work in a project's new pairs."""

from collections import Counter

from django.db.models import Count

from annotation.aspects.changes import open_sentences
from annotation.items import Workload, drafts
from annotation.models import Project
from annotation.task_types.sentence_labelling import batch_sizes


def of_drafts(project: Project) -> list[Workload] | None:
    """Return the tasks that starting would make, or None while a sentence has no aspect."""
    sentences = open_sentences(project)
    if sentences.filter(aspect=None).exists():
        return None
    labelling, writing = project.workflow_stages
    rows = sentences.values_list("side__item", "aspect", "side__position").annotate(n=Count("pk"))
    sizes = Counter({(item, aspect, side): count for item, aspect, side, count in rows})
    limit = labelling.options["max_sentences"]
    tasks = sum(
        len(batch_sizes(count, sizes[item, aspect, 1 - side], limit))
        for (item, aspect, side), count in sizes.items()
    )
    return [Workload(labelling, tasks), Workload(writing, drafts(project).count())]
