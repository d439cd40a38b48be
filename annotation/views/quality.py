"""What protects each stage, and its rules."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.background.work import CHANGE_OVERLAP
from annotation.engine import rules as engine_rules
from annotation.models import Member, Stage
from annotation.project_jobs import unfinished_job
from annotation.quality import overview, rules
from annotation.quality.forms import RulesForm
from modeling.errors import InputError

PAGES = {
    "quality_guidelines": "Guidelines",
    "quality_practice": "Practice",
    "quality_checks": "Hidden checks",
    "quality_rules": "Rules",
}


def stage_of(member: Member, key: str) -> Stage:
    return get_object_or_404(member.project.stages, key=key)


def show(
    request: HttpRequest, template: str, stage: Stage, here: str, **context: Any
) -> HttpResponse:
    """Render a page within the frame of a stage's pages. `here` is one of PAGES."""
    frame = {"stage": stage, "pages": PAGES, "here": here, "heading": PAGES[here]}
    return render(request, f"quality/{template}.html", frame | context)


def checked(form: Any) -> dict[str, Any]:
    """Return the values of a form that has no page of its own to show its errors on."""
    if form.is_valid():
        return form.cleaned_data
    raise InputError(" ".join(f"{form[name].label}: {e[0]}" for name, e in form.errors.items()))


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "quality/index.html", {"cards": overview.protections(member.project)})


@access.project_page(access.LEADS)
def edit_rules(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = stage_of(member, stage)
    form = RulesForm(request.POST or None, stage=found)
    if form.is_valid():
        rules.change(found, member, **form.changes())
        messages.success(request, "The rules are saved.")
        return redirect(request.path)
    job = unfinished_job(member.project, CHANGE_OVERLAP)
    return show(request, "rules", found, "quality_rules", form=form, job=job, engine=engine_rules)


@access.project_page(access.LEADS)
@require_POST
def recommended(request: HttpRequest, member: Member, stage: str) -> HttpResponseBase:
    found = stage_of(member, stage)
    report = rules.turn_on_recommended(found, member)
    if report.done or not report.left:
        done = " ".join(report.done) or "The recommended controls are on already."
        messages.success(request, f"{found}: {done}")
    if report.left:
        messages.warning(request, f"Left for you in {found}: {' '.join(report.left)}")
    return access.go_back(request, member)


urlpatterns = [
    path("quality/", index, name="quality"),
    path("quality/<slug:stage>/rules/", edit_rules, name="quality_rules"),
    path("quality/<slug:stage>/recommended/", recommended, name="quality_recommended"),
]
