"""What the work endpoints send back."""

from dataclasses import asdict

from django.template.loader import render_to_string

from annotation.engine import handed, outlook
from annotation.models import Assignment, Desk, Stage, Task
from annotation.task_types.base import Json


def task(assignment: Assignment, stage: Stage) -> Json:
    """Describe a task with this member's own work on it, and nobody else's."""
    payload = assignment.task.payload
    return {
        "id": handed.number(assignment, stage),
        "payload": payload,
        "html": render_to_string(f"tasks/{stage.task_type}.html", payload),
        "state": handed.shown_state(assignment),
        "standing": _standing(assignment.task),
        "version": assignment.version,
        "has_draft": assignment.draft is not None,
        "answer": handed.working_answer(assignment),
    }


def _standing(found: Task) -> str:
    if found.state == Task.State.RETIRED:
        return "replaced"
    return "stale" if found.is_stale else "current"


def following(desk: Desk, assignment: Assignment | None) -> Json:
    if assignment:
        return {"done": desk.done, "task": task(assignment, desk.stage), "idle": None}
    idle = outlook.why_idle(desk.member, desk.stage)
    return {"done": desk.done, "task": None, "idle": asdict(idle)}
