"""What the work endpoints send back. None of it may tell a hidden check from a task."""

from dataclasses import asdict

from django.template.loader import render_to_string

from annotation import own_work
from annotation.engine import checking, handed, outlook
from annotation.models import Assignment, Desk, Stage, Task
from annotation.task_types.base import Json

UNMARKED = dict.fromkeys(("marks", "explanation", "round"))


def task(assignment: Assignment, stage: Stage) -> Json:
    """Describe a task with this member's own work on it, and nobody else's."""
    payload = assignment.task.payload
    return {
        "id": handed.number(assignment, stage),
        "lasting_id": handed.MASK + assignment.pk,
        "payload": payload,
        "html": render_to_string(f"tasks/{stage.task_type}.html", payload),
        "state": handed.shown_state(assignment),
        "standing": _standing(assignment.task),
        "version": assignment.version,
        "has_draft": assignment.draft is not None,
        "answer": handed.working_answer(assignment),
        "pasted": _pasted_so_far(assignment),
        "comment": own_work.comment(assignment),
        "guidelines_version": stage.guidelines_version,
        "practice": _place_in_round(assignment.task, stage),
    } | marking(assignment, stage)


def _standing(found: Task) -> str:
    if found.state == Task.State.RETIRED:
        return "replaced"
    return "stale" if found.is_stale else "current"


def _pasted_so_far(assignment: Assignment) -> float | None:
    """A revision starts from this share, or a small edit would wipe it from the record."""
    if not assignment.pasted:
        return assignment.pasted
    recorded = assignment.responses.filter(pasted__isnull=False).order_by("revision")
    return recorded.values_list("pasted", flat=True).last()


def _place_in_round(found: Task, stage: Stage) -> Json | None:
    if found.state != Task.State.PRACTICE:
        return None
    number = checking.in_use(stage, Task.State.PRACTICE).filter(task__lt=found.pk).count() + 1
    return {"number": number, "of": max(stage.practice_size, number)}


def marking(assignment: Assignment, stage: Stage) -> Json:
    """Return the feedback on a practice task that has been answered."""
    found = assignment.task
    is_marked = found.state == Task.State.PRACTICE and assignment.state == Assignment.State.CHECKED
    response = handed.latest_response(assignment) if is_marked else None
    if response is None:
        return UNMARKED
    return {
        "marks": [asdict(mark) for mark in checking.marks(found, stage, response.data)],
        "explanation": found.as_check.explanation,
        "round": _round(assignment, stage),
    }


def _round(assignment: Assignment, stage: Stage) -> Json | None:
    desk = Desk.objects.select_related("member").get(member=assignment.member_id, stage=stage)
    if desk.practice == Desk.Practice.DUE:
        return None
    right, asked = checking.practice_marks(desk.member, stage)
    return {
        "right": right,
        "asked": asked,
        "percent": 100 * right // asked if asked else 100,
        "pass_percent": stage.pass_percent,
        "outcome": desk.practice,
    }


def progress(desk: Desk) -> Json:
    return {"done": desk.done, "quota": desk.quota}


def following(desk: Desk, assignment: Assignment | None) -> Json:
    if assignment:
        return progress(desk) | {"task": task(assignment, desk.stage), "idle": None}
    idle = outlook.why_idle(desk.member, desk.stage)
    return progress(desk) | {"task": None, "idle": asdict(idle)}
