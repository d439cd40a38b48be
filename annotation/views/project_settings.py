"""A project's name, and how each of its stages is run."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import access, task_types
from annotation.background.work import CHANGE_OVERLAP
from annotation.models import Member, Project, Stage
from jobs.queue import enqueue


class NameForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name"]


class StageForm(forms.ModelForm):
    overlap = forms.IntegerField(label="People per task", min_value=1, max_value=20)
    lease_minutes = forms.IntegerField(label="Lease, in minutes", min_value=1, max_value=10_080)

    class Meta:
        model = Stage
        fields = ["overlap", "lease_minutes", "guidelines"]


@access.project_page(access.LEADS)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project, sent = member.project, request.POST or None
    name = NameForm(sent, instance=project)
    stages = [
        (
            StageForm(sent, instance=stage, prefix=stage.key),
            task_types.of(stage).options_form(sent, initial=stage.options, prefix=stage.key),
        )
        for stage in project.stages.all()
    ]
    if not all(form.is_valid() for form in [name, *(form for pair in stages for form in pair)]):
        return render(request, "projects/settings.html", {"name": name, "stages": stages})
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
                messages.info(request, f"{stage}: a job is updating the unfinished tasks.")
    messages.success(request, "The settings are saved.")
    return redirect("project_settings", project.slug)


urlpatterns = [path("settings/", edit, name="project_settings")]
