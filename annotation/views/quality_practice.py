"""A stage's practice round, and the people who took it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.models import Desk, Member
from annotation.quality import checks, doubts, practice, rules
from annotation.quality.forms import PassMarkForm
from annotation.views.quality import show, stage_of

HERE = "quality_practice"


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = stage_of(member, stage)
    form = PassMarkForm(request.POST or None, initial={"pass_percent": found.pass_percent})
    if form.is_valid():
        rules.change(found, member, **form.cleaned_data)
        messages.success(request, f"The pass mark is {found.pass_percent}%.")
        return redirect(request.path)
    takers = practice.takers(found).alias(is_failed=Q(practice=Desk.Practice.FAILED))
    page = Paginator(takers.order_by("-is_failed", "-pk"), 15).get_page(request.GET.get("page"))
    rated = doubts.rate(found.checks.all(), checks.PRACTICE)
    return show(
        request,
        "practice",
        found,
        HERE,
        form=form,
        rated=rated,
        guess=doubts.best_guess(found, rated, found.pass_percent),
        page=page,
        standings=practice.standings(found, list(page)),
        is_built_in_on=practice.is_built_in_on(found),
        limit=checks.LIMITS[checks.PRACTICE],
    )


@access.project_page(access.LEADS)
@require_POST
def switch(request: HttpRequest, member: Member, stage: str, is_on: bool) -> HttpResponse:
    (practice.turn_on if is_on else practice.turn_off)(stage_of(member, stage), member)
    messages.success(request, f"The practice round is {'on' if is_on else 'off'}.")
    return redirect(HERE, member.project.slug, stage)


@access.project_page(access.LEADS)
@require_POST
def admit(
    request: HttpRequest, member: Member, stage: str, pk: int, passes: bool
) -> HttpResponseBase:
    found, person = stage_of(member, stage), get_object_or_404(member.project.members, pk=pk)
    (practice.let_pass if passes else practice.let_retry)(person, found, member)
    outcome = "can go on to the real tasks" if passes else "will take the practice round again"
    messages.success(request, f"{person} {outcome}.")
    return access.go_back(request, member)


ROUND = "quality/<slug:stage>/practice/"
urlpatterns = [
    path(ROUND, index, name=HERE),
    path(f"{ROUND}on/", switch, {"is_on": True}, name="quality_practice_on"),
    path(f"{ROUND}off/", switch, {"is_on": False}, name="quality_practice_off"),
    path(f"{ROUND}<int:pk>/pass/", admit, {"passes": True}, name="quality_let_pass"),
    path(f"{ROUND}<int:pk>/retry/", admit, {"passes": False}, name="quality_let_retry"),
]
