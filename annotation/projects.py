"""Making projects and adding people to them."""

from dataclasses import asdict
from itertools import chain, count

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from annotation.models import Member, Project, Role, Stage
from annotation.workflows import WORKFLOWS
from modeling.errors import InputError


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    workflow = forms.ChoiceField(choices=[(key, flow.name) for key, flow in WORKFLOWS.items()])


@transaction.atomic
def create(*, name: str, slug: str, workflow: str, lead: User, is_sample: bool = False) -> Project:
    if workflow not in WORKFLOWS:
        raise InputError(f"There is no workflow {workflow!r}. Choose from: {', '.join(WORKFLOWS)}.")
    project = Project(name=name, slug=slug, workflow=workflow, is_sample=is_sample)
    try:
        project.full_clean()
    except ValidationError as error:
        raise InputError(f"Cannot make the project {slug!r}. {' '.join(error.messages)}") from None
    project.save()
    for position, defaults in enumerate(WORKFLOWS[workflow].stages):
        stage = Stage.objects.create(project=project, position=position, **asdict(defaults))
        stage.versions.create(number=1, text=stage.guidelines)
    WORKFLOWS[workflow].set_up(project)
    add_member(project, user=lead, role=Role.LEAD)
    return project


def find(slug: str) -> Project:
    """Return a project for the command line, whose user owns the data folder."""
    try:
        return Project.objects.get(slug=slug)
    except Project.DoesNotExist:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True))
        raise InputError(f"There is no project {slug!r}. Projects: {known or 'none'}.") from None


def unless_archived(project: Project) -> Project:
    """Return a project that the command line is about to change."""
    if project.state == Project.State.ARCHIVED:
        raise InputError(f"{project.slug} is archived. A lead can bring it back under Settings.")
    return project


@transaction.atomic
def add_member(project: Project, *, user: User, role: str) -> Member:
    project.lock()
    pseudonym = f"member-{project.members.count() + 1:03}"
    return project.members.create(user=user, role=role, pseudonym=pseudonym)


def free_slug(name: str) -> str:
    base = slugify(name)[:40].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=base).values_list("slug", flat=True))
    return next(s for s in chain([base], (f"{base}-{n}" for n in count(2))) if s not in taken)


def memberships(user: User) -> QuerySet[Member]:
    return user.memberships.filter(is_active=True).select_related("project")


def may_create(user: User) -> bool:
    return user.is_superuser or memberships(user).filter(role=Role.LEAD).exists()
