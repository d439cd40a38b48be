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
    # Only a study bars anyone. Elsewhere the ids are counted and paged from an index alone.
    ids = assignments if found.is_standalone else member.assignments.filter(stage=found)
    page = Paginator(ids.order_by("-pk").values("pk"), 50).get_page(request.GET.get("page"))
    shown = assignments.filter(pk__in=[row["pk"] for row in page])
    mending = found.assignments.filter(state=Assignment.State.SENT_BACK)
    context = {
        "stage": found,
        "page": page,
        "tasks": [own_work.listed(assignment, found) for assignment in shown],
        "sent_back": list(mending.values_list("member", flat=True)).count(member.pk),
    }
    return render(request, "work/history.html", context)


urlpatterns = [
    path("work/", index, name="work"),
    path("work/<slug:stage>/", desk, name="desk"),
    path("work/<slug:stage>/<int:task>/", desk, name="desk"),
    path("work/<slug:stage>/history/", history, name="work_history"),
]
