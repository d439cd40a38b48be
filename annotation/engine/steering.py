"""What a lead can do to tasks and items that are under way."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotation import task_types
from annotation.engine import advancing, claiming, slots, tallies
from annotation.models import Assignment, Item, Slot, Stage, Task
from annotation.models.tasks import STALE
from modeling.errors import InputError
from modeling.progress import Progress, silent

UNRESOLVED = (Task.State.OPEN, Task.State.TIED)
TIME_TO_MEND = timedelta(days=2)


@contextmanager
def _locked(task: Task) -> Iterator[Item | None]:
    with transaction.atomic():
        item = advancing.lock_task(task)
        task.refresh_from_db()
        is_idle = task.state == Task.State.RETIRED or task.is_check
        if is_idle or advancing.is_withdrawn(item) or task.stage.is_closed:
            raise InputError("This task is no longer part of the project's work.")
        yield item


def even_votes(task: Task) -> dict[str, list[str]]:
    """Return the questions that are the lead's to decide, whether or not they have yet."""
    if task.state not in (Task.State.TIED, Task.State.RESOLVED):
        return {}
    return _ties(task)


def _ties(task: Task) -> dict[str, list[str]]:
    return advancing.resolution(task, advancing.counted_answers(task), decision={}).ties


def decide(task: Task, choices: dict[str, str]) -> None:
    """Settle a tie, or change one's mind. A choice holds only while the votes stay even."""
    with _locked(task) as item:
        if not (ties := even_votes(task)):
            raise InputError("This task is not tied any more.")
        if any(choices.get(key) not in options for key, options in ties.items()):
            raise InputError("Make a choice for every tied row.")
        _record(item, task, {key: choices[key] for key in ties})


def overrule(task: Task, text: str) -> None:
    """Prefer another of a task's options to the one chosen. An empty text takes that back."""
    with _locked(task) as item:
        kind = task_types.of(task.stage)
        ruling = kind.ruling(task.payload, task.result) if task.result else None
        if not ruling or (text and text not in [option.text for option in ruling.options]):
            raise InputError("The responses have changed. Look at them again.")
        _record(item, task, {"overrule": text} if text else None)


def _record(item: Item | None, task: Task, decision: dict[str, str] | None) -> None:
    task.decision = decision
    task.save(update_fields=["decision"])
    advancing.resolve(item, task.pk, by_lead=True)


def finish_early(task: Task) -> None:
    """Resolve a task from the responses that it has. With none, a vote goes to the lead."""
    with _locked(task) as item:
        _count_late_work(task)
        slots.close(task)
        is_unanswered = not task.slots.filter(state=Slot.State.FILLED).exists()
        if is_unanswered and not _ties(task):
            raise InputError("This task has no response to finish it with.")
        advancing.resolve(item, task.pk, by_lead=True)


def ask_one_more(task: Task) -> None:
    with _locked(task) as item:
        _refit(item, task, task.slots.exclude(state=Slot.State.CLOSED).count() + 1)


@transaction.atomic
def uncount(assignment: Assignment) -> bool:
    """Keep a response out of the result and give its slot to someone else, if it was counted."""
    task = assignment.task
    item = advancing.lock_task(task)
    if task.stage.is_closed:
        raise InputError("This stage is closed, so its responses stay as they are.")
    counted = task.assignments.filter(pk=assignment.pk, state=Assignment.State.COUNTED)
    if not counted.exclude(task__state=Task.State.RETIRED).update(state=Assignment.State.REMOVED):
        return False
    # A removed item's slots stay closed, and restoring it makes up the number.
    state = Slot.State.CLOSED if advancing.is_withdrawn(item) else Slot.State.RETURNED
    slots.empty(task, assignment.member_id, state=state, member=None)
    advancing.doubt_later_work(item, task)
    _settle(item, task)
    return True


@transaction.atomic
def send_back(assignment: Assignment, comment: str) -> None:
    """Have its author go over a response. It is their next task, and counts again once resent."""
    task, author = assignment.task, assignment.member
    if not author.may_work_in(task.stage):
        raise InputError(f"{author} cannot work in this stage now. Reject the response instead.")
    desk = claiming.sit_down(author, task.stage)
    with _locked(task) as item:
        counted = task.assignments.filter(pk=assignment.pk, state=Assignment.State.COUNTED)
        if not counted.update(state=Assignment.State.SENT_BACK, comment=comment):
            raise InputError("Only a response that counts can be sent back.")
        expiry = timezone.now() + TIME_TO_MEND
        slots.empty(task, author.pk, state=Slot.State.LEASED, expires_at=expiry)
        desk.has_sent_back = True
        desk.save(update_fields=["has_sent_back"])
        advancing.doubt_later_work(item, task)
        _settle(item, task)


