"""A lead's crowd links, and the workers who came by them."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation import access
from annotation.crowd import managing, places, platforms, reporting, trial
from annotation.crowd.forms import CrowdLinkForm, NewCrowdLinkForm
from annotation.models import CrowdLink, Member, Visit
from annotation.views import crowd_workers
from modeling.errors import InputError

PAGE_SIZE = 50


def _link(lead: Member, pk: int) -> CrowdLink:
    return get_object_or_404(reporting.links(lead.project), pk=pk)


def _to(link: CrowdLink) -> HttpResponse:
    return redirect("crowd_link", link.stage.project.slug, link.pk)


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    links = Paginator(reporting.links_with_counts(member.project), PAGE_SIZE)
    page = links.get_page(request.GET.get("page"))
    rows = [(link, platforms.of(link)) for link in page]
    return render(request, "crowd/index.html", {"page": page, "rows": rows})


@access.project_page(access.LEADS)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    platform = platforms.PLATFORMS.get(request.GET.get("platform", ""), platforms.PROLIFIC)
    form = NewCrowdLinkForm(request.POST or None, project=member.project)
    if form.is_valid():
        return _to(managing.save(form, member))
    return render(request, "crowd/form.html", {"form": form, "platform": platform})


@access.project_page(access.LEADS)
def edit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    link = _link(member, pk)
    form = CrowdLinkForm(request.POST or None, instance=_link(member, pk))
    if form.is_valid():
        messages.success(request, "The link is saved.")
        return _to(managing.save(form, member))
    context = {"form": form, "link": link, "platform": platforms.of(link)}
    return render(request, "crowd/form.html", context)


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    link = _link(member, pk)
    search = request.GET.get("worker", "").replace("\0", "").strip()[:100]
    visits = reporting.visits(link).filter(worker__platform_id__icontains=search)
    asking_first = visits.order_by("-worker__is_locked_out", "-pk")
    standings = reporting.standings(link)
    context = {
        "link": link,
        "platform": platforms.of(link),
        "setup": platforms.setup(link, request),
        "concerns": reporting.concerns(link),
        "free": places.free(link),
        "patience": places.patience_minutes(link),
        "standings": standings,
        "entered": sum(standings.values()),
        "id_lists": [found for found in reporting.id_lists(link) if found.platform_ids],
        "page": Paginator(asking_first, PAGE_SIZE).get_page(request.GET.get("page")),
        "search": search,
        "new_code": request.session.pop(f"resume-code-{link.pk}", None),
    }
    return render(request, "crowd/link.html", context)


@require_POST
@access.project_page(access.LEADS)
def steer(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    link = _link(member, pk)
    match request.POST.get("action"):
        case "open" | "close" as action:
            managing.set_open(link, action == "open", member)
            return _to(link)
        case "delete":
            managing.delete(link, member)
            return redirect("crowd", member.project.slug)
    raise InputError("Choose one of the buttons.")


def _visit(lead: Member, pk: int) -> Visit:
    return get_object_or_404(Visit, worker__project=lead.project, pk=pk)


@access.project_page(access.LEADS)
def visit(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _visit(member, pk)
    match request.POST.get("action"):
        case "code":
            code = managing.new_resume_code(found.worker, member)
            request.session[f"resume-code-{found.link_id}"] = [found.worker.platform_id, code]
        case "free":
            managing.free_id(found.worker, member)
            messages.success(request, "The ID is free. Its owner can now enter as a newcomer.")
        case _:
            shown = reporting.visits(found.link).get(pk=pk)
            context = {"visit": shown, "link": found.link, "platform": platforms.of(found.link)}
            return render(request, "crowd/record.html", context)
    return _to(found.link)


@access.project_page(access.LEADS)
def try_out(request: HttpRequest, member: Member, pk: int, step: str = "consent") -> HttpResponse:
    """Show the workers' own pages, with a visit that is never stored."""
    link = _link(member, pk)
    if step not in trial.STEPS:
        raise Http404
    urls = {
        name: reverse("crowd_try", args=[member.project.slug, pk, name]) for name in trial.STEPS
    }
    if request.method == "POST":
        return redirect(urls[trial.following(step, has_declined="decline" in request.POST)])
    context: dict[str, Any] = {
        "link": link,
        "trial": urls,
        "steps": [(urls[name], label, name == step) for name, (label, _) in trial.STEPS.items()],
        **trial.samples(link, step),
    }
    template = f"crowd/{trial.STEPS[step][1]}.html"
    return render(request, template, crowd_workers.about(link) | context)


urlpatterns = [
    path("crowd/", index, name="crowd"),
    path("crowd/new/", new, name="crowd_new"),
    path("crowd/<int:pk>/", detail, name="crowd_link"),
    path("crowd/<int:pk>/edit/", edit, name="crowd_edit"),
    path("crowd/<int:pk>/steer/", steer, name="crowd_steer"),
    path("crowd/<int:pk>/try/", try_out, name="crowd_try"),
    path("crowd/<int:pk>/try/<slug:step>/", try_out, name="crowd_try"),
    path("crowd/visits/<int:pk>/", visit, name="crowd_record"),
]
