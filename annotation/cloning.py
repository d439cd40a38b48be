"""Making a new project with the set-up of another, and none of its data or work."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Model

from annotation import projects
from annotation.models import Member, PayTerms, Project, Stage, Task
from annotation.quality import checks
from annotation.review import log

# What a stage has come to hold, as against how it is set up.
STAGE_HISTORY = ("guidelines_version", "practice_size", "gold_size", "is_closed", "weighs_voters")


class CloneForm(forms.Form):
    name = forms.CharField(label="Name of the copy", max_length=100)
    with_checks = forms.BooleanField(
        label="Copy practice tasks and hidden checks",
        help_text="They quote this project. Hidden checks that link to reviews are left out.",
        required=False,
        initial=True,
    )
    with_team = forms.BooleanField(
        label="Bring the team",
        help_text="With their roles. Crowd workers and anyone who is stopped are left out.",
        required=False,
    )


@transaction.atomic
def clone(lead: Member, *, name: str, with_checks: bool, with_team: bool) -> Project:
    source = lead.project
    source.lock()
    slug = projects.free_slug(name)
    copy = projects.create(name=name, slug=slug, workflow=source.workflow, lead=lead.user)
    for stage in source.workflow_stages:
        twin = _copy_stage(stage, copy)
        if with_checks:
            _copy_checks(stage, twin)
    copy.aspects.all().delete()
    for aspect in source.aspects.all():
        copy.aspects.create(**_settings(aspect))
    for terms in PayTerms.objects.filter(project=source):
        PayTerms.objects.create(project=copy, **_settings(terms))
    if with_team:
        _copy_team(lead, copy)
    log.record(source, lead, f"Copied the set-up to the new project “{copy}”")
    log.record(copy, copy.members.get(user=lead.user), f"Copied the set-up of “{source}”")
    return copy


def _settings(row: Model, *, but: tuple[str, ...] = ()) -> dict[str, Any]:
    """Return a row's columns, but for those that tie it to other rows."""
    fields = [f for f in row._meta.concrete_fields if not (f.primary_key or f.is_relation)]
    return {field.name: getattr(row, field.name) for field in fields if field.name not in but}


def _copy_stage(stage: Stage, copy: Project) -> Stage:
    copy.stages.filter(key=stage.key).update(**_settings(stage, but=STAGE_HISTORY))
    twin = copy.stages.get(key=stage.key)
    twin.versions.update(text=stage.guidelines)
    for rate in stage.rates.filter(member=None, is_current=True):
        twin.rates.create(**_settings(rate))
    return twin


def _copy_checks(stage: Stage, twin: Stage) -> None:
    for check in stage.checks.filter(is_in_use=True).select_related("task").order_by("pk"):
        task, payload = check.task, _unlinked(check.task.payload)
        # Without its links to whole reviews, a hidden check would stand out among real tasks.
        if task.state == Task.State.PRACTICE or payload == task.payload:
            kept = {"title": task.title, "key": check.key, "explanation": check.explanation}
            checks.add(twin, Task.State(task.state), payload=payload, **kept)


def _unlinked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unlinked(inner) for key, inner in value.items() if key != "source"}
    return list(map(_unlinked, value)) if isinstance(value, list) else value


def _copy_team(lead: Member, copy: Project) -> None:
    team = lead.project.members.filter(is_active=True, stop_reason="", worker=None)
    for member in team.select_related("user").order_by("pk"):
        if member != lead:
            projects.add_member(copy, user=member.user, role=member.role)
        twin = copy.members.filter(user=member.user)
        twin.update(is_writer=member.is_writer, is_model=member.is_model)
