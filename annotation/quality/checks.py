"""Making hidden checks and practice tasks, and changing them."""

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from annotation import task_types
from annotation.engine import advancing, checking, slots
from annotation.models import Check, Member, Stage, Task
from annotation.quality import remarking
from annotation.review import log
from annotation.task_types.base import Json
from modeling.errors import InputError

GOLD, PRACTICE = Task.State.GOLD, Task.State.PRACTICE
NOUNS: dict[str, str] = {GOLD: "hidden check", PRACTICE: "practice task"}
LIMITS: dict[str, int] = {GOLD: 200, PRACTICE: 20}  # in use, in one stage
MAX_EXPLANATION = 2000


@transaction.atomic
def make(
    task: Task,
    kind: Task.State,
    *,
    answers: list[Json] | None = None,
    explanation: str = "",
    by: Member | None = None,
) -> Check:
    """Copy a task, with what its counted answers agree on as the key, or else these answers."""
    stage = task.stage
    stage.project.lock()
    task.refresh_from_db(fields=["state", "changed_basis", "result", "decision", "corrections"])
    _refuse_origin(task, kind, is_chosen=answers is not None)
    responses = dict(advancing.counted_responses(task).values_list("pk", "data"))
    if answers is None:
        key = agreed_key(task, list(responses.values()))
    else:
        key = task_types.of(stage).answer_key(task.payload, answers)
    if key is None:
        raise InputError(task_types.of(stage).no_key)
    check = add(
        stage,
        kind,
        title=task.title,
        payload=task.payload,
        key=key,
        explanation=explanation,
        origin=task,
    )
    check.rests_on = [pk for pk, data in responses.items() if answers is None or data in answers]
    check.save(update_fields=["rests_on"])
    if kind == GOLD and task.state == Task.State.OPEN:
        # Whoever has done a task is not handed its check, so the first to come would go unchecked.
        advancing.lock_task(task)
        slots.put_last(task)
    if by:
        log.record(stage.project, by, f"{stage}: made a {NOUNS[kind]}.", task=task)
    return check


def make_as_asked(
    task: Task, by: Member, *, kind: str, assignment: int | None, explanation: str
) -> Check:
    """Make a check from a MakeCheckForm's values."""
    answers = None
    if assignment:
        chosen = advancing.newest_responses(task).filter(assignment=assignment)
        if not (answers := list(chosen.values_list("data", flat=True))):
            raise InputError(f"This task has no response with the assignment id {assignment}.")
    return make(task, Task.State(kind), answers=answers, explanation=explanation, by=by)


def _refuse_origin(task: Task, kind: Task.State, *, is_chosen: bool) -> None:
    if task.is_check or task.checks.exists():
        raise InputError("This task is a check already. One that is out of use can be put back.")
    if task.state == Task.State.RETIRED or task.is_stale:
        raise InputError("This task is out of date, so it would make a misleading check.")
    if task.state == Task.State.RESOLVED:
        return
    if not is_chosen:
        raise InputError("This task is not resolved yet. Choose one response as the key.")
    if kind == PRACTICE and task.stage.is_standalone:
        raise InputError("Finish this task first, or judges would be shown its answer beforehand.")


def agreed_key(task: Task, answers: list[Json]) -> Json | None:
    """Where a lead has decided or corrected a row, or chosen a text, the key follows them."""
    kind, result, decision = task_types.of(task.stage), task.result or {}, task.decision or {}
    answers = sorted(answers, key=lambda answer: answer.get("text") != result.get("best"))
    key = kind.answer_key(task.payload, answers)
    ruled = {
        row: label
        for row, label in result.get("labels", {}).items()
        if row in (task.corrections or {}) or decision.get(row) == label
    }
    return {"labels": (key["labels"] if key else {}) | ruled} if ruled else key


@transaction.atomic
def add(
    stage: Stage,
    kind: Task.State,
    *,
    title: str,
    payload: Json,
    key: Json,
    explanation: str = "",
    origin: Task | None = None,
) -> Check:
    stage.project.lock()
    refuse_more(stage, kind)
    topic = task_types.of(stage).topic(payload)
    task = Task.objects.create(
        stage=stage, key="check", state=kind, title=title, topic=topic, payload=payload
    )
    check = Check.objects.create(
        task=task, stage=stage, origin=origin, key=key, explanation=_tidy(explanation)
    )
    _recount(stage)
    return check


@transaction.atomic
def edit(
    check: Check,
    by: Member,
    *,
    key: Json | None = None,
    explanation: str | None = None,
    is_in_use: bool | None = None,
) -> None:
    """Change what is given, and mark the stored answers by the new key."""
    stage = check.stage
    stage.project.lock()
    check.refresh_from_db(fields=["key", "explanation", "is_in_use", "rests_on"])
    old_key = check.key
    if key is not None:
        check.key, check.rests_on = task_types.of(stage).clean_key(check.task.payload, key), []
    if explanation is not None:
        check.explanation = _tidy(explanation)
    check.save(update_fields=["key", "rests_on", "explanation"])
    if check.key != old_key:
        remarking.mark_again([check])
        log.record(stage.project, by, f"{stage}: changed the key of {_name(check)}.")
    if is_in_use is not None:
        _set_in_use(check, by, is_in_use=is_in_use)


def _set_in_use(check: Check, by: Member, *, is_in_use: bool) -> None:
    if switch(check.stage, Check.objects.filter(pk=check.pk), is_in_use=is_in_use):
        change = "put {} back in use" if is_in_use else "took {} out of use"
        log.record(check.stage.project, by, f"{check.stage}: {change.format(_name(check))}.")
    check.is_in_use = is_in_use


@transaction.atomic
def switch(stage: Stage, among: QuerySet[Check], *, is_in_use: bool) -> int:
    """Put checks in or out of use, and return how many changed. Answers count only while in use."""
    stage.project.lock()
    changing = list(among.filter(is_in_use=not is_in_use).select_related("task", "stage"))
    for check in changing:
        if is_in_use:
            refuse_more(stage, Task.State(check.task.state))
        check.is_in_use = is_in_use
        check.save(update_fields=["is_in_use"])
    remarking.mark_again(changing)
    _recount(stage)
    return len(changing)


def counted(number: int, kind: Task.State) -> str:
    return f"{number} {NOUNS[kind]}{pluralize(number)}"


def _name(check: Check) -> str:
    return f"{NOUNS[check.task.state]} {check.pk}"


def _tidy(explanation: str) -> str:
    explanation = "\n".join(explanation.strip().splitlines())
    if len(explanation) > MAX_EXPLANATION:
        raise InputError(f"An explanation can have {MAX_EXPLANATION:,} characters at most.")
    return explanation


def refuse_more(stage: Stage, kind: Task.State) -> None:
    if stage.is_closed:
        raise InputError("This stage is closed, so nobody would be handed it.")
    if checking.in_use(stage, kind).count() >= LIMITS[kind]:
        raise InputError(
            f"A stage can have {LIMITS[kind]} {NOUNS[kind]}s in use. Take one out of use first."
        )


def _recount(stage: Stage) -> None:
    stage.gold_size = checking.in_use(stage, GOLD).count()
    stage.practice_size = checking.in_use(stage, PRACTICE).count()
    stage.save(update_fields=["gold_size", "practice_size"])
