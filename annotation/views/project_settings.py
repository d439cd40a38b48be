"""A project's settings and its life: pausing, copying, archiving, and erasing a person."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access, cloning, lifecycle, project_jobs
from annotation.background.work import CHANGE_OVERLAP
from annotation.erasing import people
from annotation.models import Member, Project
from jobs.models import ACTIVE
from modeling.errors import InputError

even_when_archived = access.project_page(access.LEADS, when_archived=True)


@access.project_page(access.LEADS)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    project, sent = member.project, request.POST or None
    name = lifecycle.NameForm(sent, initial={"name": project.name})
    stages = [lifecycle.StageForm(s, sent, prefix=s.key) for s in project.workflow_stages]
    if all(form.is_valid() for form in [name, *stages]):
        with transaction.atomic():
            lifecycle.rename(member, **name.cleaned_data)
            for form in stages:
                lifecycle.configure(member, form)
        messages.success(request, "The settings are saved.")
        return redirect("project_settings", project.slug)
    context = {
        "name": name,
        "stages": stages,
        "job": project_jobs.unfinished_job(project, CHANGE_OVERLAP),
        "active_jobs": project_jobs.of(project).filter(state__in=ACTIVE).count(),
    }
    return render(request, "projects/settings.html", context)


@require_POST
@even_when_archived
def state(request: HttpRequest, member: Member) -> HttpResponseBase:
    if (wanted := request.POST.get("state", "")) not in Project.State.values:
        raise InputError(f"A project is {', '.join(Project.State.values)}, and nothing else.")
    messages.success(request, f"{lifecycle.set_state(member, wanted)}.")
    return access.go_back(request, member)


@even_when_archived
def clone(request: HttpRequest, member: Member) -> HttpResponse:
    suggested = f"{member.project.name[:90]} (copy)"
    form = cloning.CloneForm(request.POST or None, initial={"name": suggested})
    if not form.is_valid():
        return render(request, "projects/clone.html", {"form": form})
    copy = cloning.clone(member, **form.cleaned_data)
    messages.success(request, f"{copy} is set up like {member.project}. Now bring in its data.")
    return redirect("imports", copy.slug)


@even_when_archived
def erase(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members.select_related("user"), pk=pk)
    if request.method != "POST":
        context = {"owed": people.owed(person), "keeps_account": people.keeps_account(person)}
        return render(request, "projects/erase.html", {"person": person} | context)
    if "understood" not in request.POST:
        raise InputError("Tick the box to show that you mean it.")
    erasure = people.erase_member(person, member)
    if person == member:
        return redirect("projects")
    account = "is deleted" if erasure.is_account_deleted else "stays, for their other projects"
    outcome = f"Erased. Their work stays as {erasure.pseudonym}. Their account {account}."
    messages.success(request, outcome)
    return redirect("people", member.project.slug)


urlpatterns = [
    path("settings/", edit, name="project_settings"),
    path("settings/state/", state, name="project_state"),
    path("settings/copy/", clone, name="project_clone"),
    path("people/<int:pk>/erase/", erase, name="person_erase"),
]
