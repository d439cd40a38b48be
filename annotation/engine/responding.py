"""What a member does with a task that they were shown: draft, submit, revise, skip, flag."""

from dataclasses import dataclass

import orjson
from django.db import transaction

from annotation import task_types
from annotation.engine import advancing, checking, claiming, effort, handed, slots, stopping
from annotation.engine.effort import UNREPORTED, Effort
from annotation.models import Assignment, Desk, Member, Stage, Task
from annotation.task_types.base import Json
from modeling.errors import InputError

MAX_ANSWER_BYTES = 200_000
State = Assignment.State
# The columns of an assignment that a submit writes.
SUBMITTED = "state revision draft editor version is_poor seconds pasted is_hurried".split()  # noqa: SIM905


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


@transaction.atomic
def save_draft(
    member: Member,
    stage: Stage,
    number: int,
    *,
    answer: Json | None,
    version: int,
    editor: str = "",
) -> DraftReceipt:
    """Keep unfinished work, or drop it with None, and renew the lease.

    A draft is refused if the task was submitted, or drafted by another editor, after `version`.
    """
    check_storable(answer)
    desk = claiming.sit_down(member, stage)
    assignment = handed.find(member, stage, number)
    if is_saved := version == assignment.version or editor == assignment.editor != "":
        assignment.draft, assignment.editor = answer, editor
        assignment.version += 1
        assignment.save(update_fields=["draft", "editor", "version"])
    if not _may_count(assignment, member, stage):
        will_count = False
    elif assignment.task.is_check:
        will_count = True
    elif desk.current_id == assignment.task_id:
        will_count = slots.hold(assignment.task, member, stage)
    else:
        will_count = slots.own_or_free(list(assignment.task.slots.all()), member) is not None
    held = None if is_saved and answer is not None else handed.working_answer(assignment)
    return DraftReceipt(is_saved, assignment.version, will_count, held)


def feedback(member: Member, stage: Stage, number: int, *, answer: Json) -> Json:
    check_storable(answer)
    payload = handed.find(member, stage, number).task.payload
    return task_types.of(stage).feedback(payload, answer)


def submit(
    member: Member,
    stage: Stage,
    number: int,
    *,
    answer: Json,
    request_id: str = "",
    reported: Effort = UNREPORTED,
) -> Receipt:
    """Store a response or a revision, and return the member's next task with it."""
    check_storable(answer)
    with transaction.atomic():
        desk = claiming.sit_down(member, stage)
        assignment = handed.find(member, stage, number)
        answer = task_types.of(stage).clean(assignment.task.payload, answer)
        if not (request_id and _was_received(assignment, request_id)):
            _refuse_revision(assignment, member, stage)
            _refuse_beyond_quota(desk, assignment)
            _accept(desk, assignment, answer, request_id, reported)
            if desk.current_id == assignment.task_id:
                return Receipt(assignment, desk, claiming.move_on(desk))
            claiming.save(desk)
    # Renewing the held task may wait for a lock, so this transaction's locks go first.
    return Receipt(assignment, *claiming.claim(member, stage))


def _refuse_revision(assignment: Assignment, member: Member, stage: Stage) -> None:
    if assignment.state not in (State.COUNTED, State.CHECKED):
        return
    if assignment.task.state == Task.State.PRACTICE:
        raise InputError("You have seen the answers to this practice task, so yours stays.")
    if not member.may_work_in(stage):
        raise InputError("You cannot revise work in this stage now. Ask the project's lead.")


def _refuse_beyond_quota(desk: Desk, assignment: Assignment) -> None:
    """Or else skipping tasks and submitting them later would be a way to be paid for more."""
    is_extra = not assignment.revision and assignment.task_id != desk.current_id
    if is_extra and desk.tasks_allowed == 0:
        raise InputError("You have done your share, so this task is for somebody else.")


def _may_count(assignment: Assignment, member: Member, stage: Stage) -> bool:
    return member.may_work_in(stage) and assignment.state != State.REMOVED


