"""An annotator's pages. The task screen itself is driven through the API."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation import access, own_work, task_types
from annotation.crowd.leaving import finish_url
from annotation.dashboard.earnings import own_earnings
from annotation.engine import outlook
from annotation.models import Assignment, Member


@access.project_page(access.ANNOTATORS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "stages": own_work.stages(member),
        "earnings": own_earnings(member),
        "limit": outlook.COUNT_LIMIT,
        "finish_url": finish_url(member),
    }
    return render(request, "work/index.html", context)


@access.project_page(access.ANNOTATORS)
def desk(request: HttpRequest, member: Member, stage: str, task: int | None = None) -> HttpResponse:
    found = get_object_or_404(member.project.stages, key=stage)
    context = {
        "stage": found,
        "is_writing": task_types.of(found).is_writing,
        "guidelines_read": own_work.guidelines_read(member, found),
        "limit": outlook.COUNT_LIMIT,
        "finish_url": finish_url(member),
    }
    return render(request, "work/desk.html", context)


@access.project_page(access.ANNOTATORS)
def history(request: HttpRequest, member: Member, stage: str) -> HttpResponse:
    found = get_object_or_404(member.project.stages, key=stage)
    assignments = own_work.history(member, found)
    page = Paginator(assignments, 50).get_page(request.GET.get("page"))
    context = {
        "stage": found,
        "page": page,
        "tasks": [own_work.listed(assignment, found) for assignment in page],
        "sent_back": assignments.filter(state=Assignment.State.SENT_BACK).count(),
    }
    return render(request, "work/history.html", context)


urlpatterns = [
    path("work/", index, name="work"),
    path("work/<slug:stage>/", desk, name="desk"),
    path("work/<slug:stage>/<int:task>/", desk, name="desk"),
    path("work/<slug:stage>/history/", history, name="work_history"),
]
