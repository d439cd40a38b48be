"""The project's log: writing it, reading it, and undoing an entry."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Q

from annotation.models import LogEntry, LogStep, Member, Project, Task
from annotation.task_types.base import Json
from jobs.models import Job
from modeling.errors import InputError
from modeling.text import as_sentence

# Takes an entry back, or raises InputError with the reason why not. It may return a remark for
# the lead, or the job that carries the rest out.
Undoer = Callable[[LogEntry], str | Job | None]
_undoers: dict[str, Undoer] = {}


def record(
    project: Project,
    actor: Member | None,
    summary: str,
    *,
    task: Task | None = None,
    member: Member | None = None,
    undo: Json | None = None,
) -> LogEntry:
    """Log an action. The summary holds no username: `member` is shown beside it.

    To let it be undone, give `undo={"kind": KIND, ...}` and mark a function with `@undoes(KIND)`.
    """
    return LogEntry.objects.create(
        project=project,
        actor=actor,
        summary=as_sentence(summary),
        task=task,
        member=member,
        undo=undo,
    )


def attach(entry: LogEntry, job: Job) -> Job:
    entry.job = job
    entry.save(update_fields=["job"])
    return job


def undoes(kind: str) -> Callable[[Undoer], Undoer]:
    def register(undoer: Undoer) -> Undoer:
        _undoers[kind] = undoer
        return undoer

    return register


def lock(entry_id: int) -> LogEntry:
    """Make an entry's job and its undoing take turns. This lock comes before all others."""
    return LogEntry.objects.select_for_update(no_key=True).get(pk=entry_id)


@transaction.atomic
def undo(entry: LogEntry, by: Member) -> LogEntry:
    """Take an entry back, and return the entry that says so."""
    entry = lock(entry.pk)
    if entry.undo is None:
        raise InputError("This entry cannot be undone.")
    if entry.is_undone:
        raise InputError("This has been undone already.")
    outcome = _undoers[entry.undo["kind"]](entry)
    entry.is_undone = True
    entry.save(update_fields=["is_undone"])
    remark = f" {outcome}" if outcome and isinstance(outcome, str) else ""
    summary = f"Undone: {entry.summary}{remark}"
    undoing = record(entry.project, by, summary, task=entry.task, member=entry.member)
    if isinstance(outcome, Job):
        attach(undoing, outcome)
    return undoing


def refuse_if_overtaken(entry: LogEntry, kinds: list[str], **about: object) -> None:
    """Refuse to undo an entry while a later one on the same matter stands."""
    later = entry.project.log.filter(pk__gt=entry.pk, is_undone=False, undo__kind__in=kinds)
    if newest := later.filter(**about).order_by("pk").last():
        raise InputError(f"A later action rests on this. Undo it first: {newest.summary}")


def newest(
    project: Project,
    limit: int,
    *,
    before: int | None = None,
    person: Member | None = None,
    task: Task | None = None,
) -> list[LogEntry]:
    """Return entries, newest first. A person's are those by them and those about them."""
    entries = LogEntry.objects.filter(pk__lt=before) if before else LogEntry.objects.all()
    if task:
        touched = LogStep.objects.filter(task=task).values("entry")
        entries = entries.filter(Q(task=task) | Q(pk__in=touched))
    # One range of an index each: an OR would sort all that a busy lead has ever done.
    ranges = (
        [Q(actor=person), Q(member=person)] if person else [Q() if task else Q(project=project)]
    )
    shown = entries.select_related("actor__user", "member__user", "task", "job").order_by("-pk")
    shown = shown.defer("task__payload", "task__result", "job__arguments")
    found = {entry.pk: entry for part in ranges for entry in shown.filter(part)[:limit]}
    return [found[pk] for pk in sorted(found, reverse=True)[:limit]]
