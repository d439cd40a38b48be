"""What a lead can do to tasks and items that are under way."""

from django.db import transaction

from annotation import task_types
from annotation.engine import advancing, settling, slots, tallies
from annotation.models import Assignment, Item, Slot, Stage, Task
from annotation.models.tasks import UNDECIDED
from modeling.errors import InputError
from modeling.progress import Progress, silent

UNRESOLVED = (Task.State.OPEN, Task.State.TIED)


def even_votes(task: Task) -> dict[str, list[str]]:
    """Return the questions that are the lead's to decide, whether or not they have yet."""
    if task.state not in (Task.State.TIED, Task.State.RESOLVED):
        return {}
    return _ties(task)


def _ties(task: Task) -> dict[str, list[str]]:
    return advancing.resolution(task, advancing.counted_answers(task), decision={}).ties


def decide(task: Task, choices: dict[str, str]) -> None:
    """Settle a tie, or change one's mind. A choice holds only while the votes stay even."""
    with settling.locked(task) as item:
        if not (ties := even_votes(task)):
            raise InputError("This task is not tied any more.")
        for key, options in ties.items():
            if choices.get(key) not in options:
                hint = f" Row {key} is between {' and '.join(options)}." * (key in choices)
                raise InputError(f"Make a choice for every tied row.{hint}")
        _record(item, task, {key: choices[key] for key in ties})


def overrule(task: Task, text: str) -> None:
    """Prefer another of a task's options to the one chosen. An empty text takes that back."""
    with settling.locked(task) as item:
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
    with settling.locked(task) as item:
        if task.state != Task.State.OPEN:
            raise InputError("This task has all its responses already.")
        settling.count_late_work(task)
        slots.close(task)
        is_unanswered = not task.slots.filter(state=Slot.State.FILLED).exists()
        if is_unanswered and not _ties(task):
            raise InputError("This task has no response to finish it with.")
        advancing.resolve(item, task.pk, by_lead=True)


def ask_one_more(task: Task) -> None:
    with settling.locked(task) as item:
        settling.refit(item, task, settling.places(task) + 1)


def _refuse_awaiting(task: Task) -> None:
    if task.is_awaiting:
        raise InputError("The work that this rests on is being done again. Decide afterwards.")


def keep_stale(task: Task) -> None:
    with settling.locked(task):
        _refuse_awaiting(task)
        task.basis, task.changed_basis = task.changed_basis or task.basis, ""
        task.save(update_fields=["basis", "changed_basis"])


def keep_all_stale(task: Task) -> None:
    """One small change, such as a mended typo, can leave many of an item's tasks stale."""
    with settling.locked(task):
        for other in Task.objects.filter(UNDECIDED, item=task.item_id):
            keep_stale(other)


def redo_stale(task: Task) -> None:
    """Replace a task by one built on today's results. The old responses are kept, uncounted."""
    with settling.locked(task) as item:
        if not (item and task.is_stale):
            raise InputError("This task is not stale any more.")
        _refuse_awaiting(task)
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
    passed_over = (Assignment.State.SKIPPED, Assignment.State.REMOVED, Assignment.State.SENT_BACK)
    holders = task.slots.filter(state=Slot.State.LEASED).values("member")
    others = task.assignments.filter(state__in=passed_over).exclude(member__in=holders)
    others.update(state=Assignment.State.OPEN)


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
                settling.refit(item, task, task.stage.first_places)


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
def restore(item: Item, places: dict[int, int] | None = None) -> bool:
    """Return whether it had been removed. `places` are those that its open tasks had, by id."""
    item = advancing.lock_item(item.pk)
    if item.state != Item.State.WITHDRAWN:
        return False
    item.state = Item.State.DONE if item.is_imported else Item.State.ACTIVE
    item.save(update_fields=["state"])
    # Responses may have come in or been revised meanwhile, and one result can retire later tasks.
    for task in advancing.live_tasks(item):
        task.refresh_from_db()
        if task.state == Task.State.OPEN:
            settling.refit(item, task, (places or {}).get(task.pk, task.stage.first_places))
        else:
            advancing.resolve(item, task.pk)
    if not item.is_imported:
        advancing.advance(item, changed=0)
    return True
