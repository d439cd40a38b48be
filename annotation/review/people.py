"""Stopping a person, letting them go on, and removing their work. All of it can be undone."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from annotation.engine import rejecting, stopping
from annotation.models import Assignment, LogEntry, Member, Stage, Task
from annotation.review import journal, log, reverting
from jobs.models import Job
from jobs.queue import enqueue, withdraw
from modeling.errors import InputError
from modeling.progress import Progress, silent

PUT_BACK = "annotation.put_back"
TRACED = 100  # responses, to the items and later tasks that they touch


@dataclass(frozen=True)
class Reach:
    """What removing somebody's work in one stage would touch."""

    stage: Stage
    counted: int
    uncounted: int  # late or sent back
    items: int
    later: int  # tasks of later stages that have begun

    @property
    def is_partial(self) -> bool:
        """Whether `items` and `later` are only the least that there are."""
        return self.counted > TRACED


@dataclass
class Restored:
    tasks: int = 0
    crowded_out: int = 0  # responses that are kept as late
    refused: int = 0


def stop(member: Member, by: Member) -> None:
    if stopping.stop(member, "Stopped by a lead.", by) is None:
        raise InputError(f"{member} is stopped already.")


@transaction.atomic
def resume(member: Member, by: Member) -> None:
    member.refresh_from_db(fields=["stop_reason"])
    if not (reason := member.stop_reason):
        raise InputError(f"{member} is not stopped.")
    excused = list(member.desks.values_list("pk", "excused_until"))
    undo = {
        "kind": "resume",
        "reason": reason,
        "excused": excused,
        "offered": stopping.resume(member),
    }
    log.record(member.project, by, "Resumed them.", member=member, undo=undo)


def _person_of(entry: LogEntry) -> Member:
    log.refuse_if_overtaken(entry, ["stop", "resume"], member=entry.member)
    assert entry.member
    return entry.member


@log.undoes("stop")
def _undo_stop(entry: LogEntry) -> str | None:
    member = _person_of(entry)
    if entry.actor is None:  # or the same responses would stop them again
        stopping.excuse(member)
    stopping.lift(member)
    removals = member.project.log.filter(member=member, undo__kind="remove_work", is_undone=False)
    return (
        "Their removed work stays removed." if removals.filter(pk__gt=entry.pk).exists() else None
    )


@log.undoes("resume")
def _undo_resume(entry: LogEntry) -> None:
    member, undo = _person_of(entry), entry.undo or {}
    for desk, until in undo["excused"]:
        member.desks.filter(pk=desk).update(excused_until=until)
    untouched = member.assignments.filter(pk__in=undo["offered"], state=Assignment.State.OPEN)
    untouched.update(state=Assignment.State.REMOVED)
    stopping.block(member, undo["reason"])


def _removable(member: Member, stage_id: int | None) -> QuerySet[Assignment]:
    stages = member.project.stages.filter(is_closed=False)
    chosen = stages.filter(pk=stage_id) if stage_id else stages
    # As an exclusion, so that the database starts from the person and not from the state.
    others = set(Assignment.State) - set(rejecting.STANDING)
    return member.assignments.filter(stage__in=chosen).exclude(state__in=sorted(others))


def reach(member: Member) -> list[Reach]:
    work = _removable(member, None)
    counts = Counter(
        {(s, state): n for s, state, n in work.values_list("stage", "state").annotate(Count("pk"))}
    )
    found = []
    for stage in member.project.stages.filter(is_closed=False):
        counted, *others = (counts[stage.pk, state] for state in rejecting.STANDING)
        sample = work.filter(stage=stage).exclude(state__in=rejecting.STANDING[1:])
        items = set(sample.values_list("task__item", flat=True)[:TRACED]) - {None}
        found.append(Reach(stage, counted, sum(others), len(items), _built_on(stage, items)))
    return [part for part in found if part.counted or part.uncounted]


def _built_on(stage: Stage, item_ids: set[int]) -> int:
    later = Task.objects.filter(item__in=item_ids, stage__position__gt=stage.position)
    begun = later.filter(Exists(Assignment.objects.filter(task=OuterRef("pk"))))
    return begun.exclude(state=Task.State.RETIRED).count()


def remove_work(member: Member, by: Member, stage: Stage | None = None) -> Job:
    """Have a job take their responses out of one stage, or out of all that are not closed."""
    if stage and stage.is_closed:
        raise InputError("This stage is closed, so its responses stay as they are.")
    if not _removable(member, stage.pk if stage else None).exists():
        raise InputError(f"{member} has no responses left to remove there.")
    return stopping.queue_reopening(member, by, stage)


def carry_out_removal(entry: LogEntry, progress: Progress = silent) -> int:
    """Return how many responses were removed. Each is a transaction, so a retry goes on."""
    assert entry.member
    assert entry.undo
    work = _removable(entry.member, entry.undo["stage"]).filter(pk__lte=entry.undo["until"])
    work = work.exclude(task__in=entry.steps.values("task"))  # A lead has counted those again.
    # Newest first, since one answer can lead to the task of the next, as an unusable seed does.
    ids, removed = list(work.order_by("-pk").values_list("pk", flat=True)), 0
    for done, pk in enumerate(ids):
        progress(done, len(ids), "Reopening tasks")
        assignment = Assignment.objects.select_related("task", "member").get(pk=pk)
        with transaction.atomic():
            if log.lock(entry.pk).is_undone:
                break
            with journal.step(entry, assignment.task):
                removed += not assignment.task.stage.is_closed and rejecting.uncount(assignment)
    return removed


@log.undoes("remove_work")
def _undo_removal(entry: LogEntry) -> Job:
    assert entry.member
    withdraw(Job.objects.filter(pk=entry.job_id or 0))
    title, scope = f"Put back the work of {entry.member.pseudonym}", entry.project.job_scope
    return enqueue(PUT_BACK, title=title, scope=scope, arguments={"entry_id": entry.pk})


def put_back(entry: LogEntry, progress: Progress = silent) -> Restored:
    """Revert the steps of an entry that a job carried out. One that is refused stays as it is."""
    pending = entry.steps.filter(changes__isnull=False).select_related("task")
    ids, outcome = list(pending.order_by("-pk").values_list("pk", flat=True)), Restored()
    for done, pk in enumerate(ids):
        progress(done, len(ids), "Putting tasks back")
        try:
            with transaction.atomic():
                log.lock(entry.pk)
                for step in pending.filter(pk=pk):
                    outcome.crowded_out += reverting.revert(step)
                    outcome.tasks += 1
        except InputError:
            outcome.refused += 1
    return outcome
