"""Where the work stands, for leads and for dataset versions."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, Func, IntegerField, OuterRef, QuerySet, Subquery

from annotation.engine import claiming, slots, tallies
from annotation.models import Assignment, Item, Member, Project, Slot, Stage, Task
from annotation.models.tasks import FLAGGED, STALE
from modeling import agreement


@dataclass(frozen=True)
class StageStatus:
    stage: Stage
    tasks: int
    resolved: int
    responses: int
    responses_wanted: int
    items_waiting: int  # in earlier stages
    kappa: float | None


def tasks_in_play(project: Project) -> QuerySet[Task]:
    states = (Task.State.OPEN, Task.State.TIED, Task.State.RESOLVED)
    tasks = Task.objects.filter(stage__project=project, state__in=states)
    return tasks.exclude(item__state=Item.State.WITHDRAWN)


def stage_status(stage: Stage) -> StageStatus:
    counts = tallies.total(tallies.by_topic([stage])[stage.pk].values())
    return StageStatus(
        stage=stage,
        tasks=int(counts[tallies.TASKS]),
        resolved=int(counts[Task.State.RESOLVED]),
        responses=int(counts[tallies.RESPONSES]),
        responses_wanted=int(counts[tallies.PLACES]),
        items_waiting=waiting_for(stage).count(),
        kappa=agreement.kappa(counts),
    )


def waiting_for(stage: Stage) -> QuerySet[Item]:
    """Return the items that have yet to reach a stage."""
    earlier = Item.objects.filter(project=stage.project_id, stage__position__lt=stage.position)
    return earlier.none() if stage.is_standalone else earlier


def short_of_people(stage: Stage) -> QuerySet[Task]:
    """Return the open tasks that too few may still do, since some are barred or were rejected."""
    people = [m.pk for m in Member.objects.filter(project=stage.project_id) if m.may_work_in(stage)]
    ruled_out = stage.assignments.filter(
        state__in=(Assignment.State.REMOVED, Assignment.State.BARRED)
    )
    spent = Assignment.objects.filter(member__in=people, state__in=claiming.SETTLED)
    unfilled = Slot.objects.filter(state__in=slots.UNFILLED)
    tasks = stage.tasks.filter(state=Task.State.OPEN, pk__in=ruled_out.values("task"))
    return tasks.alias(wanted=_count(unfilled), spent=_count(spent)).filter(
        wanted__gt=len(people) - F("spent")
    )


def _count(rows: QuerySet[Any]) -> Subquery:
    counted = rows.filter(task=OuterRef("pk")).annotate(n=Func("pk", function="COUNT"))
    return Subquery(counted.values("n"), output_field=IntegerField())


def needing_review(project: Project) -> dict[str, QuerySet[Task]]:
    tasks = tasks_in_play(project)
    assignments = Assignment.objects.filter(stage__project=project)
    skips = assignments.filter(state=Assignment.State.SKIPPED)
    unfilled = Slot.objects.filter(task=OuterRef("pk"), state__in=slots.UNFILLED)
    short = [
        pk
        for stage in project.stages.all()
        for pk in short_of_people(stage).values_list("pk", flat=True)[:1000]
    ]
    return {
        "stuck": tasks.filter(pk__in=short),
        "tied": tasks.filter(state=Task.State.TIED),
        "stale": tasks.filter(STALE),
        "flagged": tasks.filter(pk__in=assignments.filter(FLAGGED).values("task")),
        "skipped": tasks.filter(Exists(unfilled), pk__in=skips.values("task")),
    }


def unfinished(project: Project) -> dict[int, str]:
    """Return the items that a dataset must leave out, by id, each with its reason."""
    states = {
        Item.State.DRAFT.value: "Not started",
        Item.State.WITHDRAWN.value: "Removed by a lead",
    }
    idle = project.items.filter(state__in=states).values_list("pk", "state")
    reasons = {pk: states[state] for pk, state in idle}
    empty = project.items.filter(state=Item.State.DONE, references__isnull=True)
    reasons |= dict.fromkeys(empty.values_list("pk", flat=True), "Nothing was written for it")
    tasks = tasks_in_play(project).filter(stage__is_standalone=False)
    # Later lines win, so an item's earliest obstacle is the one named.
    for item, stage in tasks.filter(STALE).values_list("item", "stage__name"):
        reasons[item] = f"{stage} is stale: an earlier result changed after it began"
    for state, wording in ((Task.State.TIED, "tied"), (Task.State.OPEN, "open")):
        counts = tasks.filter(state=state).values_list("item", "stage__name").annotate(Count("pk"))
        for item, stage, count in counts.order_by("-stage__position"):
            reasons[item] = f"{stage}: {count} task{'s' * (count > 1)} still {wording}"
    return reasons
