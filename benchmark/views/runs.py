"""Starting and removing runs, and each run's page."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import loading, runs
from benchmark.checkpoints import pruning
from benchmark.models import Run
from benchmark.reading import run_facts
from benchmark.run_forms import DecodeForm, RunForm
from benchmark.views.checkpoints import curve_context
from benchmark.views.versions import render_detail
from modeling.errors import InputError
from modeling.summarizers import find_system
from modeling.summarizers.learner import Learner


@require_POST
@project_page(ANALYSTS)
def start(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version, system = loading.version(member, number), find_system(request.POST.get("system", ""))
    form = RunForm(request.POST, version=version, system=system)
    if form.is_valid():
        try:
            run = form.save(member)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            is_new = _start(request, run)
            if issubclass(system, Learner):
                return redirect(run)
            return redirect(version.get_absolute_url() + ("#runs" if is_new else ""))
    return render_detail(request, member, version, system=system(), form=form)


@require_POST
@project_page(ANALYSTS)
def decode_again(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    run = loading.run(member, number, run_id)
    if not ((checkpoint := run.weights) and checkpoint.record):
        raise Http404
    form = DecodeForm(request.POST, checkpoint=checkpoint, run=run)
    if form.is_valid():
        try:
            new = form.save(member)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            _start(request, new)
            return redirect(new)
    return _render(request, run, form=form)


def _start(request: HttpRequest, run: Run) -> bool:
    if not (is_new := runs.start(run)):
        messages.info(request, f"Run {run.number} has the same system, settings and split already.")
    return is_new


@project_page(ANALYSTS)
def detail(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    return _render(request, loading.run(member, number, run_id))


def _render(request: HttpRequest, run: Run, **overrides: Any) -> HttpResponse:
    version, checkpoint = run.version, run.weights
    context = {
        "version": version,
        "run": run,
        "checkpoint": checkpoint,
        "facts": run_facts.describe(run, checkpoint),
        "checkpoints_kept": settings.CHECKPOINTS_KEPT,
        "resume_states_kept": pruning.RESUME_STATES_KEPT,
        **curve_context(checkpoint),
    }
    if checkpoint and checkpoint.is_usable:
        context["place"] = pruning.place(checkpoint)
        context["form"] = run.summarizer and DecodeForm(checkpoint=checkpoint, run=run)
    elif run.trains and run.job and run.job.is_active and not run.finished_at:
        context["poll"] = reverse("run_curve", args=[version.project.slug, version.number, run.pk])
    return render(request, "benchmark/run/detail.html", context | overrides)


@require_POST
@project_page(ANALYSTS)
def remove(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    run = loading.run(member, number, run_id)
    runs.remove(run, by=member)
    return redirect(run.version)


urlpatterns = [
    path("runs/", start, name="run_start"),
    path("runs/<int:run_id>/", detail, name="run"),
    path("runs/<int:run_id>/decode/", decode_again, name="run_decode"),
    path("runs/<int:run_id>/remove/", remove, name="run_remove"),
]
