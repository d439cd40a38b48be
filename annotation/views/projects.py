"""The list of a user's projects, a new project, and a lead's overview."""

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation import access, projects
from annotation.engine import status
from annotation.models import Document, Item, Member, Role
from annotation.workflows import WORKFLOWS


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    workflow = forms.ChoiceField(choices=[(key, flow.name) for key, flow in WORKFLOWS.items()])


def index(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    memberships = user.memberships.filter(is_active=True).select_related("project")
    context = {
        "memberships": memberships.order_by("-project__created_at"),
        "may_create": projects.may_create(user),
    }
    return render(request, "projects/index.html", context)


def new(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    if not projects.may_create(user):
        raise PermissionDenied
    form = ProjectForm(request.POST or None)
    if not form.is_valid():
        return render(request, "projects/new.html", {"form": form})
    slug = projects.free_slug(form.cleaned_data["name"])
    projects.create(slug=slug, lead=user, **form.cleaned_data)
    return redirect("imports", slug)


@access.project_page(access.EVERYONE)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not member.is_lead:
        return redirect("work" if member.role == Role.ANNOTATOR else "versions", project.slug)
    items = dict(project.items.values_list("state").annotate(Count("pk")))
    items.pop(Item.State.WITHDRAWN, None)
    context = {
        "entities": project.entities.count(),
        "documents": Document.objects.filter(entity__project=project).count(),
        "items": items,
        "item_total": sum(items.values()),
        "team": project.members.filter(is_active=True, role__in=access.ANNOTATORS).count(),
        "stages": [status.stage_status(stage) for stage in project.workflow_stages],
        "to_review": {
            kind: tasks.count() for kind, tasks in status.needing_review(project).items()
        },
    }
    active = project.members.filter(is_active=True)
    context["stopped"] = active.exclude(stop_reason="").count()
    needs_writers = project.stages.filter(is_for_writers=True).exists()
    context["lacks_writer"] = needs_writers and not active.filter(is_writer=True).exists()
    context["overlap"] = max(stage.overlap for stage in project.workflow_stages)
    return render(request, "projects/overview.html", context)
