"""The aspects tab: the grouped sentences, the list of aspects, and labelled files."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import LEADS, go_back, project_page
from annotation.aspects import browsing, definitions, forms, grouping, labels
from annotation.aspects.changes import open_sentences, training_of
from annotation.models import AspectLabel, Member, Project, Sentence
from annotation.views import open_pages
from modeling.aspects.definitions import (
    LABELS_TO_FINE_TUNE,
    LABELS_TO_MEASURE,
    hotel_aspects,
    parse_aspects,
)
from modeling.errors import InputError

SKIPPED_A_PAGE = 100


@project_page(LEADS, workflow="comparative")
def sentences(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    # The outcome of a move shows beside its buttons, where the top of the page is out of sight.
    outcome = _move(request, project) if request.method == "POST" else {}
    filters = forms.PageFilterForm(project, request.GET)
    chosen = filters.cleaned_data
    pair, words = chosen.get("pair"), chosen.get("q", "")
    found = browsing.find(project, pair=pair, words=words, at_hand=filters.keeps_at_hand)
    rows = browsing.listed(found, aspect=chosen.get("aspect"), view=chosen.get("view", ""))
    # The ids first, so that the database sorts no whole rows.
    page = open_pages.page_of(rows.values("pk"), forms.SENTENCES_A_PAGE, request.GET.get("page"))
    shown = Sentence.objects.filter(pk__in=[row["pk"] for row in page])
    shown = shown.select_related("aspect", "move", "side__entity", "side__item")
    shown = shown.defer("aspect__examples", "side__item__references")
    page.object_list = shown.order_by(*rows.query.order_by)
    bars = browsing.bars(project, found, by_side=pair is not None)
    context = {
        "filters": filters,
        "chosen": chosen,
        "bars": bars,
        "longest": max([1, *(count for bar in bars for count in bar.counts)]),
        "sides": pair.sides.select_related("entity") if pair else [],
        "page": page,
        "has_sentences": browsing.find(project, at_hand=True).exists(),
        "has_open": open_sentences(project).exists(),
    }
    return render(request, "aspects/sentences.html", context | outcome | _training(project))


def _move(request: HttpRequest, project: Project) -> dict[str, str]:
    form = forms.MoveForm(request.POST)
    if not form.is_valid():
        return {"refusal": "Tick the sentences to move, and then choose their aspect."}
    ids = set(form.cleaned_data["sentences"])
    try:
        aspect = labels.move(project, ids, form.cleaned_data["to"])
    except InputError as error:
        return {"refusal": str(error)}
    return {"moved": f"Moved {len(ids)} sentence{pluralize(len(ids))} to {aspect}."}


def _training(project: Project) -> dict[str, Any]:
    training = training_of(project)
    return {
        "training": training,
        "job": grouping.latest_grouping(project),
        "retrain_form": forms.RetrainForm(initial={"encoder": training.encoder}),
        "label_count": AspectLabel.objects.filter(aspect__project=project).count(),
        "ungrouped": open_sentences(project).filter(aspect=None).count(),
        "labels_to_measure": LABELS_TO_MEASURE,
        "labels_to_fine_tune": LABELS_TO_FINE_TUNE,
    }


@project_page(LEADS, workflow="comparative")
@require_POST
def retrain(request: HttpRequest, member: Member) -> HttpResponseBase:
    form = forms.RetrainForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose one of the listed languages.")
    grouping.request_retraining(member.project, encoder=form.cleaned_data["encoder"])
    return go_back(request, member)


@project_page(LEADS, workflow="comparative")
def aspect_list(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    form = forms.DomainForm(request.POST or None)
    if form.is_valid():
        try:
            definitions.replace_all(
                project, parse_aspects(form.cleaned_data["aspects"].splitlines())
            )
            return _regroup(request, project, "Replaced the aspects.")
        except InputError as error:
            form.add_error("aspects", str(error))
    aspects = definitions.with_use(project).annotate(label_count=Count("labels"))
    rows = [(aspect, definitions.definition_of(aspect)) for aspect in aspects.order_by("position")]
    is_in_use = definitions.with_use(project).filter(is_in_use=True).exists()  # type: ignore[misc]
    context = {"rows": rows, "form": form, "is_in_use": is_in_use}
    return render(request, "aspects/list.html", context | _training(project))


@project_page(LEADS, workflow="comparative")
def aspect_form(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    project = member.project
    aspect = get_object_or_404(project.aspects, pk=pk) if pk is not None else None
    form = forms.AspectForm(request.POST or None, initial=vars(aspect) if aspect else None)
    if form.is_valid():
        try:
            if aspect:
                definitions.edit(aspect, form.definition())
            else:
                definitions.add(project, form.definition())
            return redirect("aspect_list", project.slug)
        except InputError as error:
            form.add_error("name", str(error))
    return render(request, "aspects/form.html", {"form": form, "aspect": aspect})


@project_page(LEADS, workflow="comparative")
@require_POST
def shift(request: HttpRequest, member: Member, pk: int, places: int) -> HttpResponseBase:
    definitions.shift(get_object_or_404(member.project.aspects, pk=pk), places)
    return redirect("aspect_list", member.project.slug)


@project_page(LEADS, workflow="comparative")
@require_POST
def delete(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    aspect = get_object_or_404(member.project.aspects, pk=pk)
    definitions.delete(aspect)
    return _regroup(request, member.project, f"Deleted “{aspect}”.")


@project_page(LEADS, workflow="comparative")
@require_POST
def restore(request: HttpRequest, member: Member) -> HttpResponseBase:
    definitions.replace_all(member.project, hotel_aspects())
    return _regroup(request, member.project, "Restored the hotel aspects.")


def _regroup(request: HttpRequest, project: Project, message: str) -> HttpResponseBase:
    grouping.request_grouping(project)
    messages.success(request, message)
    return redirect("aspect_list", project.slug)


@project_page(LEADS, workflow="comparative")
def label_files(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    is_sent = request.method == "POST"
    form = forms.UploadForm(request.POST, request.FILES) if is_sent else forms.UploadForm()
    if form.is_valid():
        sent = form.cleaned_data["file"]
        try:
            labels.upload(project, sent.name, sent.file)
            messages.success(request, f"Added the labels of {sent.name}. Retrain to use them.")
            return redirect("aspect_labels", project.slug)
        except InputError as error:
            form.add_error("file", str(error))
    files = project.label_files.annotate(label_count=Count("labels")).order_by("-pk")
    context = {"form": form, "files": files, "move_count": labels.moves(project).count()}
    return render(request, "aspects/labels.html", context | _training(project))


@project_page(LEADS, workflow="comparative")
def skipped_rows(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    file = get_object_or_404(member.project.label_files, pk=pk)
    page = Paginator(file.skipped, SKIPPED_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "aspects/skipped.html", {"file": file, "page": page})


@project_page(LEADS, workflow="comparative")
@require_POST
def remove_labels(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponseBase:
    if pk is None:
        labels.forget_moves(member.project)
    else:
        labels.remove(get_object_or_404(member.project.label_files, pk=pk))
    return redirect("aspect_labels", member.project.slug)


urlpatterns = [
    path("aspects/", sentences, name="aspects"),
    path("aspects/retrain/", retrain, name="aspect_retrain"),
    path("aspects/list/", aspect_list, name="aspect_list"),
    path("aspects/list/new/", aspect_form, name="aspect_add"),
    path("aspects/list/restore/", restore, name="aspect_restore"),
    path("aspects/list/<int:pk>/", aspect_form, name="aspect_edit"),
    path("aspects/list/<int:pk>/up/", shift, {"places": -1}, name="aspect_up"),
    path("aspects/list/<int:pk>/down/", shift, {"places": 1}, name="aspect_down"),
    path("aspects/list/<int:pk>/delete/", delete, name="aspect_delete"),
    path("aspects/labels/", label_files, name="aspect_labels"),
    path("aspects/labels/moves/remove/", remove_labels, name="aspect_forget_moves"),
    path("aspects/labels/<int:pk>/", skipped_rows, name="aspect_skipped"),
    path("aspects/labels/<int:pk>/remove/", remove_labels, name="aspect_remove_labels"),
]
