"""What a lead does to one task or item. Each action is logged, and can be undone."""

from collections.abc import Callable

from django.db import transaction

from annotation import task_types
from annotation.engine import advancing, editing, rejecting, settling, steering
from annotation.models import Assignment, Item, LogEntry, Member, Task
from annotation.review import journal, log, reverting
from modeling.errors import InputError

MAX_COMMENT = 2000
# The actions that need nothing but a task.
PLAIN: dict[str, tuple[Callable[[Task], None], str]] = {
    "accept": (editing.accept, "Accepted the result."),
    "finish": (steering.finish_early, "Finished the task with the responses that it had."),
    "more": (steering.ask_one_more, "Asked one more person."),
    "keep": (steering.keep_stale, "Kept stale work as it is."),
    "keep_all": (steering.keep_all_stale, "Kept all of an item's stale work as it is."),
    "redo": (steering.redo_stale, "Had stale work done again."),
    "offer": (steering.offer_again, "Offered the task again."),
    "clear_flags": (steering.clear_flags, "Marked the flags as dealt with."),
}


@transaction.atomic
def _logged(
    by: Member, task: Task, summary: str, do: Callable[[], object], member: Member | None = None
) -> LogEntry:
    entry = log.record(by.project, by, summary, task=task, member=member, undo={"kind": "task"})
    with journal.step(entry, task):
        do()
    if not entry.steps.exists():
        raise InputError("There is nothing to change: the task is like that already.")
    return entry


@log.undoes("task")
def _undo(entry: LogEntry) -> str | None:
    if reverting.revert(entry.steps.get()):
        return "Somebody else has filled its place since, so the response is kept but not counted."
    return None


def perform(action: str, task: Task, by: Member) -> LogEntry:
    if action not in PLAIN:
        raise InputError(f"There is no action {action!r}.")
    do, summary = PLAIN[action]
    return _logged(by, task, summary, lambda: do(task))


def decide(task: Task, choices: dict[str, str], by: Member) -> LogEntry:
    return _logged(by, task, "Settled a tie.", lambda: steering.decide(task, choices))


def correct(task: Task, labels: dict[str, str], by: Member) -> LogEntry:
    return _logged(by, task, "Corrected labels.", lambda: editing.correct(task, labels))


def save_labels(task: Task, labels: dict[str, str], by: Member) -> LogEntry:
    """Take the label of every row from one form: as a decision, a correction, both or neither."""

    def do() -> None:
        if any(labels.get(key) != shown[key] for key in ties):
            steering.decide(task, labels)
        editing.correct(task, labels)

    shown, ties = (task.result or {}).get("labels", {}), steering.even_votes(task)
    changed = {key for key in shown if labels.get(key, shown[key]) != shown[key]}
    if changed - ties.keys():
        return _logged(
            by, task, "Settled a tie and corrected labels." if ties else "Corrected labels.", do
        )
    if changed or task.state == Task.State.TIED:
        return decide(task, labels, by)
    return perform("accept", task, by)


def overrule(task: Task, text: str, by: Member) -> LogEntry:
    summary = "Overruled the automatic choice." if text else "Made the choice automatic again."
    return _logged(by, task, summary, lambda: steering.overrule(task, text))


def save_choice(task: Task, text: str, by: Member) -> LogEntry:
    """Accept the option that is chosen already, or overrule it with another."""
    ruling = task_types.of(task.stage).ruling(task.payload, task.result) if task.result else None
    if ruling and any(option.is_chosen and option.text == text for option in ruling.options):
        return perform("accept", task, by)
    return overrule(task, text, by)


def edit(assignment: Assignment, texts: dict[str, str], revision: int, by: Member) -> LogEntry:
    def do() -> None:
        editing.edit(assignment, texts, revision=revision, by=by)

    return _logged(by, assignment.task, "Edited a response.", do, assignment.member)


def send_back(assignment: Assignment, comment: str, by: Member) -> LogEntry:
    def do() -> None:
        rejecting.send_back(assignment, comment.strip())

    if not 0 < len(comment.strip()) <= MAX_COMMENT or "\0" in comment:
        raise InputError(f"Say what they should change, in up to {MAX_COMMENT:,} characters.")
    return _logged(by, assignment.task, "Sent a response back.", do, assignment.member)


def reject(assignment: Assignment, by: Member) -> LogEntry:
    def do() -> None:
        rejecting.uncount(assignment)

    return _logged(by, assignment.task, "Rejected a response.", do, assignment.member)


def count_again(assignment: Assignment, by: Member) -> LogEntry:
    def do() -> None:
        rejecting.count_again(assignment)

    return _logged(by, assignment.task, "Counted a response again.", do, assignment.member)


@transaction.atomic
def remove_item(item: Item, by: Member) -> bool:
    """Return whether it can be restored. One that was never started is deleted."""
    by.project.lock()
    item = advancing.lock_item(item.pk)
    if advancing.is_withdrawn(item):
        return True
    places = [(task.pk, settling.places(task)) for task in advancing.live_tasks(item).only("pk")]
    undo = {"kind": "remove_item", "item": item.pk, "places": places}
    is_kept = steering.remove(item)
    log.record(by.project, by, f"Removed {item}.", undo=undo if is_kept else None)
    return is_kept


@transaction.atomic
def restore_item(item: Item, by: Member) -> None:
    if steering.restore(item):
        log.record(
            by.project, by, f"Restored {item}.", undo={"kind": "restore_item", "item": item.pk}
        )


def _item_of(entry: LogEntry) -> Item:
    pk = (entry.undo or {})["item"]
    log.refuse_if_overtaken(entry, ["remove_item", "restore_item"], undo__item=pk)
    if item := entry.project.items.filter(pk=pk).first():
        return item
    raise InputError("That item no longer exists.")


@log.undoes("remove_item")
def _undo_removing(entry: LogEntry) -> None:
    steering.restore(_item_of(entry), dict((entry.undo or {})["places"]))


@log.undoes("restore_item")
def _undo_restoring(entry: LogEntry) -> None:
    steering.remove(_item_of(entry))
