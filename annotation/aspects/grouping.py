"""Giving an aspect to each sentence of the pairs that have not started."""

from collections import defaultdict
from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.urls import reverse

from annotation.aspects.changes import locked, mark_stale, open_sentences, training_of
from annotation.models import Aspect, AspectTraining, Project, Sentence
from jobs.models import ACTIVE, Job, State
from jobs.queue import enqueue
from modeling.progress import Progress, silent

if TYPE_CHECKING:
    from annotation.aspects.classifiers import ProjectClassifier

GROUPING = "annotation.aspects.group"
RETRAINING = "annotation.aspects.retrain"
_IDS_A_QUERY = 500

Placements = dict[int, tuple[Aspect, int | None]]  # by sentence


def request_grouping(project: Project) -> Job | None:
    """Return a queued job for the sentences without an aspect, or None if there are none."""
    with locked(project):
        if not _ungrouped(project).exists():
            return None
        return _request(project, GROUPING, "Group sentences by aspect")


def request_retraining(project: Project, *, encoder: str) -> Job:
    with locked(project):
        chosen = AspectTraining.objects.filter(pk=training_of(project).pk)
        if chosen.exclude(encoder=encoder).update(encoder=encoder):
            mark_stale(project)
        return _request(project, RETRAINING, "Retrain the aspects and regroup")


def latest_grouping(project: Project) -> Job | None:
    """Return the grouping or retraining under way, or else the last one."""
    jobs = Job.objects.filter(scope=project.job_scope, kind__in=[GROUPING, RETRAINING])
    return jobs.filter(state__in=ACTIVE).order_by("pk").first() or jobs.order_by("pk").last()


def group_sentences(project: Project, progress: Progress = silent) -> int:
    """Group the sentences that have no aspect yet, and return how many."""
    from annotation.aspects import classifiers

    grouped = 0
    # Again, if pairs were added or an aspect was deleted while the classifier ran.
    while _ungrouped(project).exists():
        grouped += _group(_ungrouped(project), classifiers.current(project, progress), progress)
    return grouped


def retrain_and_regroup(project: Project, progress: Progress = silent) -> int:
    """Learn from the present aspects and labels. Return how many sentences changed aspect."""
    from annotation.aspects import classifiers

    changed = _group(_unmoved(project), classifiers.retrain(project, progress), progress)
    return changed + group_sentences(project, progress)


def _request(project: Project, kind: str, title: str) -> Job:
    waiting = Job.objects.filter(scope=project.job_scope, kind=kind, state=State.QUEUED).first()
    return waiting or enqueue(
        kind,
        title=title,
        scope=project.job_scope,
        arguments={"project_id": project.pk},
        link=reverse("aspects", args=[project.slug]),
    )


def _ungrouped(project: Project) -> QuerySet[Sentence]:
    return open_sentences(project).filter(aspect=None)


def _unmoved(project: Project) -> QuerySet[Sentence]:
    return open_sentences(project).filter(move=None)


def _group(sentences: QuerySet[Sentence], trained: "ProjectClassifier", progress: Progress) -> int:
    project = trained.project
    texts = dict(sentences.values_list("pk", "text"))
    placements = dict(zip(texts, trained.place(list(texts.values()), progress), strict=True))
    with locked(project):
        # Asked again under the lock: a pair may have started, or a sentence been moved.
        before = dict(sentences.values_list("pk", "aspect"))
        present = set(Aspect.objects.filter(project=project))
        placements = {pk: to for pk, to in placements.items() if pk in before and to[0] in present}
        _write(placements)
        grouped = _unmoved(project).exclude(aspect=None).count()
        if grouped == len(placements):
            AspectTraining.objects.filter(project=project).update(applied_revision=trained.revision)
    return sum(before[pk] != aspect.pk for pk, (aspect, _) in placements.items())


def _write(placements: Placements) -> None:
    """Write with a query for each aspect and percentage, which is far fewer than a row each."""
    groups = defaultdict(list)
    for pk, placement in placements.items():
        groups[placement].append(pk)
    for (aspect, confidence), ids in groups.items():
        for start in range(0, len(ids), _IDS_A_QUERY):
            batch = Sentence.objects.filter(pk__in=ids[start : start + _IDS_A_QUERY])
            batch.update(aspect=aspect, confidence=confidence)
