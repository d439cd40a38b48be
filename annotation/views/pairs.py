"""Choosing pairs and starting the work on them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from annotation import access
from annotation.aspects import changes, grouping
from annotation.background.work import START
from annotation.comparative import launch, pairs
from annotation.engine import advancing, steering
from annotation.models import Assignment, Document, Member, Project
from jobs.models import Job
from jobs.queue import enqueue
from modeling.errors import InputError

DEFAULTS = {"count": 20, "same_region": True, **vars(pairs.Rules())}


class RulesForm(forms.Form):
    reviews = forms.IntegerField(label="Reviews per entity", min_value=1, max_value=50)
    min_words = forms.IntegerField(label="Fewest words", min_value=1, max_value=100_000)
    max_words = forms.IntegerField(label="Most words", min_value=1, max_value=100_000)
    seed = forms.IntegerField(min_value=0, max_value=2**31)
    count = forms.IntegerField(label="Pairs", min_value=1, max_value=pairs.MAX_PAIRS_AT_ONCE)
    same_region = forms.BooleanField(label="Only within a region", required=False)

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            faults = (f"{field.label}: {error}" for field in self for error in field.errors)
            raise InputError(" ".join(faults))
        if self.cleaned_data["min_words"] > self.cleaned_data["max_words"]:
            raise InputError("The fewest words of a review cannot be more than the most.")
        return self.cleaned_data

    def rules(self) -> pairs.Rules:
        return pairs.Rules(**{name: self.chosen()[name] for name in vars(pairs.Rules())})


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    items = project.items.select_related("stage").prefetch_related("sides__entity").order_by("pk")
    starting = Job.objects.filter(scope=project.job_scope, kind=START).order_by("pk").last()
    ungrouped = launch.ungrouped(project).exists()
    context = {
        "has_corpus": project.entities.exists(),
        "form": RulesForm(initial=request.session.get(f"pair-rules-{project.pk}", DEFAULTS)),
        "page": Paginator(items.defer("references"), 50).get_page(request.GET.get("page")),
        "drafts": launch.drafts(project).count(),
        "starting": starting if starting and starting.state != "succeeded" else None,
        "ungrouped": ungrouped,
        "grouping": grouping.latest_grouping(project) if ungrouped else None,
        "training": changes.training_of(project),
        "workload": None if ungrouped else launch.workload(project),
    }
    return render(request, "pairs/index.html", context)


@access.project_page(access.LEADS)
def supply(request: HttpRequest, member: Member) -> HttpResponse:
    form = RulesForm(request.GET)
    try:
        found = pairs.supply(member.project, form.rules(), same_region=form.chosen()["same_region"])
    except InputError as error:
        return render(request, "pairs/supply.html", {"error": error})
    return render(request, "pairs/supply.html", {"supply": found})


@access.project_page(access.LEADS)
def suggest(request: HttpRequest, member: Member) -> HttpResponse:
    typed = (request.GET.get("a") or request.GET.get("b") or "").replace("\0", "")
    matches = Q(name__icontains=typed) | Q(key__istartswith=typed)
    entities = member.project.entities.filter(matches).order_by("name", "key")[:20]
    return render(request, "pairs/suggestions.html", {"entities": entities})


def _add(request: HttpRequest, project: Project, form: RulesForm) -> str:
    """Do what the pressed button asks, and say what came of it."""
    match request.POST.get("action"):
        case "one":
            a, b = (pairs.find_entity(project, request.POST.get(side, "")) for side in "ab")
            return f"Added {pairs.add(project, a, b, form.rules())}."
        case "upload":
            if not (file := request.FILES.get("file")):
                raise InputError("Choose a file of pairs first.")
            added, known = pairs.upload(project, str(file.name), file.file, form.rules())  # type: ignore[arg-type]
            return (
                f"Added {added} pair{pluralize(added)}."
                + f" {known} were there already." * bool(known)
            )
        case _:
            added = len(pairs.propose(project, **form.chosen()))
            return f"Added {added} pair{pluralize(added)}."


@require_POST
@access.project_page(access.LEADS)
def add(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, RulesForm(request.POST)
    request.session[f"pair-rules-{project.pk}"] = form.chosen()
    messages.success(request, _add(request, project, form))
    grouping.request_grouping(project)
    return redirect("pairs", project.slug)


@require_POST
@access.project_page(access.LEADS)
def group(request: HttpRequest, member: Member) -> HttpResponse:
    grouping.request_grouping(member.project)
    return redirect("pairs", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if launch.ungrouped(project).exists():
        raise InputError("Some sentences have no aspect yet. Wait until they are grouped.")
    if item_ids := list(launch.drafts(project).order_by("pk").values_list("pk", flat=True)):
        enqueue(
            START,
            title=f"Start {len(item_ids):,} pair{pluralize(len(item_ids))}",
            scope=project.job_scope,
            arguments={"project_id": project.pk, "item_ids": item_ids},
            link=reverse("pairs", args=[project.slug]),
        )
    return redirect("pairs", project.slug)


@require_POST
@access.project_page(access.LEADS)
def clear(request: HttpRequest, member: Member) -> HttpResponse:
    launch.discard_drafts(member.project)
    return redirect("pairs", member.project.slug)


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    sides = list(item.sides.select_related("entity"))
    documents = Document.objects.in_bulk([pk for side in sides for pk in side.document_ids])
    counted = Count("assignments", filter=Q(assignments__state=Assignment.State.COUNTED))
    tasks = advancing.live_tasks(item).select_related("stage").defer("payload", "result")
    context = {
        "item": item,
        "sides": [(side.entity, [documents[pk] for pk in side.document_ids]) for side in sides],
        "tasks": tasks.annotate(counted=counted),
        "replaced": item.tasks.filter(state="retired", assignments__revision__gt=0).distinct(),
    }
    return render(request, "pairs/detail.html", context)


@require_POST
@access.project_page(access.LEADS)
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    kept = " Its work is kept, and you can restore it." if steering.remove(item) else ""
    messages.success(request, f"Removed {item}.{kept}")
    return redirect("pairs", member.project.slug)


@require_POST
@access.project_page(access.LEADS)
def restore(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    steering.restore(item)
    messages.success(request, f"Restored {item}.")
    return redirect("pairs", member.project.slug)


urlpatterns = [
    path("pairs/", index, name="pairs"),
    path("pairs/supply/", supply, name="pairs_supply"),
    path("pairs/suggest/", suggest, name="pairs_suggest"),
    path("pairs/add/", add, name="pairs_add"),
    path("pairs/group/", group, name="pairs_group"),
    path("pairs/start/", start, name="pairs_start"),
    path("pairs/clear/", clear, name="pairs_clear"),
    path("pairs/<int:pk>/", detail, name="pair"),
    path("pairs/<int:pk>/remove/", remove, name="pair_remove"),
    path("pairs/<int:pk>/restore/", restore, name="pair_restore"),
]
