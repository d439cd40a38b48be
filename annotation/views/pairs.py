"""Choosing pairs and starting the work on them."""

from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.aspects import changes, grouping
from annotation.comparative import pairs, workload
from annotation.comparative.forms import ProposalForm
from annotation.models import Document, Member, Project
from annotation.views import items
from modeling.errors import InputError

lead_page = access.project_page(access.LEADS, workflow="comparative")


def _valid(data: QueryDict) -> ProposalForm:
    form = ProposalForm(data)
    if not form.is_valid():
        faults = (f"{field.label}: {error}" for field in form for error in field.errors)
        raise InputError(" ".join([*faults, *map(str, form.non_field_errors())]))
    return form


@lead_page
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    counted = workload.of_drafts(project)
    context = items.list_context(request, project) | {
        "form": ProposalForm(initial=request.session.get(f"pair-rules-{project.pk}")),
        "grouping": None if counted else grouping.latest_grouping(project),
        "training": changes.training_of(project),
        "workload": counted,
    }
    return render(request, "pairs/index.html", context)


@lead_page
def supply(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        form = _valid(request.GET)
        same_region = form.cleaned_data["same_region"]
        found = pairs.supply(member.project, form.rules(), same_region=same_region)
    except InputError as error:
        return render(request, "pairs/supply.html", {"error": error})
    return render(request, "pairs/supply.html", {"supply": found})


@lead_page
def suggest(request: HttpRequest, member: Member) -> HttpResponse:
    typed = (request.GET.get("a") or request.GET.get("b") or "").replace("\0", "")
    matches = Q(name__icontains=typed) | Q(key__istartswith=typed)
    entities = member.project.entities.filter(matches).order_by(Lower("name"), "pk")[:20]
    return render(request, "pairs/suggestions.html", {"entities": entities})


def _add(request: HttpRequest, project: Project, form: ProposalForm) -> str:
    """Do what the pressed button asks, and say what came of it."""
    match request.POST.get("action"):
        case "one":
            a, b = map(pairs.Directory(project).find, (request.POST.get(side, "") for side in "ab"))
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
            added = len(pairs.propose(project, **form.cleaned_data))
            return f"Added {added} pair{pluralize(added)}."


@require_POST
@lead_page
def add(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, _valid(request.POST)
    request.session[f"pair-rules-{project.pk}"] = form.cleaned_data
    messages.success(request, _add(request, project, form))
    grouping.request_grouping(project)
    return redirect("pairs", project.slug)


@require_POST
@lead_page
def group(request: HttpRequest, member: Member) -> HttpResponse:
    grouping.request_grouping(member.project)
    return redirect("pairs", member.project.slug)


@lead_page
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    sides = list(item.sides.select_related("entity"))
    documents = Document.objects.in_bulk([pk for side in sides for pk in side.document_ids])
    reviews = [(side.entity, [documents[pk] for pk in side.document_ids]) for side in sides]
    return render(request, "pairs/detail.html", items.tasks_context(item) | {"sides": reviews})


urlpatterns = [
    path("pairs/", index, name="pairs"),
    path("pairs/supply/", supply, name="pairs_supply"),
    path("pairs/suggest/", suggest, name="pairs_suggest"),
    path("pairs/add/", add, name="pairs_add"),
    path("pairs/group/", group, name="pairs_group"),
    path("pairs/<int:pk>/", detail, name="pair"),
]
