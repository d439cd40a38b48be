"""Putting back what one step of a log entry changed, as far as later work allows.

What the lead set is put back, and the engine works out the results and stale marks from that.
A task never ends with more counted responses than places: one that finds none is kept as late.
"""

from django.db.models import F

from annotation.engine import advancing, settling, slots, tallies
from annotation.models import Assignment, Item, LogStep, Seed, Slot, Task
from annotation.review import journal
from annotation.task_types.base import Json
from modeling.errors import InputError

State = Assignment.State
RETIRED = Task.State.RETIRED
LEADS_WORD = ("decision", "corrections", "basis")
MARKS = ("basis", "changed_basis", "is_reviewed")  # These can change with no result changing.
OVERTAKEN = "A later action on this task rests on it. Undo that first."


def revert(step: LogStep) -> int:
    """Return how many responses found their place filled. Raise InputError if it cannot be done."""
    task, changes = step.task, step.changes or {}
    with journal.holding(task) as item:
        step.changes = None
        step.save(update_fields=["changes"])
        _restore_notes(task, changes["assignments"])
        moved = {pk: row for pk, row in changes["assignments"].items() if {*row} - {"flag"}}
        if not (moved or changes["tasks"]):
            return 0
        now = journal.task_rows(task)
        before, after = changes["tasks"].get(str(task.pk)) or [now[str(task.pk)]] * 2
        _check_in_play(item, task, after, was_withdrawn=changes["was_withdrawn"])
        _restore_seeds(task, changes["seeds"])
        is_built_on = _retire_new_tasks(task, changes["tasks"], now)
        revived = _restore_tasks(changes["tasks"], now)
        task.refresh_from_db()
        places = now[str(task.pk)]["places"] + before["places"] - after["places"]
        crowded_out = _restore_responses(task, moved, places)
        if moved or any(before[name] != after[name] for name in before.keys() - MARKS):
            _settle(item, task, before)
        _catch_up(item, task, revived, is_built_on=is_built_on)
    return crowded_out


def _check_in_play(item: Item | None, task: Task, after: Json, *, was_withdrawn: bool) -> None:
    if task.stage.is_closed:
        raise InputError("This stage is closed, so its responses stay as they are.")
    if advancing.is_withdrawn(item) and not was_withdrawn:
        raise InputError(f"{item} has been removed since. Restore it first.")
    if was_withdrawn and not advancing.is_withdrawn(item):
        raise InputError(f"{item} has been restored since, and the task has been filled up again.")
    if (task.state == RETIRED) != (after["state"] == RETIRED):
        raise InputError("This task has been replaced or brought back since. Undo that first.")


def _restore_notes(task: Task, changes: Json) -> None:
    for assignment in task.assignments.filter(pk__in=changes):
        row = changes[str(assignment.pk)]
        if "flag" in row:
            assignment.flag = f"{row['flag'][0]}\n{assignment.flag}".strip()
        for name in row.keys() & {"comment", "is_poor"}:
            setattr(assignment, name, row[name][0])
        assignment.save(update_fields=row.keys() & {"flag", "comment", "is_poor"})


def _restore_seeds(task: Task, changes: Json) -> None:
    now = journal.seed_rows(task) if changes else {}
    for position, (before, after) in changes.items():
        if now[position] != after:
            raise InputError("The seed has been replaced again since.")
        Seed.objects.filter(item=task.item_id, position=position).delete()
        Seed.objects.bulk_create(Seed(**seed) for seed in before["seeds"])


def _is_live(row: Json | None) -> bool:
    return row is not None and row["state"] != RETIRED


def _retire_new_tasks(task: Task, changes: Json, now: journal.Rows) -> bool:
    """Retire what the step brought about. Return whether later work has begun, and so stays."""
    ids = [pk for pk, (was, became) in changes.items() if _is_live(became) and not _is_live(was)]
    is_built_on = False
    for new in Task.objects.filter(pk__in=ids).order_by("pk"):
        row = now[str(new.pk)]
        if new.stage_id != task.stage_id:
            if advancing.was_started(new):
                is_built_on = True
                continue
        elif row["filled"] != changes[str(new.pk)][1]["filled"] or not _is_live(row):
            raise InputError("Somebody has done the task that this led to, so it stays.")
        advancing.retire(new)
    return is_built_on


