"""Where the work stands, for leads and for dataset versions."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet

from annotation.engine import queues, tallies
from annotation.models import Item, Project, Stage, Task
from annotation.models.tasks import STALE
from modeling import agreement

COUNT_LIMIT = 200
IN_PLAY = (Task.State.OPEN, Task.State.TIED, Task.State.RESOLVED)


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
    tasks = Task.objects.filter(stage__project=project, state__in=IN_PLAY)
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


def queue_counts(stages: list[Stage], *, undecided_only: bool = False) -> dict[str, int]:
    """Count the tasks of each review queue, up to COUNT_LIMIT."""
    wanted = (q for q in queues.QUEUES.values() if q.needs_decision or not undecided_only)
    return {queue.key: queue.count(stages, COUNT_LIMIT) for queue in wanted}


def review_counts(project: Project) -> dict[str, int]:
    return queue_counts(list(project.stages.defer("guidelines")), undecided_only=True)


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