def _was_received(assignment: Assignment, request_id: str) -> bool:
    return bool(assignment.revision) and assignment.responses.filter(request_id=request_id).exists()


def _accept(
    desk: Desk, assignment: Assignment, answer: Json, request_id: str, reported: Effort
) -> None:
    task, may_count = assignment.task, _may_count(assignment, desk.member, desk.stage)
    item = None if task.is_check else advancing.lock_task(task)
    _store(desk, assignment, answer, request_id, reported)
    if task.is_check:
        checking.mark(desk, assignment, answer)
        assignment.state, is_complete = State.CHECKED, False
    else:
        is_complete = _take_place(desk, assignment, may_count=may_count)
    assignment.draft, assignment.editor, assignment.version = None, "", assignment.version + 1
    assignment.is_poor = task_types.of(desk.stage).is_poor(answer)
    assignment.save(update_fields=[*SUBMITTED, *(["right", "asked"] if task.is_check else [])])
    if may_count:
        stopping.check(desk, assignment)
    if is_complete:
        advancing.resolve(item, assignment.task_id)


def _store(
    desk: Desk, assignment: Assignment, answer: Json, request_id: str, reported: Effort
) -> None:
    latest = handed.latest_response(assignment)
    if latest is None or latest.data != answer:
        believed = effort.record(desk, assignment, reported)
        assignment.revision += 1
        assignment.responses.create(
            revision=assignment.revision, data=answer, request_id=request_id, **vars(believed)
        )


def _take_place(desk: Desk, assignment: Assignment, *, may_count: bool) -> bool:
    """Count a response if a slot is free for it. Return whether its task now has them all."""
    places = slots.lock_all(assignment.task)
    if slot := may_count and slots.own_or_free(places, desk.member):
        slots.fill(slot, desk.member, assignment.task)
    if assignment.state != State.REMOVED:
        assignment.state = State.COUNTED if slot else State.LATE
    return bool(slot) and not any(place.state in slots.UNFILLED for place in places)


def skip(member: Member, stage: Stage, number: int) -> Receipt:
    """Give a task back for others to do. A draft of it is kept."""
    # For the lead's queue. It comes first, since no task is waited for while its slot is held.
    Task.objects.filter(pk=handed.find(member, stage, number).task_id).update(was_skipped=True)
    with transaction.atomic():
        desk = claiming.sit_down(member, stage)
        assignment = handed.find(member, stage, number)
        if assignment.task.state == Task.State.PRACTICE:
            raise InputError("A practice task cannot be skipped. Give the best answer you can.")
        if assignment.state not in (State.COUNTED, State.CHECKED, State.REMOVED):
            assignment.state = State.SKIPPED
            assignment.save(update_fields=["state"])
            slots.release(assignment.task.slots.filter(member=member))
            if desk.current_id == assignment.task_id:
                if assignment.task.is_check:  # Skipping must not be a way round them.
                    desk.next_check = desk.done + 1
                return Receipt(assignment, desk, claiming.move_on(desk))
    return Receipt(assignment, *claiming.claim(member, stage))


def flag(member: Member, stage: Stage, number: int, *, note: str) -> None:
    assignment = handed.find(member, stage, number)
    if note not in assignment.flag:
        assignment.flag = f"{assignment.flag}\n{note}".strip()
        assignment.save(update_fields=["flag"])


def check_storable(answer: Json | None) -> None:
    """Refuse now what PostgreSQL or an export would refuse later."""
    try:
        encoded = orjson.dumps(answer)
    except orjson.JSONEncodeError as error:
        raise InputError(f"The answer cannot be stored: {error}.") from None
    if len(encoded) > MAX_ANSWER_BYTES:
        raise InputError(f"An answer can be {MAX_ANSWER_BYTES // 1000} kB at most.")
    if rb"\u0000" in encoded.replace(rb"\\", b""):
        raise InputError("The answer holds a NUL character. Type or paste the text again.")
