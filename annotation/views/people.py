"""A project's members and invites."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.accounts import invites, links, members
from annotation.accounts.invites import InviteForm
from annotation.dashboard import team
from annotation.dashboard.forms import TeamFilter
from annotation.engine import stopping
from annotation.models import Member, Project, Role
from annotation.review import people as steering
from annotation.views import items
from modeling.errors import InputError

PEOPLE_A_PAGE, STOPPED_SHOWN = 25, 3


def _hand_over(request: HttpRequest, lead: Member, link: str, purpose: str) -> HttpResponse:
    """Show a new link after a redirect, so that a reload does not make another."""
    request.session[f"new-link-{lead.pk}"] = [access.shareable(request, link), purpose]
    return redirect("people", lead.project.slug)


def _back(request: HttpRequest, lead: Member) -> HttpResponseBase:
    """Return to the same page of the same search."""
    has_origin = "Referer" in request.headers
    return access.go_back(request, lead) if has_origin else redirect("people", lead.project.slug)


def _team(request: HttpRequest, project: Project) -> dict[str, object]:
    filters = TeamFilter(request.GET)
    filters.is_valid()  # What it cannot use is left out.
    asked, stages = dict(filters.cleaned_data), list(project.stages.all())
    sort = asked.pop("sort", "")
    people = team.with_figures(team.matching(project, **asked), sort)
    return {
        "filters": filters,
        "sort": sort,
        "page": Paginator(people, PEOPLE_A_PAGE).get_page(request.GET.get("page")),
        "has_writers": any(stage.is_for_writers for stage in stages),
        "has_checks": any(stage.gold_size for stage in stages),
        "has_practice": any(stage.practice_size for stage in stages),
    }


def _page(request: HttpRequest, lead: Member, form: InviteForm) -> HttpResponse:
    url, purpose = request.session.pop(f"new-link-{lead.pk}", ["", ""])
    stopped = team.matching(lead.project, show="stopped")
    context = _team(request, lead.project) | {
        "roles": Role.choices,
        "invites": invites.usable().filter(project=lead.project).order_by("pk"),
        "stopped": stopped.select_related("user").order_by("-pk")[:STOPPED_SHOWN],
        "stopped_count": stopped.count(),
        "reopening": items.unfinished_job(lead.project, stopping.REOPEN),
        "form": form,
        "link": url,
        "purpose": purpose,
        "is_local": any(f"//{host}" in url for host in ("127.0.0.1", "localhost", "[::1]")),
    }
    return render(request, "people/index.html", context)


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if not form.is_valid():
        return _page(request, member, form)
    link = invites.issue(member, **form.cleaned_data)
    return _hand_over(request, member, link, "Invite link")


@require_POST
@access.project_page(access.LEADS)
def revoke(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    invites.revoke(get_object_or_404(member.project.invites, pk=pk))
    messages.success(request, "The invite no longer works.")
    return redirect("people", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    person = get_object_or_404(member.project.members, pk=pk)
    role = request.POST.get("role", person.role)
    if role not in Role.values:
        raise InputError(f"There is no role {role!r}.")
    members.update(person, role=role, is_active="remove" not in request.POST)
    if person.is_active:
        messages.success(request, f"{person} now has the role of {person.role}.")
    else:
        messages.success(request, f"{person} is removed. Their submitted work stays.")
    if person == member:
        return redirect("projects")
    return _back(request, member)


@require_POST
@access.project_page(access.LEADS)
def steer(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    person = get_object_or_404(member.project.members, pk=pk)
    match request.POST.get("action"):
        case "writer" | "not_writer" as action:
            members.mark_as_writer(person, action == "writer")
            outcome = "is a writer now" if person.is_writer else "is no longer a writer"
        case "stop":
            steering.stop(person, member)
            outcome = "is handed no more work"
        case "resume":
            steering.resume(person, member)
            outcome = "can work again, and is judged afresh"
        case "reopen":
            steering.remove_work(person, member)
            outcome = "loses their tasks: a job is giving them to others"
        case _:
            raise InputError("Choose one of the buttons.")
    messages.success(request, f"{person} {outcome}.")
    return _back(request, member)


@require_POST
@access.project_page(access.LEADS)
def reset(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk, is_active=True)
    link = links.reset_path(person, lead=member)
    purpose = f"Password link for {person}, good for one use within a day"
    return _hand_over(request, member, link, purpose)


urlpatterns = [
    path("people/", index, name="people"),
    path("people/<int:pk>/", change, name="member_change"),
    path("people/<int:pk>/steer/", steer, name="member_steer"),
    path("people/<int:pk>/reset/", reset, name="member_reset"),
    path("people/invites/<int:pk>/revoke/", revoke, name="invite_revoke"),
]
