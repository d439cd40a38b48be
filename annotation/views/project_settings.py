"""A project's name, and how each of its stages is run."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import access, task_types
from annotation.background.work import CHANGE_OVERLAP
from annotation.models import Member, Project, Stage
from annotation.views.items import unfinished_job
from jobs.queue import enqueue


class NameForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name"]


class StageForm(forms.ModelForm):
    overlap = forms.IntegerField(label="People per task", min_value=1, max_value=20)
    lease_minutes = forms.IntegerField(label="Lease, in minutes", min_value=1, max_value=10_080)
    stop_after = forms.IntegerField(
        label="Stop people after",
        help_text="responses at least; 0 stops nobody",
        min_value=0,
        max_value=1000,
    )
    stop_percent = forms.IntegerField(
        label="if this % are poor", help_text="of their last 50", min_value=1, max_value=100
    )

    class Meta:
        model = Stage
        fields = ["overlap", "lease_minutes", "stop_after", "stop_percent", "guidelines"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not task_types.of(self.instance).judges:
            del self.fields["stop_after"], self.fields["stop_percent"]


@access.project_page(access.LEADS)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project, sent = member.project, request.POST or None
    name = NameForm(sent, instance=project)
    stages = [
        (
            StageForm(sent, instance=stage, prefix=stage.key),
            task_types.of(stage).options_form(sent, initial=stage.options, prefix=stage.key),
        )
        for stage in project.workflow_stages
    ]
    if not all(form.is_valid() for form in [name, *(form for pair in stages for form in pair)]):
        return render(
            request,
            "projects/settings.html",
            {"name": name, "stages": stages, "job": unfinished_job(project, CHANGE_OVERLAP)},
        )
    with transaction.atomic():
        name.save()
        for form, options in stages:
            form.instance.options = options.cleaned_data
            stage = form.save()
            if "overlap" in form.changed_data and stage.tasks.exists():
                enqueue(
                    CHANGE_OVERLAP,
                    title=f"Change the overlap of {stage.name.lower()} to {stage.overlap}",
                    scope=project.job_scope,
                    arguments={"stage_id": stage.pk},
                    link=project.get_absolute_url(),
                )
    messages.success(request, "The settings are saved.")
    return redirect("project_settings", project.slug)


urlpatterns = [path("settings/", edit, name="project_settings")]
