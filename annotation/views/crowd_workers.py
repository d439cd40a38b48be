"""A crowd worker's own pages: entry, their visit, and its end. The gate leads here."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation import access
from annotation.accounts.links import hashed
from annotation.crowd import cookies, entering, gate, identity, leaving, limits, places, platforms
from annotation.crowd.gate import CrowdRequest
from annotation.crowd.platforms import Arrival
from annotation.dashboard.earnings import own_earnings
from annotation.models import CrowdLink, Visit, Worker
from modeling.errors import InputError


def about(link: CrowdLink) -> dict[str, Any]:
    """Return what a worker's pages say of a link. Its codes are not among it."""
    return {
        "stage": link.stage,
        "platform": platforms.of(link),
        "tasks": link.tasks_each,
        "consent": link.consent,
        "id_parameter": platforms.id_parameter(link),
        "patience": places.patience_minutes(link),
    }


def ending(visit: Visit) -> dict[str, Any]:
    return {
        "visit": visit,
        "completion_url": platforms.completion_url(visit.code),
        "submit_url": platforms.submit_url(visit),
    }


def _page(request: CrowdRequest, name: str, status: int = 200, **context: Any) -> HttpResponse:
    link = request.visit.link if hasattr(request, "visit") else request.link
    if visit := context.get("visit"):
        context["earnings"] = own_earnings(visit.worker.member)
    return render(request, f"crowd/{name}.html", about(link) | context, status=status)


@access.open_to(access.Audience.ANYONE)
def enter(request: CrowdRequest, token: str) -> HttpResponse:
    if not hasattr(request, "link"):
        return render(request, "crowd/no_link.html", status=404)
    try:
        limits.OPENING.spend(request, request.link.pk)
        return _arrive(request, request.link)
    except limits.TooOften as error:
        return _page(request, "turned_away", 429, reason=error, is_passing=True)
    except InputError as error:
        return _page(request, "turned_away", 409, reason=error)


def _arrive(request: CrowdRequest, link: CrowdLink) -> HttpResponse:
    is_framed = platforms.of(link).is_framed
    try:
        arrival = platforms.arrival(link, request.GET.dict())
    except InputError as error:
        return _page(request, "turned_away" if is_framed else "ask_id", 400, reason=error)
    if not arrival.platform_id:
        name = "preview" if is_framed else "ask_id"
        return _page(request, name, obstacle=entering.obstacle(link, None))
    worker = identity.find(link, arrival.platform_id)
    code = cookies.resume_code(request, worker) if worker else None
    if "decline" in request.POST:
        return _page(request, "declined")
    if "agree" in request.POST and request.POST.get("text") == hashed(link.consent):
        return _admit(request, arrival, code or request.POST.get("resume_code", ""))
    if worker and not code:
        return _resume(request, worker)
    return _ask_consent(request, arrival, worker)


def _ask_consent(request: CrowdRequest, arrival: Arrival, worker: Worker | None) -> HttpResponse:
    link = request.link
    if worker and (visit := entering.earlier_visit(link, worker, arrival)):
        if arrival.submission_id in ("", visit.submission_id):
            return redirect(gate.home(visit))
    elif worker and (visit := entering.visit_under_way(worker)):
        return _page(request, "under_way", other=gate.home(visit))
    elif reason := entering.obstacle(link, worker):
        raise InputError(reason)
    form = {"text": hashed(link.consent), "resume_code": identity.new_resume_code()}
    has_changed = "agree" in request.POST
    return _page(request, "consent", hidden=form, arrival=arrival, has_changed=has_changed)


def _admit(request: CrowdRequest, arrival: Arrival, code: str) -> HttpResponse:
    limits.CONSENTING.spend(request, request.link.pk)
    try:
        visit = entering.admit(request.link, arrival, resume_code=code)
    except entering.NotProved:
        return redirect(request.get_full_path())
    response = redirect(gate.home(visit))
    cookies.remember(response, visit.worker, identity.as_issued(code))
    return response


def _resume(request: CrowdRequest, worker: Worker) -> HttpResponse:
    if request.method != "POST":
        return _page(request, "resume")
    limits.GUESSING.spend(request, worker.pk)
    if "ask" in request.POST:
        entering.ask_for_code(worker)
        return _page(request, "resume", has_asked=True)
    code = identity.as_issued(request.POST.get("code", ""))
    if not identity.is_proved(worker, code):
        return _page(request, "resume", 403, is_wrong=True)
    response = redirect(request.get_full_path())
    cookies.remember(response, worker, code)
    return response


def _own_visit(request: CrowdRequest) -> Visit:
    if not hasattr(request, "visit"):
        raise Http404
    return request.visit


@access.open_to(access.Audience.ANYONE)
def home(request: CrowdRequest) -> HttpResponse:
    visit = _own_visit(request)
    if "forget" in request.POST:
        response = _page(request, "stranger")
        cookies.drop(response, visit.worker)
        return response
    if not visit.is_working or leaving.settled(visit):
        return redirect("crowd_finish")
    code = cookies.resume_code(request, visit.worker)
    return _page(request, "visit", visit=visit, resume_code=code)


@access.open_to(access.Audience.ANYONE)
def finish(request: CrowdRequest) -> HttpResponse:
    visit = _own_visit(request)
    if "carry_on" in request.POST:
        try:
            entering.carry_on(visit)
        except InputError as error:
            if visit.code:  # The page with their code no longer offers this.
                return redirect("crowd_finish")
            return _page(request, "left", 409, visit=visit, obstacle=error)
        return redirect("crowd_visit")
    if request.method == "POST":
        leaving.finish(visit, expected=request.POST.get("expected", ""))
        return redirect("crowd_finish")
    if not visit.code and (state := leaving.settled(visit)):
        leaving.finish(visit, expected=state)  # There is nothing to choose, so nothing is asked.
    code = cookies.resume_code(request, visit.worker)
    if visit.code:
        is_let_back = entering.is_let_back(visit)
        return _page(request, "ended", resume_code=code, is_let_back=is_let_back, **ending(visit))
    if visit.is_working:
        return _page(request, "leaving", visit=visit, outcome=leaving.outcome(visit))
    obstacle = entering.obstacle(visit.link, visit.worker)
    return _page(request, "left", visit=visit, obstacle=obstacle, resume_code=code)


urlpatterns = [
    path("crowd/join/<str:token>/", enter, name="crowd_enter"),
    # These answer only under a visit's prefix.
    path("visit/", home, name="crowd_visit"),
    path("finish/", finish, name="crowd_finish"),
]
