"""The list of a project's versions, and each version's page and downloads."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, LEADS, project_page
from annotation.models import Member
from benchmark import downloads, exports, freeze_jobs, loading, run_checks, versions
from benchmark.conventions import convention_of
from benchmark.forms import FreezeForm, TermsForm
from benchmark.models import Version
from benchmark.run_forms import RunForm
from modeling.dataset_statistics import tabulate
from modeling.examples import SPLITS

PAGE_SIZE = 25


@project_page(ANALYSTS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    return _index(request, member)


def _index(request: HttpRequest, member: Member, **forms: Any) -> HttpResponse:
    project = member.project
    shares, seed = versions.split_defaults(project)
    listed = project.versions.annotate(run_count=Count("runs")).order_by("-number")
    context = {
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "finished": freeze_jobs.finished_items(project),
        "convention": convention_of(project),
        "last_frozen": versions.newest(project),
        "uploads": loading.uploads(member).filter(version=None),
        "job": freeze_jobs.last(project),
        "freeze_form": FreezeForm(initial=shares | {"seed": seed}),
        "terms_form": TermsForm(instance=exports.terms_of(project)),
    }
    return render(request, "benchmark/versions.html", context | forms)


@require_POST
@project_page(LEADS)
def freeze(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, FreezeForm(request.POST)
    if not form.is_valid():
        return _index(request, member, freeze_form=form)
    freeze_jobs.start(project, shares=form.shares, seed=form.cleaned_data["seed"])
    return redirect("versions", project.slug)


@require_POST
@project_page(LEADS)
def terms(request: HttpRequest, member: Member) -> HttpResponse:
    form = TermsForm(request.POST, instance=exports.terms_of(member.project))
    if not form.is_valid():
        return _index(request, member, terms_form=form)
    form.save()
    messages.success(request, "Saved. Downloads carry this from now on.")
    return redirect("versions", member.project.slug)


@project_page(ANALYSTS)
def detail(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    return render_detail(request, member, loading.version(member, number))


def render_detail(
    request: HttpRequest, member: Member, version: Version, **overrides: Any
) -> HttpResponse:
    systems = run_checks.systems_for(version)
    system = systems.get(request.GET.get("system", ""), next(iter(systems.values())))
    omissions = version.omissions.all()
    context = {
        "version": version,
        "sizes": [(split, version.sizes[split]) for split in SPLITS],
        "formats": exports.offered(version),
        "statistics": tabulate(version.statistics),
        "runs": version.runs.select_related("job"),
        "uploads": loading.uploads(member).filter(version=version, stored_at=None),
        "systems": systems.values(),
        "system": system(),
        "form": RunForm(version=version, system=system),
        "reasons": omissions.values("reason").annotate(count=Count("pk")).order_by("-count")[:8],
        "page": Paginator(omissions, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "benchmark/version.html", context | overrides)


@project_page(ANALYSTS)
def download(
    request: HttpRequest, member: Member, number: int, format: str
) -> StreamingHttpResponse:
    keep_order = request.GET.get("order") == "kept"
    return downloads.dataset(loading.version(member, number), format, keep_order=keep_order)
