"""Uploading files, correcting their columns, and what came of importing them."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from annotation.access import LEADS, project_page
from annotation.corpus import browsing, removal, uploads
from annotation.models import Import, Member, Project
from annotation.views import open_pages
from annotation.workflows import WORKFLOWS
from modeling.formats import preview
from modeling.formats.corpus import Choices
from modeling.formats.kinds import KINDS, QA_PAIRS, REVIEWS, Kind

PAGE_SIZE = 50
IMPORTS_SHOWN = 6
FIELD_LABELS = {
    REVIEWS: {
        "text": ("Text", "The review. Several columns are joined."),
        "entity": ("Entity", "Rows that agree in these columns are about one hotel or product."),
        "name": ("Name", "What annotators see."),
        "region": ("Region", "Pairs are proposed within a region."),
        "id": ("Review id", "Kept in exports."),
    },
    QA_PAIRS: {
        "question": ("Question", "Repeated in the row of each of its answers."),
        "answer": ("Answer", "One answer to it."),
        "entity": ("Product", "Rows that agree in these columns are about one product."),
        "name": ("Name", "What annotators see."),
        "category": ("Category", "Statistics are given for each."),
        "question_type": ("Question type", "Such as yes/no or open-ended."),
        "question_id": ("Question id", "Made from the question if there is none."),
        "id": ("Pair id", "Tells identical answers apart."),
    },
}
JOINABLE = ("text", "entity", "question")


@project_page(LEADS)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        return redirect(uploads.receive(project, request.FILES.getlist("files")))
    search, totals = request.GET.get("search", ""), browsing.totals(project)
    found, number = browsing.entities(project, search), request.GET.get("page")
    if search:
        page = open_pages.page_of(found, PAGE_SIZE, number)
    else:
        everything = Paginator(found, PAGE_SIZE)
        everything.count = totals["entities"]
        page = everything.get_page(number)
    history = project.imports.select_related("job").defer("preview", "files", "notes")
    shown = None if "history" in request.GET else IMPORTS_SHOWN
    context = {
        "imports": list(history.order_by("-pk")[: shown and shown + 1]),
        "imports_shown": shown,
        "totals": totals,
        "has_items": project.items.exists(),
        "is_qa": KINDS[project.workflow] is QA_PAIRS,
        "search": search,
        "page": page,
        "entities": browsing.with_document_counts(page),
    }
    return render(request, "imports/overview.html", context)


@project_page(LEADS)
def one_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    record = get_object_or_404(member.project.imports, pk=pk)
    if request.method == "POST":
        record = uploads.choose_columns(record, _posted_choices(request.POST, record))
        if "start" in request.POST:
            uploads.start(record)
        return redirect(record)
    if record.is_done:
        return render(request, "imports/result.html", _result(request, record))
    kind = KINDS[member.project.workflow]
    context = {
        "record": record,
        "layouts": [(layout, _column_fields(layout, kind)) for layout in uploads.layouts(record)],
    }
    return render(request, "imports/preview.html", context)


def _posted_choices(posted: QueryDict, record: Import) -> Choices:
    """Read the form, whose options are positions in each layout's columns."""
    choices: dict[str, dict[str, list[str]] | None] = {}
    for layout in uploads.layouts(record, {}):
        options = {str(at): column for at, column in enumerate(layout.columns)}
        chosen = {
            field: [options[at] for at in dict.fromkeys(posted.getlist(name)) if at in options]
            for field in layout.mapping
            if (name := f"{layout.key}-{field}") in posted
        }
        choices[layout.key] = (
            None if f"{layout.key}-leave-out" in posted else layout.mapping | chosen
        )
    return choices


def _column_fields(layout: preview.Layout, kind: Kind) -> list[dict[str, Any]]:
    """Return a list box for each chosen column, and an empty one wherever another can be added."""
    fields = []
    for field, (label, hint) in FIELD_LABELS[kind].items():
        chosen = layout.mapping[field]
        boxes = [*chosen, None] if field in JOINABLE or not chosen else chosen
        fields.append(
            {"name": f"{layout.key}-{field}", "label": label, "hint": hint, "boxes": boxes}
        )
    return fields


def _result(request: HttpRequest, record: Import) -> dict[str, Any]:
    reasons = record.skipped_by_reason()
    rows = record.skipped_rows.all()
    reason = request.GET.get("reason", "")
    if reason in dict(reasons):
        rows = rows.filter(reason=reason)
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    return {"record": record, "reasons": reasons, "reason": reason, "page": page}


@require_POST
@project_page(LEADS)
def delete_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    record = get_object_or_404(member.project.imports, pk=pk)
    if "documents" in request.POST and record.is_done:
        _report_deleted(request, member.project, removal.undo(record))
    else:
        uploads.discard(record)
    return redirect("imports", member.project.slug)


@require_POST
@project_page(LEADS)
def clear_corpus(request: HttpRequest, member: Member) -> HttpResponse:
    _report_deleted(request, member.project, removal.clear(member.project))
    return redirect("imports", member.project.slug)


def _report_deleted(request: HttpRequest, project: Project, count: int) -> None:
    noun = capfirst(WORKFLOWS[project.workflow].words.document)
    messages.success(request, f"{noun}s deleted: {count:,}.")


@project_page(LEADS)
def entity(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.entities, pk=pk)
    is_qa = KINDS[member.project.workflow] is QA_PAIRS
    listed = browsing.questions(found) if is_qa else found.documents.order_by("pk")
    page = Paginator(listed, 20).get_page(request.GET.get("page"))
    context = {"entity": found, "page": page, "documents": found.documents.count()}
    if is_qa:
        context["questions"] = browsing.with_answers(found, page)
    return render(request, "imports/entity.html", context)


urlpatterns = [
    path("import/", imports, name="imports"),
    path("import/<int:pk>/", one_import, name="import"),
    path("import/<int:pk>/delete/", delete_import, name="import_delete"),
    path("import/clear/", clear_corpus, name="corpus_clear"),
    path("import/entities/<int:pk>/", entity, name="entity"),
]