def _restore_tasks(changes: Json, now: journal.Rows) -> list[tuple[Task, int]]:
    """Put back the lead's word and the marks. Return the tasks brought back, with their places."""
    revived = []
    for task in Task.objects.filter(pk__in=changes).order_by("pk"):
        (before, after), row = changes[str(task.pk)], now[str(task.pk)]
        if not _is_live(before):
            continue
        if any(before[name] != after[name] != row[name] for name in LEADS_WORD):
            raise InputError(OVERTAKEN)
        if not _is_live(after):
            twins = Task.objects.filter(item=task.item_id, stage=task.stage_id, key=task.key)
            if twins.exclude(state=RETIRED).exists():
                continue
            task.state = before["state"]
            revived.append((task, before["places"]))
        elif task.state == RETIRED:
            continue
        for name in {*LEADS_WORD, *MARKS}:
            if before[name] != after[name] == row[name]:
                setattr(task, name, before[name])
        task.save(update_fields=["state", *LEADS_WORD, *MARKS])
    return revived


def _restore_responses(task: Task, changes: Json, places: int) -> int:
    returning, gained = [], places > settling.places(task)
    for assignment in task.assignments.filter(pk__in=changes).select_related("member"):
        row = changes[str(assignment.pk)]
        if "revision" in row:
            _drop_edit(assignment, *row["revision"])
        if "state" in row and _is_as_left(assignment, *row["state"]):
            if assignment.state in (State.COUNTED, State.SENT_BACK):
                settling.vacate(task, assignment.member_id)
            assignment.state = row["state"][0]
            assignment.save(update_fields=["state"])
            returning.append(assignment)
    if task.slots.filter(state=Slot.State.FILLED).count() > places:
        raise InputError(
            "Somebody has filled the place that this added. Reject a response instead."
        )
    slots.fit(task, places)
    crowded_out = sum(not _seat(task, assignment) for assignment in returning)
    if gained:
        settling.count_late_work(task, but=[assignment.pk for assignment in returning])
    return crowded_out


def _drop_edit(assignment: Assignment, before: int, after: int) -> None:
    if assignment.revision != after:
        raise InputError("This response has been revised since, so the edit stays in its history.")
    assignment.responses.filter(revision=after).delete()
    Assignment.objects.filter(pk=assignment.pk).update(revision=before, version=F("version") + 1)


def _is_as_left(assignment: Assignment, before: str, after: str) -> bool:
    # Resuming a person lets them redo what was removed. Until they have, it is as it was left.
    if assignment.state == after or (after, assignment.state) == (State.REMOVED, State.OPEN):
        return True
    if before == State.LATE:  # It only took a slot that came free, and has moved on since.
        return False
    if after in (State.SENT_BACK, State.OPEN):
        raise InputError("The response has been sent again or dealt with since.")
    raise InputError(OVERTAKEN)


def _seat(task: Task, assignment: Assignment) -> bool:
    """Give a response the slot that its state calls for. Return False if all are filled."""
    if assignment.state == State.SENT_BACK:
        settling.hand_back(task, assignment)
    elif assignment.state != State.COUNTED:
        settling.vacate(task, assignment.member_id)
    elif slot := _slot_for(task, assignment):
        settling.count(assignment, task, slot)
    else:
        task.assignments.filter(pk=assignment.pk).update(state=State.LATE)
        return False
    return True


def _slot_for(task: Task, assignment: Assignment) -> Slot | None:
    """Finished work comes before a newcomer's unfinished work, though not before one sent back."""
    places = slots.lock_all(task)
    mending = set(task.assignments.filter(state=State.SENT_BACK).values_list("member", flat=True))
    held = (s for s in places if s.state == Slot.State.LEASED and s.member_id not in mending)
    return slots.own_or_free(places, assignment.member) or next(held, None)


def _settle(item: Item | None, task: Task, before: Json) -> None:
    if task.state == RETIRED:
        tallies.refresh([task.pk])
        return
    settling.settle(item, task, by_lead=before["is_reviewed"])
    task.refresh_from_db()
    if before["is_reviewed"] and journal.digest(task.result) != before["result"]:
        Task.objects.filter(pk=task.pk).update(is_reviewed=False)  # It is not what was accepted.


def _catch_up(
    item: Item | None, task: Task, revived: list[tuple[Task, int]], *, is_built_on: bool
) -> None:
    """Bring the rest of the item in line."""
    if item is None or advancing.is_withdrawn(item):
        return
    for other, places in revived:
        other.refresh_from_db()
        if other != task and other.state != RETIRED:
            settling.refit(item, other, places)
    if is_built_on:
        advancing.doubt_later_work(item, task)
    advancing.advance(item, changed=0)
