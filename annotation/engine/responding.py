"""What a member does with a task that they were shown: draft, submit, revise, skip, flag."""

from dataclasses import dataclass

import orjson
from django.db import transaction
from django.db.models import QuerySet

from annotation import task_types
from annotation.engine import advancing, claiming, slots, stopping
from annotation.models import Assignment, Desk, Member, Response, Stage
from annotation.task_types.base import Json
from modeling.errors import InputError

MAX_ANSWER_BYTES = 200_000
State = Assignment.State


@dataclass(frozen=True)
class Receipt:
    assignment: Assignment
    desk: Desk
    following: Assignment | None


@dataclass(frozen=True)
class DraftReceipt:
    is_saved: bool
    version: int
    will_count: bool
    answer: Json | None  # what the server holds, where that is not what was sent


def history(member: Member, stage: Stage) -> QuerySet[Assignment]:
    """Return the tasks that a member may open: those that they were handed."""
    handed = Assignment.objects.filter(member=member, stage=stage).exclude(state=State.BARRED)
    return handed.select_related("task")


def previous(member: Member, stage: Stage, task_id: int | None) -> Assignment | None:
    """Return what the member was handed before a task, or else their last."""
    earlier = history(member, stage).order_by("pk")
    if task_id is not None:
        earlier = earlier.filter(pk__lt=earlier.get(task=task_id).pk)
    return earlier.last()


def latest_response(assignment: Assignment) -> Response | None:
    return assignment.responses.get(revision=assignment.revision) if assignment.revision else None


def working_answer(assignment: Assignment) -> Json | None:
    """Return what the member's screen should show: their draft, or else their last response."""
    if assignment.draft is not None:
        return assignment.draft
    response = latest_response(assignment)
    return response.data if response else None


@transaction.atomic
def save_draft(
    member: Member,
    stage: Stage,
    task_id: int,
    *,
    answer: Json | None,
    version: int,
    editor: str = "",
) -> DraftReceipt:
    """Keep unfinished work, or drop it with None, and renew the lease.

    A draft is refused if the task was submitted, or drafted by another editor, after `version`.
    """
    _check_storable(answer)
    desk = claiming.sit_down(member, stage)
    assignment = history(member, stage).get(task=task_id)
    if is_saved := version == assignment.version or editor == assignment.editor != "":
        assignment.draft, assignment.editor = answer, editor
        assignment.version += 1
        assignment.save(update_fields=["draft", "editor", "version"])
    if not _may_count(assignment, member, stage):
        will_count = False
    elif desk.current_id == task_id:
        will_count = slots.hold(assignment.task, member, stage)
    else:
        will_count = slots.own_or_free(list(assignment.task.slots.all()), member) is not None
    held = None if is_saved and answer is not None else working_answer(assignment)
    return DraftReceipt(is_saved, assignment.version, will_count, held)


def feedback(member: Member, stage: Stage, task_id: int, *, answer: Json) -> Json:
    _check_storable(answer)
    payload = history(member, stage).values_list("task__payload", flat=True).get(task=task_id)
    return task_types.of(stage).feedback(payload, answer)


def submit(
    member: Member, stage: Stage, task_id: int, *, answer: Json, request_id: str = ""
) -> Receipt:
    """Store a response or a revision, and return the member's next task with it."""
    _check_storable(answer)
    with transaction.atomic():
        desk = claiming.sit_down(member, stage)
        assignment = history(member, stage).get(task=task_id)
        answer = task_types.of(stage).clean(assignment.task.payload, answer)
        if not (request_id and _was_received(assignment, request_id)):
            if assignment.state == State.COUNTED and not member.may_work_in(stage):
                raise InputError(
                    "You cannot revise work in this stage now. Ask the project's lead."
                )
            _accept(desk, assignment, answer, request_id)
            if desk.current_id == task_id:
                return Receipt(assignment, desk, claiming.move_on(desk))
            desk.save(update_fields=["done"])
    # Renewing the held task may wait for a lock, so this transaction's locks go first.
    return Receipt(assignment, *claiming.claim(member, stage))


def _may_count(assignment: Assignment, member: Member, stage: Stage) -> bool:
    return member.may_work_in(stage) and assignment.state != State.REMOVED


def _was_received(assignment: Assignment, request_id: str) -> bool:
    return bool(assignment.revision) and assignment.responses.filter(request_id=request_id).exists()


def _accept(desk: Desk, assignment: Assignment, answer: Json, request_id: str) -> None:
    item = advancing.lock_task(assignment.task)
    latest = latest_response(assignment)
    if latest is None:
        desk.done += 1
    if latest is None or latest.data != answer:
        assignment.revision += 1
        assignment.responses.create(
            revision=assignment.revision, data=answer, request_id=request_id
        )
    places = slots.lock_all(assignment.task)
    may_count = _may_count(assignment, desk.member, desk.stage)
    if slot := may_count and slots.own_or_free(places, desk.member):
        slots.fill(slot, desk.member)
    if assignment.state != State.REMOVED:
        assignment.state = State.COUNTED if slot else State.LATE
    assignment.draft, assignment.editor, assignment.version = None, "", assignment.version + 1
    assignment.is_poor = task_types.of(desk.stage).is_poor(answer)
    assignment.save(update_fields=["state", "revision", "draft", "editor", "version", "is_poor"])
    if task_types.of(desk.stage).judges and may_count:
        stopping.check(desk.member, desk.stage)
    if slot and not any(place.state in slots.UNFILLED for place in places):
        advancing.resolve(item, assignment.task_id)


def skip(member: Member, stage: Stage, task_id: int) -> Receipt:
    """Give a task back for others to do. A draft of it is kept."""
    with transaction.atomic():
        desk = claiming.sit_down(member, stage)
        assignment = history(member, stage).get(task=task_id)
        if assignment.state not in (State.COUNTED, State.REMOVED):
            assignment.state = State.SKIPPED
            assignment.save(update_fields=["state"])
            slots.release(assignment.task.slots.filter(member=member))
            if desk.current_id == task_id:
                return Receipt(assignment, desk, claiming.move_on(desk))
    return Receipt(assignment, *claiming.claim(member, stage))


def flag(member: Member, stage: Stage, task_id: int, *, note: str) -> None:
    assignment = history(member, stage).get(task=task_id)
    if note not in assignment.flag:
        assignment.flag = f"{assignment.flag}\n{note}".strip()
        assignment.save(update_fields=["flag"])


def _check_storable(answer: Json | None) -> None:
    """Refuse now what PostgreSQL or an export would refuse later."""
    try:
        encoded = orjson.dumps(answer)
    except orjson.JSONEncodeError as error:
        raise InputError(f"The answer cannot be stored: {error}.") from None
    if len(encoded) > MAX_ANSWER_BYTES:
        raise InputError(f"An answer can be {MAX_ANSWER_BYTES // 1000} kB at most.")
    if rb"\u0000" in encoded.replace(rb"\\", b""):
        raise InputError("The answer holds a NUL character. Type or paste the text again.")
