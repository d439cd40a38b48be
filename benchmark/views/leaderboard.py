"""A version's leaderboard, with its exports and the jobs that add to it."""

from itertools import groupby
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import content_disposition_header, urlencode
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark.models import Version
from benchmark.scores import asking, markup, tables
from benchmark.scores.results import family_title
from benchmark.scores.tables import Sheet
from benchmark.views.versions import load_version
from modeling.metrics.registry import METRICS
from modeling.reports import Table

FORMATS = {
    "csv": ("text/csv", Table.to_csv, "utf-8-sig"),  # Excel needs the mark to read UTF-8.
    "md": ("text/markdown", Table.to_markdown, "utf-8"),
    "tex": ("application/x-tex", Table.to_latex, "utf-8"),
}


@project_page(ANALYSTS)
def leaderboard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
    sheet = _sheet(request, version)
    context = {"version": version, "jobs": asking.unfinished_jobs(version)}
    shown = _shown(request, sheet) if sheet else {}
    return render(request, "leaderboard/index.html", context | shown)


def _sheet(request: HttpRequest, version: Version) -> Sheet | None:
    board = asking.current_board(version)
    return tables.choose(version, board, request.GET) if board else None


def _table(request: HttpRequest, sheet: Sheet) -> Table:
    wants_categories = request.GET.get("by") == "category" and sheet.by_category.heads
    return sheet.by_category if wants_categories else sheet.table


def _choices(sheet: Sheet) -> dict[str, Any]:
    chosen = {"split": sheet.split, "family": sheet.family, "column": sheet.focus.slug}
    return chosen | ({"baseline": sheet.baseline} if sheet.baseline else {})


def _shown(request: HttpRequest, sheet: Sheet) -> dict[str, Any]:
    table, menu, board = _table(request, sheet), dict(sheet.board.splits), sheet.board
    groups = [(name, len([*heads])) for name, heads in groupby(table.heads, lambda h: h.group)]
    return {
        "sheet": sheet,
        "query": urlencode(_choices(sheet)),
        "splits": [*menu],
        "families": [(family, family_title(family)) for family in menu[sheet.split]],
        "baselines": markup.baseline_options(sheet),
        "verdict": markup.verdict(sheet),
        "picture": markup.picture(sheet),
        "table": table,
        "is_by_category": table.heads != [ranking.head for ranking in sheet.rankings],
        "groups": groups if any(name for name, _ in groups) else [],
        "rows": markup.table_rows(table),
        "lacking": [(METRICS[name], count) for name, count in board.lacking if name in METRICS],
    }


@project_page(ANALYSTS)
def export(request: HttpRequest, member: Member, number: int, format: str) -> HttpResponse:
    version = load_version(member, number)
    if format not in FORMATS:
        raise Http404
    if not (sheet := _sheet(request, version)):
        return redirect(version.leaderboard_url)
    kind, write, encoding = FORMATS[format]
    table = _table(request, sheet)
    topic = sheet.family if table is sheet.table else f"{sheet.focus.slug}-by-category"
    content = write(table).encode(encoding)
    return _download(sheet, content, f"{kind}; charset=utf-8", f"{topic}.{format}")


@project_page(ANALYSTS)
def plot(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
    if not (sheet := _sheet(request, version)):
        return redirect(version.leaderboard_url)
    page = f"{version.leaderboard_url}?{urlencode(_choices(sheet))}"
    if request.method == "POST":
        asking.ask_for_plots(version, sheet.split, sheet.family, page)
    elif drawn := sheet.focus.standing.plot:
        return _download(sheet, bytes(drawn), "application/pdf", f"{sheet.focus.slug}.pdf")
    return redirect(page)


def _download(sheet: Sheet, content: bytes, kind: str, ending: str) -> HttpResponse:
    name = f"{sheet.version.project.slug}-v{sheet.version.number}-{sheet.split}-{ending}"
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})


@require_POST
@project_page(ANALYSTS)
def add_metrics(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = load_version(member, number)
    asking.ask_for_metrics(version, request.POST.getlist("metric"))
    return redirect(version.leaderboard_url)


urlpatterns = [
    path("leaderboard/", leaderboard, name="leaderboard"),
    path("leaderboard/table.<slug:format>", export, name="leaderboard_export"),
    path("leaderboard/plot.pdf", plot, name="leaderboard_plot"),
    path("leaderboard/metrics/", add_metrics, name="leaderboard_metrics"),
]