def count_again(assignment: Assignment) -> None:
    """Take a rejection back. If its slot has been filled meanwhile, the task gets one more."""
    task = assignment.task
    with _locked(task) as item:
        rejected = task.assignments.filter(pk=assignment.pk, state=Assignment.State.REMOVED)
        if rejected.update(state=Assignment.State.LATE):
            places = [slot for slot in slots.lock_all(task) if slot.state != Slot.State.CLOSED]
            _refit(item, task, len(places) + (not any(map(slots.is_free, places))))


def keep_stale(task: Task) -> None:
    with _locked(task):
        if task.changed_basis == advancing.AWAITED:
            raise InputError("The work that this rests on is being done again. Decide afterwards.")
        task.basis, task.changed_basis = task.changed_basis or task.basis, ""
        task.save(update_fields=["basis", "changed_basis"])


def keep_all_stale(task: Task) -> None:
    """One small change, such as a mended typo, can leave many of an item's tasks stale."""
    for other in Task.objects.filter(STALE, item=task.item_id).exclude(
        changed_basis=advancing.AWAITED
    ):
        keep_stale(other)


def redo_stale(task: Task) -> None:
    """Replace a task by one built on today's results. The old responses are kept, uncounted."""
    with _locked(task) as item:
        if not (item and task.is_stale):
            raise InputError("This task is not stale any more.")
        advancing.rebuild(task, item)
        successor = advancing.live_tasks(item).filter(stage=task.stage, key=task.key).first()
        # Whoever is handed the new task starts from their own earlier answer.
        Assignment.objects.bulk_create(
            Assignment(task=successor, stage=task.stage, member_id=member, draft=answer)
            for member, answer in advancing.newest_responses(task).values_list(
                "assignment__member", "data"
            )
            if successor
        )


def offer_again(task: Task) -> None:
    """Let those who skipped a task, or whose response was rejected, be handed it again."""
    passed_over = (Assignment.State.SKIPPED, Assignment.State.REMOVED)
    task.assignments.filter(state__in=passed_over).update(state=Assignment.State.OPEN)


def clear_flags(task: Task) -> None:
    task.assignments.update(flag="")


def apply_overlap(stage: Stage, progress: Progress = silent) -> None:
    """Give a stage's unresolved tasks its present overlap. Counted responses stay counted."""
    task_ids = list(stage.tasks.filter(state__in=UNRESOLVED).values_list("item", "pk"))
    for done, (item_id, task_id) in enumerate(task_ids):
        progress(done, len(task_ids), "Changing tasks")
        with transaction.atomic():
            item = advancing.lock_task(Task(pk=task_id, item_id=item_id))
            task = Task.objects.select_related("stage").get(pk=task_id)
            if task.state in UNRESOLVED and not advancing.is_withdrawn(item):
                _refit(item, task, task.stage.first_places)


def _refit(item: Item | None, task: Task, overlap: int) -> None:
    slots.fit(task, overlap)
    _count_late_work(task)
    _settle(item, task)


def _count_late_work(task: Task) -> None:
    """Work that found no slot takes one that has come free, before anyone new is asked."""
    late = task.assignments.filter(state=Assignment.State.LATE).select_related("member")
    for assignment in late.order_by("pk"):
        slot = slots.own_or_free(slots.lock_all(task), assignment.member)
        if slot and assignment.member.may_work_in(task.stage):
            slots.fill(slot, assignment.member, task)
            late.filter(pk=assignment.pk).update(state=Assignment.State.COUNTED)


def _settle(item: Item | None, task: Task) -> None:
    """Resolve a task whose slots have changed, or open it again."""
    is_in_play = not advancing.is_withdrawn(item)
    if is_in_play and not task.slots.filter(state__in=slots.UNFILLED).exists():
        advancing.resolve(item, task.pk)
    else:
        advancing.reopen(item, task)


@transaction.atomic
def remove(item: Item) -> bool:
    """Take an item out of the work and of later datasets. Return whether it can be restored."""
    item.project.lock()
    item = advancing.lock_item(item.pk)
    if item.state == Item.State.DRAFT:
        item.delete()
        return False
    tasks = list(advancing.live_tasks(item))
    for task in tasks:
        slots.close(task)
    item.state, item.stage = Item.State.WITHDRAWN, None
    item.save(update_fields=["state", "stage"])
    tallies.refresh([task.pk for task in tasks])
    return True


@transaction.atomic
def restore(item: Item) -> None:
    item = advancing.lock_item(item.pk)
    if item.state != Item.State.WITHDRAWN:
        return
    item.state = Item.State.DONE if item.is_imported else Item.State.ACTIVE
    item.save(update_fields=["state"])
    # Responses may have come in or been revised meanwhile, and one result can retire later tasks.
    for task in advancing.live_tasks(item):
        task.refresh_from_db()
        if task.state == Task.State.OPEN:
            _refit(item, task, task.stage.first_places)
        else:
            advancing.resolve(item, task.pk)
    if not item.is_imported:
        advancing.advance(item, changed=0)
