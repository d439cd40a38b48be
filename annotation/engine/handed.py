"""The tasks that a member has been handed, and the numbers that they know them by."""

from django.db.models import QuerySet

from annotation.models import Assignment, Member, Response, Stage
from annotation.task_types.base import Json

# Among hidden checks, a task's own id would give away which are which. There a member knows a
# task by this plus their assignment's id, which rises steadily.
MASK = 10**9


def history(member: Member, stage: Stage) -> QuerySet[Assignment]:
    """Return the tasks that a member may open: those that they were handed."""
    handed = Assignment.objects.filter(member=member, stage=stage)
    return handed.exclude(state=Assignment.State.BARRED).select_related("task")


def number(assignment: Assignment, stage: Stage) -> int:
    return MASK + assignment.pk if stage.hides_checks else assignment.task_id


def find(member: Member, stage: Stage, number: int) -> Assignment:
    own = history(member, stage)
    return own.get(pk=number - MASK) if number > MASK else own.get(task=number)


def previous(member: Member, stage: Stage, number: int | None) -> Assignment | None:
    """Return what the member was handed before a task, or else their last."""
    earlier = history(member, stage).order_by("pk")
    if number is not None:
        earlier = earlier.filter(pk__lt=find(member, stage, number).pk)
    return earlier.last()


def shown_state(assignment: Assignment) -> str:
    """To its annotator, a check is a task like any other."""
    is_checked = assignment.state == Assignment.State.CHECKED
    return Assignment.State.COUNTED if is_checked else assignment.state


def latest_response(assignment: Assignment) -> Response | None:
    return assignment.responses.get(revision=assignment.revision) if assignment.revision else None


def working_answer(assignment: Assignment) -> Json | None:
    """Return what the member's screen should show: their draft, or else their last response."""
    if assignment.draft is not None:
        return assignment.draft
    response = latest_response(assignment)
    return response.data if response else None
