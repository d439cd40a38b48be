"""Choosing pairs and starting the work on them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.aspects import changes, grouping
from annotation.comparative import pairs, workload
from annotation.models import Document, Member, Project
from annotation.views import items
from modeling.errors import InputError

lead_page = access.project_page(access.LEADS, workflow="comparative")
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


@lead_page
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    counted = workload.of_drafts(project)
    context = items.list_context(request, project) | {
        "form": RulesForm(initial=request.session.get(f"pair-rules-{project.pk}", DEFAULTS)),
        "grouping": None if counted else grouping.latest_grouping(project),
        "training": changes.training_of(project),
        "workload": counted,
    }
    return render(request, "pairs/index.html", context)


@lead_page
def supply(request: HttpRequest, member: Member) -> HttpResponse:
    form = RulesForm(request.GET)
    try:
        found = pairs.supply(member.project, form.rules(), same_region=form.chosen()["same_region"])
    except InputError as error:
        return render(request, "pairs/supply.html", {"error": error})
    return render(request, "pairs/supply.html", {"supply": found})


@lead_page
def suggest(request: HttpRequest, member: Member) -> HttpResponse:
    typed = (request.GET.get("a") or request.GET.get("b") or "").replace("\0", "")
    matches = Q(name__icontains=typed) | Q(key__istartswith=typed)
    entities = member.project.entities.filter(matches).order_by("name", "key")[:20]
    return render(request, "pairs/suggestions.html", {"entities": entities})


def _add(request: HttpRequest, project: Project, form: RulesForm) -> str:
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
            added = len(pairs.propose(project, **form.chosen()))
            return f"Added {added} pair{pluralize(added)}."


@require_POST
@lead_page
def add(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, RulesForm(request.POST)
    request.session[f"pair-rules-{project.pk}"] = form.chosen()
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
