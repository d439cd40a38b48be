"""Dawid-Skene beside majority vote: estimating how a stage's voters err, and switching to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import F
from django.urls import reverse

from annotation import task_types
from annotation.engine import advancing, settling
from annotation.models import Assignment, Item, LogEntry, Member, Response, Stage, Task, Voters
from annotation.review import journal, log
from annotation.task_types.base import Answers, Json
from annotation.task_types.voting import Voting, ballots
from jobs.models import ACTIVE, Job
from jobs.queue import enqueue
from modeling import dawid_skene
from modeling.agreement import majority
from modeling.errors import InputError
from modeling.progress import Progress, silent

FIT, REWEIGH = "annotation.fit_voters", "annotation.reweigh"
EXAMPLES, TASKS_A_QUERY = 10, 500


@dataclass(frozen=True)
class Voter:
    member: Member
    votes: int
    accuracy: float


def is_voted_on(stage: Stage) -> bool:
    return isinstance(task_types.of(stage), Voting)


def ranked(fitted: Voters) -> list[tuple[str, int, float]]:
    """Return each voter's pseudonym, votes and accuracy, the least accurate first."""
    estimate = dawid_skene.Estimate(**fitted.estimate)
    rows = [(name, votes, estimate.accuracy(name)) for name, votes in estimate.votes.items()]
    return sorted(rows, key=lambda row: (row[2], row[0]))


def named(stage: Stage, rows: list[tuple[str, int, float]]) -> list[Voter]:
    people = Member.objects.filter(project=stage.project_id, pseudonym__in=[r[0] for r in rows])
    members = {member.pseudonym: member for member in people.select_related("user")}
    return [Voter(members[name], votes, accuracy) for name, votes, accuracy in rows]


def newest_job(stage: Stage) -> Job | None:
    jobs = Job.objects.filter(scope=stage.project.job_scope, kind__in=(FIT, REWEIGH))
    return jobs.filter(arguments__stage_id=stage.pk).order_by("pk").last()


def _enqueue(kind: str, title: str, stage: Stage, **arguments: int) -> Job:
    return enqueue(
        kind,
        title=f"{title}: {stage}",
        scope=stage.project.job_scope,
        arguments={"stage_id": stage.pk, **arguments},
        link=reverse("voters", args=[stage.project.slug, stage.key]),
    )


def _take_turn(stage: Stage) -> None:
    stage.project.lock()
    stage.refresh_from_db()
    if (job := newest_job(stage)) and job.state in ACTIVE:
        raise InputError("A job is at work on this stage's votes. Wait until it ends.")


@transaction.atomic
def queue_fit(stage: Stage, by: Member) -> Job:
    _take_turn(stage)
    return _enqueue(FIT, "Estimate the voters", stage, member_id=by.pk)


def fit(stage: Stage, by: Member, progress: Progress = silent) -> Voters:
    """Store a new estimate. Where results rest on the old one, a second job brings them in line."""
    kind = task_types.of(stage)
    assert isinstance(kind, Voting)
    rows = (row for _, answers in _answered(stage, progress) for row in ballots(answers).values())
    estimate = dawid_skene.fit(rows, kind.labels, progress=progress)
    new = {"estimate": asdict(estimate), "findings": _findings(stage, estimate, progress)}
    with transaction.atomic():
        stage.project.lock()
        stage.refresh_from_db()
        if stage.weighs_voters:
            _change(stage, by, f"Weighed the votes of {stage} by a new estimate.", weighs=True)
        return Voters.objects.update_or_create(stage=stage, defaults=new)[0]


def _answered(stage: Stage, progress: Progress, *columns: str) -> Iterator[tuple[Task, Answers]]:
    """Yield the tasks that have all their votes, with few in memory at a time."""
    tasks = stage.tasks.filter(state__in=(Task.State.TIED, Task.State.RESOLVED))
    ids = sorted(tasks.exclude(item__state=Item.State.WITHDRAWN).values_list("pk", flat=True))
    newest = Response.objects.filter(revision=F("assignment__revision")).order_by("assignment")
    fields = ("assignment__task", "assignment__state", "assignment__member__pseudonym", "data")
    for first in range(0, len(ids), TASKS_A_QUERY):
        progress(first, len(ids), "Reading the votes")
        some = ids[first : first + TASKS_A_QUERY]
        answers: dict[int, Answers] = defaultdict(dict)
        for pk, state, voter, data in newest.filter(assignment__task__in=some).values_list(*fields):
            if state == Assignment.State.COUNTED:
                answers[pk][voter] = data
        for task in Task.objects.filter(pk__in=some).only("pk", *columns).order_by("pk"):
            yield task, answers[task.pk]


