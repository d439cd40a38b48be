"""A project's members and invites."""

from django import forms
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access, task_types
from annotation.accounts import invites, links, members
from annotation.engine import stopping
from annotation.models import Member, Role
from annotation.views import items
from modeling.errors import InputError


class InviteForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANNOTATOR)
    places = forms.IntegerField(label="How many people", min_value=1, max_value=1000, initial=3)
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=90, initial=7)


def _hand_over(request: HttpRequest, lead: Member, link: str, purpose: str) -> HttpResponse:
    """Show a new link after a redirect, so that a reload does not make another."""
    request.session[f"new-link-{lead.pk}"] = [access.shareable(request, link), purpose]
    return redirect("people", lead.project.slug)


def _page(request: HttpRequest, lead: Member, form: InviteForm) -> HttpResponse:
    people = lead.project.members.select_related("user").annotate(done=Sum("desks__done"))
    url, purpose = request.session.pop(f"new-link-{lead.pk}", ["", ""])
    context = {
        "people": people.order_by("-is_active", "pk"),
        "has_writers": lead.project.stages.filter(is_for_writers=True).exists(),
        "has_judging": any(task_types.of(stage).judges for stage in lead.project.workflow_stages),
        "roles": Role.choices,
        "invites": invites.usable().filter(project=lead.project).order_by("pk"),
        "stopped": [(person, stopping.examples(person)) for person in people if person.stop_reason],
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
    member.project.invites.filter(pk=pk).update(is_revoked=True)
    messages.success(request, "The invite no longer works.")
    return redirect("people", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def change(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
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
    return redirect("people", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def steer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = get_object_or_404(member.project.members, pk=pk)
    match request.POST.get("action"):
        case "writer" | "not_writer" as action:
            members.mark_as_writer(person, action == "writer")
            outcome = "is a writer now" if person.is_writer else "is no longer a writer"
        case "stop":
            stopping.stop(person, "Stopped by a lead.")
            outcome = "is handed no more work"
        case "resume":
            stopping.resume(person)
            outcome = "can work again, and is judged afresh"
        case "reopen":
            stopping.queue_reopening(person)
            outcome = "stays stopped, and a job is giving their tasks to others"
        case _:
            raise InputError("Choose one of the buttons.")
    messages.success(request, f"{person} {outcome}.")
    return redirect("people", member.project.slug)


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
