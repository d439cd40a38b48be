"""The part of the site that crowd workers use, under /crowd/.

A visit has the desk and its endpoints under a prefix of its own, /crowd/<visit>/. There the user
is the visit's worker or nobody, so a lead's session is never used in a frame, and each tab knows
whose work it shows. Workers have no session, so they can open nothing else.
"""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, set_script_prefix

from annotation.crowd import cookies, platforms
from annotation.crowd.platforms import Platform
from annotation.models import CrowdLink, Visit

ENTRY = re.compile(rf"{cookies.ROOT}join/([\w-]+)/", re.ASCII)
INSIDE = re.compile(rf"{cookies.ROOT}([0-9]{{1,18}})(/.*)")
OWN_PAGES = ("/visit/", "/finish/")


class CrowdRequest(HttpRequest):
    """What the gate adds to a request."""

    link: CrowdLink
    visit: Visit
    framed_by: list[str]


def home(visit: Visit) -> str:
    return f"{cookies.ROOT}{visit.pk}{OWN_PAGES[0]}"


class Gate:
    """Middleware. It stands before those for sessions, CSRF and signing in."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: CrowdRequest) -> HttpResponseBase:
        if found := ENTRY.fullmatch(request.path_info):
            links = CrowdLink.objects.select_related("stage__project")
            if link := links.filter(token=found[1]).first():
                request.link = link
                return self._apart(request, platforms.of(link))
        elif found := INSIDE.fullmatch(request.path_info):
            return self._inside(request, int(found[1]), found[2])
        return self.get_response(request)

    def process_view(self, request: CrowdRequest, *_: Any) -> None:
        """Say who the user is, now that Django's own middleware has found none."""
        if hasattr(request, "visit"):
            request.user = request.visit.worker.member.user
            request.user.visit = request.visit  # type: ignore[attr-defined]

    def _inside(self, request: CrowdRequest, visit_id: int, path: str) -> HttpResponseBase:
        visits = Visit.objects.select_related("link__stage__project", "worker__member__user")
        visit = visits.defer("link__consent", "link__stage__guidelines").filter(pk=visit_id).first()
        if visit is None or not cookies.resume_code(request, visit.worker):
            return _stranger(request, path, visit)
        if not _may_open(visit, path):
            return _refusal() if path.startswith("/api/") else redirect(home(visit))
        request.visit, request.path_info = visit, path
        prefix = get_script_prefix()
        set_script_prefix(f"{cookies.ROOT}{visit.pk}/")
        try:
            return self._apart(request, platforms.of(visit.link))
        finally:
            set_script_prefix(prefix)

    def _apart(self, request: CrowdRequest, platform: Platform) -> HttpResponseBase:
        """Answer with the crowd's CSRF cookie in place of the site's, and with no session."""
        _allow_frame(request, platform)
        request.META.pop("HTTP_AUTHORIZATION", None)
        for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
            request.COOKIES.pop(name, None)
        if secret := request.COOKIES.get(cookies.csrf_name(platform)):
            request.COOKIES[settings.CSRF_COOKIE_NAME] = secret
        response = self.get_response(request)
        response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        if csrf := response.cookies.pop(settings.CSRF_COOKIE_NAME, None):
            cookies.put(response, platform, cookies.csrf_name(platform), csrf.value)
        return response


def _may_open(visit: Visit, path: str) -> bool:
    slug, key = visit.link.stage.project.slug, visit.link.stage.key
    work = (f"/projects/{slug}/work/{key}/", f"/api/projects/{slug}/stages/{key}/")
    is_at_work = visit.is_working and visit.worker.member.is_active
    return path in OWN_PAGES or (is_at_work and path.startswith(work))


def _allow_frame(request: CrowdRequest, platform: Platform) -> None:
    if platform.is_framed:
        request.framed_by = settings.MTURK_ORIGINS


def _stranger(request: CrowdRequest, path: str, visit: Visit | None) -> HttpResponseBase:
    if path.startswith("/api/"):
        return _refusal()
    if visit:
        _allow_frame(request, platforms.of(visit.link))
    return render(request, "crowd/stranger.html", status=403)


def _refusal() -> JsonResponse:
    return JsonResponse({"detail": "This is not open to you now. Reload the page."}, status=403)
