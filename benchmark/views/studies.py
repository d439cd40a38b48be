"""Designing, launching and following human studies."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.engine import status
from annotation.models import Member
from benchmark.background.studies import LAUNCH
from benchmark.models import Study
from benchmark.studies import launching, results
from benchmark.studies.forms import StudyForm
from benchmark.views.versions import load_version
from jobs.queue import enqueue
from modeling.errors import InputError
from modeling.studies import power


def _study(member: Member, number: int, study_id: int) -> Study:
    studies = Study.objects.select_related("version__project", "job")
    return get_object_or_404(
        studies, version__project=member.project, version__number=number, pk=study_id
    )


def _judges(member: Member) -> int:
    return member.project.members.filter(
        is_active=True, role__in=access.ANNOTATORS, stop_reason=""
    ).count()


@access.project_page(access.ANALYSTS)
def index(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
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
    version = load_version(member, number)
    form, forecast = StudyForm(request.POST or None, version), None
    if form.is_valid():
        systems, design = form.cleaned_data["systems"], form.design()
        try:
            forecast = launching.forecast(version, systems, design)
        except InputError as error:
            form.add_error(None, str(error))
    if forecast and "launch" in request.POST:
        with transaction.atomic():
            name = form.cleaned_data["name"]
            study = version.studies.create(
                name=name, author=member, systems=systems, design=design.stored()
            )
            study.job = enqueue(
                LAUNCH,
                title="Make a study's tasks",
                scope=member.project.job_scope,
                arguments={"study_id": study.pk},
                link=study.get_absolute_url(),
            )
            study.save(update_fields=["job"])
        return redirect(study)
    context = {
        "version": version,
        "form": form,
        "judges": _judges(member),
        "assumption": power.ASSUMPTION,
    }
    if forecast and "change" not in request.POST:
        return render(request, "studies/forecast.html", context | {"forecast": forecast})
    return render(request, "studies/new.html", context)


@access.project_page(access.ANALYSTS)
def detail(request: HttpRequest, member: Member, number: int, study_id: int) -> HttpResponse:
    study = _study(member, number, study_id)
    stages = list(study.stages.all())
    context = {
        "version": study.version,
        "study": study,
        # Closed slots count too, or a study that was closed early would look complete.
        "stages": [(status.stage_status(stage), stage.slots.count()) for stage in stages],
        "short": sum(status.short_of_people(stage).count() for stage in stages),
        "job": results.refresh(study) if study.launched_at else None,
        "may_close": not study.closed_at and (member.is_lead or study.author_id == member.pk),
    }
    return render(request, "studies/detail.html", context)


@require_POST
@access.project_page(access.ANALYSTS)
def close(request: HttpRequest, member: Member, number: int, study_id: int) -> HttpResponse:
    study = _study(member, number, study_id)
    if not (member.is_lead or study.author_id == member.pk):
        raise InputError("Only a lead or the person who launched a study can close it.")
    launching.close(study)
    messages.success(request, "The study is closed, and its judgments can no longer change.")
    return redirect(study)


urlpatterns = [
    path("studies/", index, name="studies"),
    path("studies/new/", new, name="study_new"),
    path("studies/<int:study_id>/", detail, name="study"),
    path("studies/<int:study_id>/close/", close, name="study_close"),
]
