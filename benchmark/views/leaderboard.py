"""A version's leaderboard, with its exports and the jobs that add to it."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import ANALYSTS, project_page
from annotation.models import Member
from benchmark import downloads, loading
from benchmark.scores import asking, markup
from benchmark.scores.results import family_title
from benchmark.scores.tables import Sheet
from modeling.metrics.registry import METRICS


@project_page(ANALYSTS)
def leaderboard(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = loading.version(member, number)
    sheet = asking.current_sheet(version, request.GET)
    context = {
        "version": version,
        "jobs": asking.unfinished_jobs(version),
        "is_left_behind": asking.is_left_behind(version),
    }
    shown = _shown(sheet) if sheet else {}
    return render(request, "leaderboard/index.html", context | shown)


def _shown(sheet: Sheet) -> dict[str, Any]:
    table, menu, board = sheet.shown, dict(sheet.board.splits), sheet.board
    groups = [(name, len([*heads])) for name, heads in groupby(table.heads, lambda h: h.group)]
    return {
        "sheet": sheet,
        "query": sheet.query,
        "splits": [*menu],
        "families": [(family, family_title(family)) for family in menu[sheet.split]],
        "baselines": markup.baseline_options(sheet),
        "verdict": markup.verdict(sheet),
        "picture": markup.picture(sheet),
        "table": table,
        "is_by_category": sheet.is_by_category,
        "groups": groups if any(name for name, _ in groups) else [],
        "rows": markup.table_rows(table),
        "lacking": [(METRICS[name], count) for name, count in board.lacking if name in METRICS],
    }


@project_page(ANALYSTS)
def export(request: HttpRequest, member: Member, number: int, format: str) -> HttpResponse:
    version = loading.version(member, number)
    if not (sheet := asking.current_sheet(version, request.GET)):
        return redirect(version.leaderboard_url)
    return downloads.leaderboard_table(sheet, format)


@project_page(ANALYSTS)
def plot(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = loading.version(member, number)
    if not (sheet := asking.current_sheet(version, request.GET)):
        return redirect(version.leaderboard_url)
    if request.method == "POST":
        asking.ask_for_plots(sheet)
    elif sheet.focus.standing.plot:
        return downloads.leaderboard_plot(sheet)
    return redirect(f"{version.leaderboard_url}?{sheet.query}")


@require_POST
@project_page(ANALYSTS)
def add_metrics(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    version = loading.version(member, number)
    asking.ask_for_metrics(version, request.POST.getlist("metric"))
    return redirect(version.leaderboard_url)


urlpatterns = [
    path("leaderboard/", leaderboard, name="leaderboard"),
    path("leaderboard/table.<slug:format>", export, name="leaderboard_export"),
    path("leaderboard/plot.pdf", plot, name="leaderboard_plot"),
    path("leaderboard/metrics/", add_metrics, name="leaderboard_metrics"),
]
