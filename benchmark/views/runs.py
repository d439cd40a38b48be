from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import runs
from benchmark.forms import RunForm
from benchmark.views.versions import load_version, render_detail
from modeling.summarizers import find_system


@require_POST
@project_page(ANALYSTS)
def start(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version, system = load_version(member, number), find_system(request.POST.get("system", ""))
    form = RunForm(request.POST, version=version, system=system)
    if not form.is_valid():
        return render_detail(request, member, version, system=system(), form=form)
    split = form.cleaned_data["split"]
    run = runs.create(
        version, system=system.name, settings=form.settings, split=split, author=member
    )
    if not runs.start(run):
        messages.info(request, f"Run {run.number} has the same system, settings and split already.")
        return redirect(version)
    return redirect(f"{version.get_absolute_url()}#runs")


@require_POST
@project_page(ANALYSTS)
def remove(request: HttpRequest, member: Member, number: int, run_id: int) -> HttpResponse:
    version = load_version(member, number)
    runs.remove(get_object_or_404(version.runs, pk=run_id), by=member)
    return redirect(version)
