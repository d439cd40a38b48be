"""The lead's page on how texts were written."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access
from annotation.authorship import findings, pictures, programs, scans
from annotation.authorship.findings import Kind
from annotation.models import Member, Stage, WritingScan

WRITERS_A_PAGE, FINDINGS_A_PAGE = 12, 10


class Filters(forms.Form):
    kind = forms.ChoiceField(choices=Kind, required=False)
    writer = forms.IntegerField(min_value=0, max_value=access.LARGEST_ID, required=False)
    after = forms.IntegerField(min_value=0, max_value=access.LARGEST_ID, required=False)


def _choose(stages: list[Stage], key: str) -> Stage:
    if found := next((stage for stage in stages if key in ("", stage.key)), None):
        return found
    raise Http404


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member, stage: str = "") -> HttpResponse:
    stages = scans.stages(member.project)
    chosen, filters = _choose(stages, stage), Filters(request.GET)
    if not filters.is_valid():
        raise Http404
    standing = scans.catch_up(chosen)
    context: dict[str, Any] = {"stages": stages, "stage": chosen, "standing": standing}
    if scan := standing.scan:
        context |= _writers(scan, request.GET.get("page"))
        context |= _findings(scan, chosen, **filters.cleaned_data)
    return render(request, "writing/index.html", context)


def _writers(scan: WritingScan, number: str | None) -> dict[str, Any]:
    writers = scan.writers.select_related("member__user").order_by("pk")
    page = Paginator(writers, WRITERS_A_PAGE).get_page(number)
    return {
        "summary": scan.summary,
        "page": page,
        "rows": pictures.rows(list(page)),
        "usual": pictures.places(scan.summary),
        "ticks": pictures.ticks(),
    }


def _findings(
    scan: WritingScan, stage: Stage, *, kind: str, writer: int | None, after: int | None
) -> dict[str, Any]:
    profile = scan.writers.select_related("member__user").filter(member=writer or 0).first()
    counts = (profile or scan).summary["findings"]
    chosen = Kind(kind or next((name for name in Kind.values if name in counts), Kind.PASTED))
    rows = findings.of(scan, kind=chosen, member=profile.member_id if profile else None)
    found = list(rows.filter(pk__gt=after or 0)[: FINDINGS_A_PAGE + 1])
    return {
        "writer": profile and profile.member,
        "kinds": [(option, counts.get(option, 0)) for option in Kind],
        "kind": chosen,
        "meaning": findings.MEANINGS[chosen],
        "findings": findings.shown(found[:FINDINGS_A_PAGE], scans.writing_of(stage)),
        "after": after,
        "next": found[-2].pk if len(found) > FINDINGS_A_PAGE else None,
    }


@require_POST
@access.project_page(access.LEADS)
def scan(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    scans.request(_choose(scans.stages(member.project), stage))
    return redirect("writing", member.project.slug, stage)


@require_POST
@access.project_page(access.LEADS)
def mark_as_model(request: HttpRequest, member: Member, member_id: int) -> HttpResponseBase:
    person = get_object_or_404(member.project.members, pk=member_id)
    programs.mark(person, member, is_model=request.POST.get("is_model") == "1")
    whose = "a model's" if person.is_model else "a person's"
    messages.success(
        request, f"From the next freeze on, dataset cards call {person}'s work {whose}."
    )
    return access.go_back(request, member)


urlpatterns = [
    path("writing/", index, name="writing"),
    path("writing/<slug:stage>/", index, name="writing"),
    path("writing/<slug:stage>/scan/", scan, name="writing_scan"),
    path("people/<int:member_id>/model/", mark_as_model, name="mark_as_model"),
]
