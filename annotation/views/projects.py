"""The list of a user's projects, a new project, and a lead's overview."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation import access, projects
from annotation.corpus import browsing
from annotation.dashboard import overview as dashboard
from annotation.engine import status
from annotation.models import Member, Role


@access.open_to(access.Audience.SIGNED_IN)
def index(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    memberships = projects.memberships(user)
    context = {
        "memberships": memberships.order_by("-project__created_at"),
        "archived": memberships.filter(project__state="archived").order_by("project__name"),
        "may_create": projects.may_create(user),
    }
    return render(request, "projects/index.html", context)


@access.open_to(access.Audience.SIGNED_IN)
def new(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    if not projects.may_create(user):
        raise PermissionDenied
    form = projects.ProjectForm(request.POST or None)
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
    found = dashboard.of(project)
    context = {
        "overview": found,
        "items": found.funnel.items,
        "corpus": browsing.totals(project) if found.is_starting else None,
        "count_limit": status.COUNT_LIMIT,
    }
    return render(request, "projects/overview.html", context)
