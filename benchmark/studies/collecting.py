"""A study's counted judgments, with the systems put back behind the blind screens."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet

from annotation.models import Assignment, Response, Stage
from benchmark.models import Study, Trial
from benchmark.studies.design import Method
from modeling.studies.judgments import Choice, Grade


@dataclass(frozen=True)
class Judgment:
    trial: Trial  # its method, entry and part
    criterion: str  # empty for overlap and support
    verdict: Choice | Grade
    submitted_at: datetime


def counted(study: Study) -> QuerySet[Response]:
    return Response.objects.filter(
        assignment__stage__in=study.stages.all(),
        assignment__state=Assignment.State.COUNTED,
        revision=F("assignment__revision"),
    )


def assignments(study: Study) -> QuerySet[Assignment]:
    """Those of its own tasks. Its stages also hold hidden checks and practice."""
    return Assignment.objects.filter(task__trial__study=study)


def guidelines_seen(study: Study, stage: Stage) -> list[int]:
    """Return the numbers of the versions that counted judgments were given under, where known."""
    own = counted(study).filter(assignment__stage=stage)
    return sorted(filter(None, own.values_list("guidelines_version", flat=True).distinct()))


def judgments(study: Study) -> Iterator[Judgment]:
    trials = {trial.task_id: trial for trial in study.trials.select_related("entry")}
    rows = counted(study).order_by("assignment__task", "assignment__member__pseudonym")
    for task, judge, answer, time in rows.values_list(
        "assignment__task", "assignment__member__pseudonym", "data", "created_at"
    ):
        trial = trials[task]
        for criterion, verdict in _verdicts(trial, judge, answer["verdicts"]):
            yield Judgment(trial, criterion, verdict, time)


def _verdicts(
    trial: Trial, judge: str, verdicts: list[list]
) -> Iterator[tuple[str, Choice | Grade]]:
    origin = (trial.entry.key, str(trial.pk), judge)
    shown = tuple(map(tuple, trial.shown))
    for subject, *values in verdicts:
        if trial.method == Method.BEST_WORST:
            yield subject, Choice(*origin, shown, *values)
        elif trial.method == Method.RATINGS:
            yield subject, Grade(*origin, shown[0], "", *values)
        else:
            yield "", Grade(*origin, shown[0], subject, *values)
