"""A lead's word on a result: accepting it, correcting its labels, or editing what was written."""

from django.db.models import F

from annotation import task_types
from annotation.engine import advancing, handed, responding, settling
from annotation.models import Assignment, Member, Task
from annotation.task_types.voting import Voting
from annotation.task_types.writing import Writing
from modeling.errors import InputError


def accept(task: Task) -> None:
    """Mark a result as read. The mark goes if the result changes."""
    with settling.locked(task):
        if task.state != Task.State.RESOLVED:
            raise InputError("This task has no result to accept yet.")
        task.is_reviewed = True
        task.save(update_fields=["is_reviewed"])


def correct(task: Task, labels: dict[str, str]) -> None:
    """Give rows these labels. Those that differ from the vote's outcome outrank any later vote."""
    with settling.locked(task) as item:
        kind = task_types.of(task.stage)
        if not isinstance(kind, Voting):
            raise InputError("Only labels that are voted on can be corrected.")
        if task.state == Task.State.OPEN:
            raise InputError("This task has no result to correct yet.")
        kind.checked_labels(task.payload, {"labels": labels}, whole=False)
        answers = advancing.counted_answers(task)
        voted = advancing.outcome_of_votes(task, answers, task.decision or {}).result["labels"]
        changed = {key: label for key, label in labels.items() if label != _shown(task, key)}
        kept = {key: label for key, label in (task.corrections or {}).items() if key not in changed}
        new = {key: label for key, label in changed.items() if label != voted[key]}
        task.corrections = kept | new or None
        task.save(update_fields=["corrections"])
        advancing.resolve(item, task.pk, by_lead=True)


def _shown(task: Task, key: str) -> str | None:
    return (task.result or {})["labels"][key]


def edit(assignment: Assignment, texts: dict[str, str], *, revision: int, by: Member) -> None:
    """Append a revision in the lead's words. `revision` is the one that they started from."""
    task = assignment.task
    responding.check_storable(dict(texts))
    with settling.locked(task) as item:
        kind = task_types.of(task.stage)
        if not isinstance(kind, Writing):
            raise InputError("Only writing can be edited. Votes and judgments stay as given.")
        assignment.refresh_from_db()
        latest = handed.latest_response(assignment)
        if latest is None or assignment.state != Assignment.State.COUNTED:
            raise InputError("Only a response that counts can be edited.")
        if latest.revision != revision:
            raise InputError("This response was revised while you edited it. Read it again first.")
        if unknown := texts.keys() - {box.key for box in kind.pieces(task.payload, latest.data)}:
            raise InputError(f"This task has no box with the key {min(unknown)!r}.")
        answer = kind.clean(task.payload, kind.with_pieces(latest.data, texts))
        if answer == latest.data:
            raise InputError("You have changed nothing.")
        assignment.responses.create(
            revision=revision + 1,
            data=answer,
            edited_by=by,
            guidelines_version=latest.guidelines_version,
        )
        own = task.assignments.filter(pk=assignment.pk)
        own.update(revision=revision + 1, version=F("version") + 1)
        if task.decision and task.decision.get("overrule") == latest.data.get("text"):
            task.decision = {"overrule": answer["text"]}  # The lead's choice follows their edit.
            task.save(update_fields=["decision"])
        settling.settle(item, task, by_lead=True)
