"""What a lead can do to tasks and items that are under way."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotation.engine import advancing, slots
from annotation.models import Assignment, Item, Stage, Task
from modeling.errors import InputError
from modeling.progress import Progress, silent

UNRESOLVED = (Task.State.OPEN, Task.State.TIED)


@contextmanager
def _locked(task: Task) -> Iterator[Item]:
    with transaction.atomic():
        item = advancing.lock_item(task.item_id)
        task.refresh_from_db()
        if item.state == Item.State.WITHDRAWN or task.state == Task.State.RETIRED:
            raise InputError("This task is no longer part of the project's work.")
        yield item


def decide(task: Task, choices: dict[str, str]) -> None:
    """Settle a tie. A choice holds only for as long as the votes stay tied."""
    with _locked(task) as item:
        if task.state != Task.State.TIED:
            raise InputError("This task is not tied any more.")
        ties = advancing.resolution(task).ties
        if any(choices.get(key) not in options for key, options in ties.items()):
            raise InputError("Make a choice for every tied row.")
        task.decision = (task.decision or {}) | {key: choices[key] for key in ties}
        task.save(update_fields=["decision"])
        advancing.resolve(item, task.pk)


def finish_early(task: Task) -> None:
    """Resolve a task from the responses that it has."""
    with _locked(task) as item:
        slots.close(task)
        advancing.resolve(item, task.pk)


def keep_stale(task: Task) -> None:
    with _locked(task):
        task.basis, task.changed_basis = task.changed_basis or task.basis, ""
        task.save(update_fields=["basis", "changed_basis"])


def redo_stale(task: Task) -> None:
    """Replace a task by one built on today's results. The old responses are kept, uncounted."""
    with _locked(task) as item:
        if not task.is_stale:
            raise InputError("This task is not stale any more.")
        advancing.retire(task)
        advancing.advance(item, changed=task.stage.position - 1)


def offer_again(task: Task) -> None:
    """Let those who skipped a task be handed it again."""
    task.assignments.filter(state=Assignment.State.SKIPPED).update(state=Assignment.State.OPEN)


def clear_flags(task: Task) -> None:
    task.assignments.update(flag="")


def apply_overlap(stage: Stage, progress: Progress = silent) -> None:
    """Give a stage's unresolved tasks its present overlap. Counted responses stay counted."""
    task_ids = list(stage.tasks.filter(state__in=UNRESOLVED).values_list("item", "pk"))
    for done, (item_id, task_id) in enumerate(task_ids):
        progress(done, len(task_ids), "Changing tasks")
        with transaction.atomic():
            item = advancing.lock_item(item_id)
            task = Task.objects.select_related("stage").get(pk=task_id)
            if task.state in UNRESOLVED and item.state != Item.State.WITHDRAWN:
                _refit(item, task)


def _refit(item: Item, task: Task) -> None:
    slots.fit(task, task.stage.overlap)
    if task.slots.filter(state__in=slots.UNFILLED).exists():
        Task.objects.filter(pk=task.pk).update(state=Task.State.OPEN, result=None)
    else:
        advancing.resolve(item, task.pk)


@transaction.atomic
def remove(item: Item) -> bool:
    """Take an item out of the work and of later datasets. Return whether it can be restored."""
    item.project.lock()
    item = advancing.lock_item(item.pk)
    if item.state == Item.State.DRAFT:
        item.delete()
        return False
    for task in advancing.live_tasks(item):
        slots.close(task)
    item.state, item.stage = Item.State.WITHDRAWN, None
    item.save(update_fields=["state", "stage"])
    return True


@transaction.atomic
def restore(item: Item) -> None:
    item = advancing.lock_item(item.pk)
    if item.state != Item.State.WITHDRAWN:
        return
    item.state = Item.State.DONE if item.is_imported else Item.State.ACTIVE
    item.save(update_fields=["state"])
    if item.is_imported:
        return
    for task in advancing.live_tasks(item).filter(state=Task.State.OPEN):
        _refit(item, task)
    # Responses may have been revised meanwhile.
    for task in advancing.live_tasks(item).exclude(state=Task.State.OPEN):
        advancing.resolve(item, task.pk)
    advancing.advance(item, changed=0)
