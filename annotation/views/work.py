"""An annotator's pages. The task screen itself is driven through the API."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation import access
from annotation.engine import handed, outlook
from annotation.models import Member


@access.project_page(access.ANNOTATORS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    done = dict(member.desks.values_list("stage", "done"))
    stages = [
        {
            "stage": stage,
            "done": done.get(stage.pk, 0),
            "left": (left := outlook.tasks_left(member, stage)),
            "idle": None if left else outlook.why_idle(member, stage),
        }
        for stage in member.project.stages.filter(is_closed=False)
        if member.is_admitted_to(stage)
    ]
    return render(request, "work/index.html", {"stages": stages, "limit": outlook.COUNT_LIMIT})


@access.project_page(access.ANNOTATORS)
def desk(request: HttpRequest, member: Member, stage: str, task: int | None = None) -> HttpResponse:
    context = {
        "stage": get_object_or_404(member.project.stages, key=stage),
        "limit": outlook.COUNT_LIMIT,
    }
    return render(request, "work/desk.html", context)


@access.project_page(access.ANNOTATORS)
def history(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = get_object_or_404(member.project.stages, key=stage)
    assignments = handed.history(member, found).defer("task__payload").order_by("-pk")
    page = Paginator(assignments, 50).get_page(request.GET.get("page"))
    return render(request, "work/history.html", {"stage": found, "page": page})


urlpatterns = [
    path("work/", index, name="work"),
    path("work/<slug:stage>/", desk, name="desk"),
    path("work/<slug:stage>/<int:task>/", desk, name="desk"),
    path("work/<slug:stage>/history/", history, name="work_history"),
]