def _findings(stage: Stage, estimate: dawid_skene.Estimate, progress: Progress) -> Json:
    counts: Counter[str] = Counter()
    examples: list[Json] = []
    for task, answers in _answered(stage, progress):
        for key, cast in ballots(answers).items():
            most, weighed = majority(Counter(label for _, label in cast)), estimate.label(cast)
            counts["labels"] += 1
            if weighed and weighed != most:
                counts["overturned" if most else "settled"] += 1
                if most and len(examples) < EXAMPLES:
                    found = {"task": task.pk, "majority": most, "weighed": weighed}
                    examples.append(found | {"text": _text(stage, task, key), "ballots": cast})
    return {name: counts[name] for name in ("labels", "overturned", "settled")} | {
        "examples": examples
    }


def _text(stage: Stage, task: Task, key: str) -> str:
    return next(q.text for q in task_types.of(stage).questions(task.payload, []) if q.key == key)


@transaction.atomic
def switch(stage: Stage, weighs: bool, by: Member) -> Job:
    """Resolve a stage's votes by Dawid-Skene, or by majority again."""
    _take_turn(stage)
    method = "Dawid-Skene" if weighs else "majority vote"
    if stage.weighs_voters == weighs:
        raise InputError(f"{stage} uses {method} already.")
    if not Voters.objects.filter(stage=stage).exists():
        raise InputError("Estimate the voters first.")
    return _change(stage, by, f"Switched {stage} to {method}.", weighs=weighs)


def _change(stage: Stage, by: Member, summary: str, *, weighs: bool) -> Job:
    fitted = Voters.objects.values("estimate", "findings").get(stage=stage)
    undo = {"kind": "weighing", "stage": stage.pk, "weighed": stage.weighs_voters, "fitted": fitted}
    entry = log.record(stage.project, by, summary, undo=undo)
    Stage.objects.filter(pk=stage.pk).update(weighs_voters=weighs)
    return log.attach(entry, _enqueue(REWEIGH, "Resolve the votes again", stage, entry_id=entry.pk))


@log.undoes("weighing")
def _undo_change(entry: LogEntry) -> Job:
    undo = entry.undo or {}
    log.refuse_if_overtaken(entry, ["weighing"], undo__stage=undo["stage"])
    stage = entry.project.stages.get(pk=undo["stage"])
    _take_turn(stage)
    Stage.objects.filter(pk=stage.pk).update(weighs_voters=undo["weighed"])
    if undo["weighed"]:
        Voters.objects.filter(stage=stage).update(**undo["fitted"])
    return _enqueue(REWEIGH, "Resolve the votes as before", stage, entry_id=entry.pk)


def reweigh(stage: Stage, entry: LogEntry, progress: Progress = silent) -> int:
    """Resolve again the tasks whose labels would now differ, but for those a lead has accepted."""
    changed = 0
    columns = ("payload", "result", "decision", "corrections", "is_reviewed", "item")
    for task, answers in _answered(stage, progress, *columns):
        task.stage = stage  # which keeps its estimate, once read
        outcome = advancing.resolution(task, answers, decision=task.decision or {})
        if not task.is_reviewed and outcome.result != task.result:
            changed += _resolve_again(entry, Task.objects.get(pk=task.pk))
    return changed


def _resolve_again(entry: LogEntry, task: Task) -> bool:
    with journal.holding(task) if entry.is_undone else journal.step(entry, task) as item:
        is_due = task.state != Task.State.OPEN and not task.is_reviewed
        if is_due := is_due and settling.is_in_play(task, item):
            advancing.resolve(item, task.pk)
    return is_due
