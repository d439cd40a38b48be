"""The list of a project's versions, and each version's page and downloads."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, LEADS, project_page
from annotation.models import Item, Member, Project
from benchmark import exports, run_checks, versions
from benchmark.background.datasets import FREEZE
from benchmark.conventions import convention_of
from benchmark.forms import FreezeForm, TermsForm
from benchmark.models import Upload, Version
from benchmark.run_forms import RunForm
from jobs.models import Job
from jobs.queue import enqueue
from modeling.dataset_statistics import tabulate
from modeling.examples import SPLITS
from modeling.exports.targets import zipped

PAGE_SIZE = 25


def load_version(member: Member, number: int) -> Version:
    return get_object_or_404(member.project.versions, number=number)


def uploads_of(member: Member) -> QuerySet[Upload]:
    """A lead sees everyone's uploads, and a researcher their own."""
    found = member.project.output_uploads.all()
    return found if member.is_lead else found.filter(author=member)


@project_page(ANALYSTS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    return _index(request, member)


def _index(request: HttpRequest, member: Member, **forms: Any) -> HttpResponse:
    project = member.project
    shares, seed = versions.split_defaults(project)
    listed = project.versions.annotate(run_count=Count("runs")).order_by("-number")
    context = {
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
        "finished": project.items.filter(state=Item.State.DONE).count(),
        "convention": convention_of(project),
        "last_frozen": versions.newest(project),
        "uploads": uploads_of(member).filter(version=None),
        "job": _last_freeze(project),
        "freeze_form": FreezeForm(initial=shares | {"seed": seed}),
        "terms_form": TermsForm(instance=exports.terms_of(project)),
    }
    return render(request, "benchmark/versions.html", context | forms)


def _last_freeze(project: Project) -> Job | None:
    return Job.objects.filter(scope=project.job_scope, kind=FREEZE).order_by("pk").last()


@require_POST
@project_page(LEADS)
def freeze(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, FreezeForm(request.POST)
    if not form.is_valid():
        return _index(request, member, freeze_form=form)
    page = reverse("versions", args=[project.slug])
    if not ((last := _last_freeze(project)) and last.is_active):
        given = {"project_id": project.pk, "shares": form.shares, "seed": form.cleaned_data["seed"]}
        enqueue(
            FREEZE, title="Freeze a version", scope=project.job_scope, arguments=given, link=page
        )
    return redirect(page)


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
    return render_detail(request, member, load_version(member, number))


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
        "uploads": uploads_of(member).filter(version=version, stored_at=None),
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
    version = load_version(member, number)
    if format not in exports.offered(version):
        raise Http404
    keep_order = request.GET.get("order") == "kept"
    name = f"{member.project.slug}-v{number}-{format}{'-unshuffled' if keep_order else ''}.zip"
    return StreamingHttpResponse(
        zipped(exports.files(version, format, keep_order=keep_order)),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
