"""One member's page, and their own rates."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.crowd.platforms import PLATFORMS
from annotation.dashboard import profile, rates
from annotation.dashboard.forms import OwnRateForm
from annotation.engine import stopping
from annotation.models import Member, Role


def _person(lead: Member, pk: int) -> Member:
    return get_object_or_404(lead.project.members.select_related("user"), pk=pk)


def _page(request: HttpRequest, person: Member, form: OwnRateForm | None = None) -> HttpResponse:
    found = profile.of(person)
    context = {
        "person": person,
        "profile": found,
        "platform": found.platform and PLATFORMS[found.platform].id_name,
        "poor": stopping.examples(person) if person.stop_reason else [],
        "roles": Role.choices,
        "currency": found.account.terms.currency,
        "form": form or OwnRateForm(stages=found.every_stage),
        "is_changeable": not person.project.is_archived,
    }
    return render(request, "people/person.html", context)


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _page(request, _person(member, pk))


@access.project_page(access.LEADS)
def own_rate(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    person = _person(member, pk)
    if request.method == "POST":
        form = OwnRateForm(request.POST, stages=list(member.project.stages.all()))
        if not (form.is_valid() and form.save(member, form.cleaned_data["stage"], person)):
            messages.error(request, "The rate is not saved. See what is marked under Pay.")
            return _page(request, person, form)
        messages.success(request, f"{person} has a rate of their own. {form.reach}")
    return redirect("person", member.project.slug, pk)


@require_POST
@access.project_page(access.LEADS)
def end_own_rate(request: HttpRequest, member: Member, pk: int, stage: str) -> HttpResponse:
    person, found = _person(member, pk), get_object_or_404(member.project.stages, key=stage)
    rates.end_own_rate(member, found, person)
    messages.success(request, f"From now on {person} has the usual rate in {found}.")
    return redirect("person", member.project.slug, pk)


urlpatterns = [
    path("people/<int:pk>/work/", detail, name="person"),
    path("people/<int:pk>/rates/", own_rate, name="own_rate"),
    path("people/<int:pk>/rates/<slug:stage>/end/", end_own_rate, name="own_rate_end"),
]
