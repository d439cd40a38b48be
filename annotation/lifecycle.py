"""Changing a project's settings, and pausing, resuming and archiving it."""

from typing import Any

from django import forms
from django.db import transaction

from annotation import project_jobs, task_types
from annotation.background.work import CHANGE_OVERLAP
from annotation.models import Member, Project, Stage
from annotation.review import log
from jobs import queue
from jobs.models import Job

State = Project.State


class NameForm(forms.Form):
    name = forms.CharField(max_length=100)


class StageForm(forms.Form):
    """How a stage hands out work. Its task type's own options are added as fields."""

    overlap = forms.IntegerField(label="People per task", min_value=1, max_value=20)
    lease_minutes = forms.IntegerField(label="Lease, in minutes", min_value=1, max_value=10_080)

    def __init__(self, stage: Stage, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stage, self.initial = stage, settings_of(stage)
        self.fields |= task_types.of(stage).options_form().fields


def settings_of(stage: Stage) -> dict[str, Any]:
    return {name: getattr(stage, name) for name in StageForm.base_fields} | stage.options


@transaction.atomic
def rename(lead: Member, name: str) -> None:
    project = lead.project
    if name != project.name:
        log.record(project, lead, f"Renamed the project from “{project}” to “{name}”")
        project.name = name
        project.save(update_fields=["name"])


@transaction.atomic
def configure(lead: Member, form: StageForm) -> Job | None:
    """Store a valid form. Return the job that gives a new overlap to the stage's tasks."""
    stage, changed = form.stage, {name: form.cleaned_data[name] for name in form.changed_data}
    lead.project.lock()
    stage.refresh_from_db(fields=["options"])
    for name, value in changed.items():
        change = f"changed “{form[name].label}” from {form[name].initial} to {value}"
        log.record(lead.project, lead, f"{stage}: {change}")
    columns = {name: changed.pop(name) for name in StageForm.base_fields if name in changed}
    vars(stage).update(columns, options=stage.options | changed)
    stage.save(update_fields=[*columns, "options"])
    if "overlap" not in columns or not stage.tasks.exists():
        return None
    return queue.enqueue(
        CHANGE_OVERLAP,
        title=f"Change the overlap of {stage.name.lower()} to {stage.overlap}",
        scope=lead.project.job_scope,
        arguments={"stage_id": stage.pk},
        link=lead.project.get_absolute_url(),
    )


@transaction.atomic
def set_state(lead: Member, state: str) -> str:
    """Pause, resume or archive a project, and say what was done."""
    project = lead.project
    project.lock()
    project.refresh_from_db(fields=["state"])
    before, project.state = project.state, state
    if before == state:
        return f"The project is {state} already"
    project.save(update_fields=["state"])
    if state == State.ARCHIVED:
        jobs = queue.cancel_all(project_jobs.of(project))
        deed = "Archived the project" + f", and cancelled {jobs} job{'s' * (jobs > 1)}" * (jobs > 0)
    elif before == State.ARCHIVED:
        deed = f"Brought the project back from the archive, {state}"
    else:
        deed = "Paused the work" if state == State.PAUSED else "Resumed the work"
    log.record(project, lead, deed)
    return deed
