"""A project's name and state, how its stages hand out work, copying it, and erasing a person."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.urls import path
from rest_framework import serializers

from annotation import access, cloning, lifecycle
from annotation.api import bodies
from annotation.api.account import may_create_projects
from annotation.api.base import JobReply, ProjectView, endpoint
from annotation.api.projects import ProjectReply
from annotation.erasing import people
from annotation.models import Member, Project, Stage
from jobs.models import Job
from modeling.errors import InputError


class ProjectStateBody(serializers.Serializer):
    state = serializers.ChoiceField(Project.State.values)


class StageSettingsBody(serializers.Serializer):
    overlap = serializers.IntegerField(required=False, help_text="People per task, up to 20.")
    lease_minutes = serializers.IntegerField(required=False)
    options = serializers.DictField(
        required=False, help_text="The task type's own, such as `max_sentences` or `max_words`."
    )


class StageSettingsReply(serializers.Serializer):
    overlap = serializers.IntegerField()
    lease_minutes = serializers.IntegerField()
    options = serializers.DictField()
    job = JobReply(allow_null=True, help_text="Gives a new overlap to the unresolved tasks.")


class EraseForm(forms.Form):
    though_owed = forms.BooleanField(required=False, help_text="Erase them even if they are owed.")


class ErasureReply(serializers.Serializer):
    pseudonym = serializers.CharField(help_text="What their work stays under.")
    is_account_deleted = serializers.BooleanField(help_text="Not if it is in other projects.")


class LeadView(ProjectView):
    roles = access.LEADS


class Settings(LeadView):
    @endpoint(body=lifecycle.NameForm, reply=ProjectReply)
    def patch(self) -> Member:
        """Rename the project. Its slug stays."""
        lifecycle.rename(self.member, **self.body(initial={"name": self.project.name}))
        return self.member


class State(LeadView):
    @endpoint(body=ProjectStateBody, reply=ProjectReply, when_archived=True)
    def put(self) -> Member:
        """Pause, resume or archive the project.

        A paused project hands out no new task. An archived one refuses every change, and its
        unfinished jobs are cancelled.
        """
        lifecycle.set_state(self.member, **self.body())
        return self.member


class StageSettings(LeadView):
    @endpoint(reply=StageSettingsReply)
    def get(self, stage: str) -> dict[str, Any]:
        """Read how a stage of the workflow hands out work."""
        return _settings(self.project.workflow_stages.get(key=stage), job=None)

    @endpoint(body=StageSettingsBody, reply=StageSettingsReply)
    def patch(self, stage: str) -> dict[str, Any]:
        """Change a stage's overlap, lease or options."""
        found, given = self.project.workflow_stages.get(key=stage), self.body()
        form = bodies.valid_form(lifecycle.StageForm, given.pop("options", {}) | given, found)
        job = lifecycle.configure(self.member, form)
        return _settings(found, job)


def _settings(stage: Stage, job: Job | None) -> dict[str, Any]:
    return vars(stage) | {"job": job}


class Copies(LeadView):
    @endpoint(body=cloning.CloneForm, reply=ProjectReply, status=201, when_archived=True)
    def post(self) -> Member:
        """Make a new project with this one's set-up, and none of its data or work."""
        if not may_create_projects(self.user, self.token):
            raise PermissionDenied
        return cloning.clone(self.member, **self.body()).members.get(user=self.user)


class Erase(LeadView):
    @endpoint(body=EraseForm, reply=ErasureReply, when_archived=True)
    def post(self, member: int) -> people.Erasure:
        """Erase a member's identity for good. Their responses stay, under their pseudonym."""
        person = self.project.members.get(pk=member)
        if not self.body()["though_owed"] and (owed := people.owed(person)):
            raise InputError(f"They are still owed {owed}. Pay first, or send `though_owed`.")
        return people.erase_member(person, self.member)


urlpatterns = [
    path("settings/", Settings.as_view()),
    path("state/", State.as_view()),
    path("stages/<slug:stage>/settings/", StageSettings.as_view()),
    path("copies/", Copies.as_view()),
    path("members/<int:member>/erase/", Erase.as_view()),
]
