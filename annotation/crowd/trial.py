"""A lead's walk through what workers see. It stores nothing and holds no task."""

from typing import Any

from django.template.loader import render_to_string

from annotation.crowd.platforms import Arrival
from annotation.models import CrowdLink, Desk, Task, Visit

State = Visit.State
# Each step's label and template.
STEPS = {
    "consent": ("Consent", "consent"),
    "start": ("Start", "visit"),
    "task": ("A task", "sample"),
    "completed": ("Completed", "ended"),
    "screened_out": ("Screened out", "ended"),
    "leaving": ("Leaving early", "leaving"),
    "left": ("Left", "left"),
    "declined": ("Declined", "declined"),
}


def following(step: str, *, has_declined: bool) -> str:
    """Return the step that a step's form leads to."""
    steps = {"consent": "start", "task": "completed", "leaving": "left"}
    return "declined" if has_declined else steps.get(step, "start")


def samples(link: CrowdLink, step: str) -> dict[str, Any]:
    found: dict[str, Any] = {
        "arrival": Arrival("EXAMPLE"),
        "resume_code": "XXXX-XXXX-XXXX-XXXX",
        "visit": _visit(link, step),
        "outcome": State.LEFT,
    }
    if step == "task" and (task := _task(link)):
        screen = render_to_string(f"tasks/{link.stage.task_type}.html", task.payload)
        found |= {"screen": screen, "payload": task.payload}
    return found


def _visit(link: CrowdLink, step: str) -> Visit:
    done = {"start": 0, "completed": link.tasks_each}.get(step, link.tasks_each // 2)
    code = link.completion_code if step == State.COMPLETED else link.screen_out_code
    return Visit(
        state=step if step in State.values else State.WORKING,
        desk=Desk(done=done),
        tasks=link.tasks_each,
        done_at_end=done,
        code=code or "EXAMPLE",
    )


def _task(link: CrowdLink) -> Task | None:
    states = (Task.State.PRACTICE, Task.State.OPEN, Task.State.RESOLVED)
    return next(filter(None, (link.stage.tasks.filter(state=s).first() for s in states)), None)
