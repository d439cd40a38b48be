"""Choosing a QA project's products and their seeds."""

from itertools import accumulate
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotation import access, project_jobs
from annotation.models import Document, Item, Member, Seed, SeedSurvey
from annotation.qa import choosing, preparing, seeds, swapping
from annotation.views import items

lead_page = access.project_page(access.LEADS, workflow="qa")


def _findings(survey: SeedSurvey) -> dict[str, Any]:
    rules, removed = survey.rules, survey.removed
    sizes = range(rules["seeds"], 0, -1)
    reaching = accumulate(survey.products.get(str(size), 0) for size in sizes)
    total = sum(survey.products.values())
    at_least = dict(zip(sizes, reaching, strict=True))
    return {
        "pair_rows": [
            (f"Under {rules['min_tokens']} tokens", removed.get("too_short", 0)),
            (f"Over {rules['max_tokens']} tokens", removed.get("too_long", 0)),
            ("First person", removed.get("first_person", 0)),
            ("Can be seeds", survey.pairs - sum(removed.values())),
        ],
        "product_rows": at_least.items(),
        "product_total": total,
        "too_few_count": total - at_least[rules["min_seeds"]],
    }


@lead_page
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    survey = SeedSurvey.objects.filter(project=project).defer("too_few").first()
    form = choosing.SeedRulesForm(request.POST or None, initial=survey.rules if survey else None)
    if form.is_valid():
        choosing.request(project, form.cleaned_data)
        return redirect("seeds", project.slug)
    job = project_jobs.unfinished_job(project, choosing.PREPARE)
    context = items.list_context(request, project) | (_findings(survey) if survey else {})
    context |= {"form": form, "job": job, "survey": survey, "workload": preparing.workload(project)}
    return render(request, "products/index.html", context)


@lead_page
def too_few(request: HttpRequest, member: Member) -> HttpResponse:
    survey = get_object_or_404(SeedSurvey, project=member.project)
    page = Paginator(survey.too_few, 100).get_page(request.GET.get("page"))
    entities = member.project.entities.in_bulk([pk for pk, _ in page])
    rows = [(entities[pk], size) for pk, size in page if pk in entities]
    context = {"survey": survey, "page": page, "rows": rows} | _findings(survey)
    return render(request, "products/too_few.html", context)


def _final_pairs(item: Item) -> list[tuple[Document, str]]:
    if item.state != Item.State.DONE or not item.extras:
        return []
    ids = item.sides.get().document_ids
    documents = Document.objects.in_bulk(ids)
    origins = (passage["origin"].replace("_", " ") for passage in item.extras["passages"])
    return [(documents[pk], origin) for pk, origin in zip(ids, origins, strict=True)]


@lead_page
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    context = items.tasks_context(item)
    rewriting = {task.key: task for task in context["tasks"] if task.stage.position == 0}
    context |= {
        "seeds": [
            (seed, rewriting.get(seeds.task_key(seed)), seeds.can_be_swapped(seed))
            for seed in item.seeds.select_related("document")
        ],
        "pairs": _final_pairs(item),
    }
    return render(request, "products/detail.html", context)


@lead_page
def swap(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    seed = get_object_or_404(Seed, item__project=member.project, pk=pk)
    if request.method != "POST":
        page = Paginator(seeds.substitutes(seed), 25).get_page(request.GET.get("page"))
        return render(request, "products/swap.html", {"seed": seed, "page": page})
    choice = request.POST.get("document", "")
    swapping.swap(seed, int(choice) if choice.isdecimal() else 0)
    messages.success(request, "The seed is swapped.")
    return redirect("product", member.project.slug, seed.item_id)


urlpatterns = [
    path("products/", index, name="seeds"),
    path("products/too-few/", too_few, name="too_few"),
    path("products/<int:pk>/", detail, name="product"),
    path("products/seeds/<int:pk>/", swap, name="seed_swap"),
]
