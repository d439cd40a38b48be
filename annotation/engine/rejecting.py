"""Taking a response out of the result, sending it back, and counting it again."""

from django.db import transaction

from annotation import task_types
from annotation.engine import advancing, claiming, settling, slots, tallies
from annotation.models import Assignment, Item, Slot, Task, Visit
from modeling.errors import InputError

State = Assignment.State
# Responses that count, or that could come to count with no lead's doing.
STANDING = (State.COUNTED, State.LATE, State.SENT_BACK)


@transaction.atomic
def uncount(assignment: Assignment) -> bool:
    """Keep a response out of the result for good, and give any slot that it has to someone else.

    Return False if it was out already.
    """
    task = assignment.task
    item = advancing.lock_task(task)
    task.refresh_from_db()
    if task.stage.is_closed:
        raise InputError("This stage is closed, so its responses stay as they are.")
    standing = task.assignments.filter(pk=assignment.pk, state__in=STANDING)
    state = standing.values_list("state", flat=True).first()
    if state is None:
        return False
    if state == State.COUNTED:
        _take_back_effects(item, task, assignment)
    standing.update(state=State.REMOVED)
    # A removed item's slots stay closed, and restoring it makes up the number.
    settling.vacate(task, assignment.member_id, closes=not settling.is_in_play(task, item))
    if task.state == Task.State.RETIRED:
        tallies.refresh([task.pk])
    elif state == State.COUNTED or task.state == Task.State.OPEN:
        settling.count_late_work(task)
        settling.settle(item, task)
    return True


def _take_back_effects(item: Item | None, task: Task, assignment: Assignment) -> None:
    """Undo what a locked task's result led to, since one of its responses is about to go."""
    if task.result is None:
        return
    answers, decision = advancing.counted_answers(task), task.decision or {}
    if task.state == Task.State.RETIRED:
        answers.pop(assignment.member.pseudonym)
        if (
            not answers
            or advancing.resolution(task, answers, decision=decision).result != task.result
        ):
            _revive(item, task)
    elif task_types.of(task.stage).judges:
        accused = advancing.resolution(task, answers, decision=decision).poor_authors
        others = task.assignments.exclude(pk=assignment.pk)
        others.filter(member__pseudonym__in=accused).update(is_poor=None)
    if task.state != Task.State.RETIRED:
        advancing.doubt_later_work(item, task)


def _revive(item: Item | None, task: Task) -> None:
    """Bring back a task that its own result retired, such as that of an unusable seed."""
    kind = task_types.of(task.stage)
    if item and not advancing.is_withdrawn(item) and kind.undo_follow_up(item, task.key):
        task.state = Task.State.OPEN
        task.save(update_fields=["state"])
        advancing.advance(item, changed=task.stage.position - 1)


@transaction.atomic
def send_back(assignment: Assignment, comment: str) -> None:
    """Have its author go over a response. It is their next task, and counts again once resent."""
    task, author = assignment.task, assignment.member
    if not author.may_work_in(task.stage):
        raise InputError(f"{author} cannot work in this stage now. Reject the response instead.")
    visits = set(claiming.sit_down(author, task.stage).visits.values_list("state", flat=True))
    if visits and Visit.State.WORKING not in visits:
        raise InputError("This crowd worker’s visit has ended. Reject the response instead.")
    with settling.locked(task) as item:
        counted = task.assignments.filter(pk=assignment.pk, state=State.COUNTED)
        if not counted.update(state=State.SENT_BACK, comment=comment):
            raise InputError("Only a response that counts can be sent back.")
        slots.empty(task, author.pk, state=Slot.State.LEASED)
        settling.hand_back(task, assignment)
        advancing.doubt_later_work(item, task)
        settling.settle(item, task)


def count_again(assignment: Assignment) -> None:
    """Count a rejected or late response. If no slot is free for it, the task gets one more."""
    task = assignment.task
    with settling.locked(task) as item:
        uncounted = task.assignments.filter(state__in=(State.REMOVED, State.LATE), revision__gt=0)
        if not uncounted.filter(pk=assignment.pk).exists():
            raise InputError("Only a rejected or late response can be counted again.")
        while not (slot := slots.own_or_free(slots.lock_all(task), assignment.member)):
            slots.fit(task, settling.places(task) + 1)
        settling.count(assignment, task, slot)
        settling.settle(item, task)
