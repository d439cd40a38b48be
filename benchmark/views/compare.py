"""The Compare page. A POST asks, and the address that it leads to only shows."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.access import ANALYSTS, project_page, shareable
from annotation.corpus import browsing
from annotation.models import Member
from benchmark.compare import asking, entities, showing
from benchmark.compare.questions import Form
from jobs import queue
from jobs.models import Job, State
from modeling.errors import InputError

SUGGESTIONS = 20


@project_page(ANALYSTS)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _ask(request, member)
    project, job, error = member.project, None, ""
    form = Form(project, request.GET)
    try:
        if question := form.question():
            job = asking.latest(project, question)
    except InputError as fault:
        error = str(fault)
    is_answered = job is not None and job.state == State.SUCCEEDED
    shown = job if is_answered else _job(member, request.GET.get("shown", ""))
    context = {
        "form": form,
        "error": error,
        "is_answered": is_answered,
        "has_corpus": entities.readable(project).exists(),
        "answer": showing.lay_out(shown) if shown else None,
        "link": shareable(request, form.address),
    }
    return render(request, "compare/page.html", context | _status(member, job))


def _ask(request: HttpRequest, member: Member) -> HttpResponse:
    form, action = Form(member.project, request.POST), request.POST.get("action")
    if action == "swap":
        form.swap()
    elif action == "random":
        form.draw()
    with suppress(InputError):  # The page says what is wrong, beside what was typed.
        if unwanted := _job(member, request.POST.get("cancel", "")):
            queue.cancel(unwanted)
        elif question := form.question():
            asking.ask(member, question)
    shown = _job(member, request.POST.get("shown", ""))
    return redirect(f"{form.address}&shown={shown.pk}" if shown else form.address)


def _job(member: Member, number: str) -> Job | None:
    try:
        return asking.jobs_of(member.project).filter(pk=int(number)).first()
    except ValueError:
        return None


def _status(member: Member, job: Job | None) -> dict[str, Any]:
    other = asking.in_the_way(job) if job else None
    is_ours = other is not None and other.scope == member.project.job_scope
    is_held_up = bool(other or (job and job.lacks_worker))
    return {"job": job, "is_held_up": is_held_up, "in_the_way": other, "is_ours": is_ours}


@project_page(ANALYSTS)
def status(request: HttpRequest, member: Member, number: str) -> HttpResponse:
    """Answer the page's poll. No content means that the wait is over."""
    job = _job(member, number)
    if job is None or not job.is_active:
        return HttpResponse(status=204)
    return render(request, "compare/waiting.html", _status(member, job))


@project_page(ANALYSTS)
def suggest(request: HttpRequest, member: Member) -> HttpResponse:
    typed = next(iter(request.GET.dict().values()), "")  # under the name of whichever field asks
    found = browsing.entities(member.project, str(typed))[:SUGGESTIONS]
    return render(request, "pairs/suggestions.html", {"entities": found})


urlpatterns = [
    path("", page, name="compare"),
    path("suggest/", suggest, name="compare_suggest"),
    path("status/<str:number>/", status, name="compare_status"),
]
