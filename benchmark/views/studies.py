"""Designing, launching and following human studies."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.models import Member
from benchmark import loading
from benchmark.studies import launching, progress, results
from benchmark.studies.forms import StudyForm
from modeling.errors import InputError
from modeling.studies import power


@access.project_page(access.ANALYSTS)
def index(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = loading.version(member, number)
    studies = version.studies.defer("results")
    context = {
        "version": version,
        "studies": studies,
        "has_runs": version.runs.exclude(finished_at=None).exists(),
    }
    return render(request, "studies/index.html", context)


@access.project_page(access.ANALYSTS)
def new(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """A study is launched only from the forecast of the very design that was sent."""
    version = loading.version(member, number)
    form, forecast = StudyForm(request.POST or None, version), None
    if form.is_valid():
        try:
            forecast = form.forecast()
        except InputError as error:
            form.add_error(None, str(error))
    if forecast and "launch" in request.POST:
        return redirect(form.save(member))
    context = {
        "version": version,
        "form": form,
        "judges": progress.judges(member.project),
        "assumption": power.ASSUMPTION,
    }
    if forecast and "change" not in request.POST:
        return render(request, "studies/forecast.html", context | {"forecast": forecast})
    return render(request, "studies/new.html", context)


@access.project_page(access.ANALYSTS)
def detail(request: HttpRequest, member: Member, number: int, study_id: int) -> HttpResponse:
    study = loading.study(member, number, study_id)
    context = {
        "version": study.version,
        "study": study,
        "stages": progress.of_stages(study),
        "short": progress.short_of_people(study),
        "job": results.refresh(study) if study.launched_at else None,
        "is_left_behind": results.is_left_behind(study),
        "may_close": not study.closed_at and launching.may_close(study, member),
    }
    return render(request, "studies/detail.html", context)


@require_POST
@access.project_page(access.ANALYSTS)
def close(request: HttpRequest, member: Member, number: int, study_id: int) -> HttpResponse:
    study = loading.study(member, number, study_id)
    launching.close_as(study, member)
    messages.success(request, "The study is closed, and its judgments can no longer change.")
    return redirect(study)


urlpatterns = [
    path("studies/", index, name="studies"),
    path("studies/new/", new, name="study_new"),
    path("studies/<int:study_id>/", detail, name="study"),
    path("studies/<int:study_id>/close/", close, name="study_close"),
]
