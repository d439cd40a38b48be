"""The quality controls that a study really used, as sentences for its methods paragraph."""

from collections.abc import Iterator

from django.db.models import Count, Q, QuerySet, Sum

from annotation.crowd import platforms
from annotation.models import Assignment, Desk, Role, Stage, Task, Worker
from benchmark.models import Study
from benchmark.studies import collecting
from benchmark.studies.design import Method
from modeling.formats.names import counted


def sentences(study: Study) -> Iterator[str]:
    for stage in study.stages.all():
        for part in (_practice, _hidden_checks, _stopped, _guidelines):
            for sentence in part(study, stage):
                yield f"In {Method(stage.task_type).label}, {sentence}"
    yield from _recruited(study)
    yield from _not_their_own(study)


def _judgments(study: Study, stage: Stage) -> QuerySet[Assignment]:
    return collecting.assignments(study).filter(stage=stage, state=Assignment.State.COUNTED)


def _answered(stage: Stage, kind: Task.State) -> QuerySet[Assignment]:
    return stage.assignments.filter(state=Assignment.State.CHECKED, task__state=kind)


def _practice(study: Study, stage: Stage) -> Iterator[str]:
    answers = _answered(stage, Task.State.PRACTICE)
    if not (tasks := answers.values("task").distinct().count()):
        return
    takers = stage.desks.filter(member__in=answers.values("member"))
    outcomes = list(takers.values_list("practice", flat=True))
    admitted, failed = (outcomes.count(o) for o in (Desk.Practice.PASSED, Desk.Practice.FAILED))
    others = _judgments(study, stage).exclude(member__in=answers.values("member"))
    untested = others.values("member").distinct().count()
    rest = f", and {counted(untested, 'judge')} worked without it" if untested else ""
    yield (
        f"{counted(len(outcomes), 'candidate')} began a practice round of {counted(tasks, 'task')} "
        f"with feedback and a pass mark of {stage.pass_percent}%, of whom {admitted:,} qualified "
        f"and {failed:,} failed{rest}."
    )


def _hidden_checks(study: Study, stage: Stage) -> Iterator[str]:
    marked = _answered(stage, Task.State.GOLD).exclude(asked=None)
    found = marked.aggregate(
        answers=Count("pk"),
        checks=Count("task", distinct=True),
        rights=Sum("right"),
        asks=Sum("asked"),
    )
    if found["answers"]:
        yield (
            f"{counted(found['checks'], 'hidden check')} with known answers came up "
            f"{counted(found['answers'], 'time')}, with {found['rights'] / found['asks']:.0%} of "
            "the answers right. Checks enter no score or count."
        )


def _stopped(study: Study, stage: Stage) -> Iterator[str]:
    """A rule's reason starts with its stage. A stop elsewhere is no fact of this study."""
    desks = stage.desks.filter(member__stop_reason__startswith=f"{stage}: ")
    if stopped := desks.count():
        kept = _judgments(study, stage).filter(member__in=desks.values("member")).count()
        yield (
            f"the quality rules stopped {counted(stopped, 'judge')}, with "
            f"{counted(kept, 'judgment') if kept else 'no judgment'} of theirs still counted."
        )


def _guidelines(study: Study, stage: Stage) -> Iterator[str]:
    if len(numbers := collecting.guidelines_seen(study, stage)) > 1:
        yield f"judgments were given under {len(numbers)} versions of the guidelines."


def _recruited(study: Study) -> Iterator[str]:
    judges = collecting.counted(study).values("assignment__member")
    for platform in (platforms.PROLIFIC, platforms.MTURK):
        if count := Worker.objects.filter(member__in=judges, platform=platform.key).count():
            yield f"We recruited {counted(count, 'judge')} on {platform.name}."


def _not_their_own(study: Study) -> Iterator[str]:
    found = collecting.counted(study).aggregate(
        by_models=Count("pk", filter=Q(assignment__member__is_model=True)),
        by_leads=Count("pk", filter=Q(assignment__member__role=Role.LEAD)),
        edited=Count("edited_by"),
    )
    if count := found["by_models"]:
        yield f"{counted(count, 'judgment')} came from models, and not from people."
    if count := found["by_leads"]:
        yield f"Project leads, who can look up the systems, gave {counted(count, 'judgment')}."
    if count := found["edited"]:
        yield f"A lead edited {counted(count, 'judgment')}."
