"""A project's background jobs."""

from collections.abc import Callable

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation import project_jobs
from annotation.access import ANALYSTS, go_back, project_page
from annotation.models import Member
from jobs import queue
from jobs.models import ACTIVE, Job, Queue, Worker

JOBS_PER_PAGE = 50
LOG_LINES_SHOWN = 500


@project_page(ANALYSTS)
def job_list(request: HttpRequest, member: Member) -> HttpResponse:
    jobs = project_jobs.of(member.project).defer("arguments", "result").order_by("-pk")
    context = {
        "page": Paginator(jobs, JOBS_PER_PAGE).get_page(request.GET.get("page")),
        "is_busy": jobs.filter(state__in=ACTIVE).exists(),
        "unserved_queues": [name for name in Queue.values if not Worker.is_present(name)],
    }
    return render(request, "jobs/list.html", context)


@project_page(ANALYSTS)
def job_detail(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    job = get_object_or_404(project_jobs.of(member.project), pk=job_id)
    lines = list(job.lines.order_by("-pk")[:LOG_LINES_SHOWN])[::-1]
    context = {"job": job, "lines": lines, "is_cut": len(lines) == LOG_LINES_SHOWN}
    return render(request, "jobs/detail.html", context)


@project_page(ANALYSTS)
def job_status(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    """Answer the poll of jobs/status.html. Once the job ends, the page around it is stale."""
    job = get_object_or_404(project_jobs.of(member.project), pk=job_id)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html", {"job": job})


@require_POST
@project_page(ANALYSTS)
def steer(
    request: HttpRequest, member: Member, job_id: int, action: Callable[[Job], None]
) -> HttpResponseBase:
    project_jobs.steer(member, job_id, action)
    return go_back(request, member)


urlpatterns = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/<int:job_id>/", job_detail, name="job"),
    path("jobs/<int:job_id>/status/", job_status, name="job_status"),
    path("jobs/<int:job_id>/cancel/", steer, {"action": queue.cancel}, name="job_cancel"),
    path("jobs/<int:job_id>/retry/", steer, {"action": queue.retry}, name="job_retry"),
]
