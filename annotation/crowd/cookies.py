"""A worker's cookies. They go to /crowd/ alone, and a member's own count for nothing there."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from annotation.crowd import identity, platforms
from annotation.crowd.platforms import Platform
from annotation.models import Worker

ROOT = "/crowd/"
LIFETIME = timedelta(days=90)


def csrf_name(platform: Platform) -> str:
    return f"{settings.CROWD_COOKIE_NAME}-{platform.key}"


def _name(worker: Worker) -> str:
    """Each worker has their own, so that two in one browser do not mix."""
    return f"{settings.CROWD_COOKIE_NAME}-{worker.pk}"


def resume_code(request: HttpRequest, worker: Worker) -> str | None:
    """Return a worker's resume code, if this browser holds it."""
    code = request.COOKIES.get(_name(worker), "")
    return code if identity.is_proved(worker, code) else None


def remember(response: HttpResponseBase, worker: Worker, code: str) -> None:
    put(response, platforms.PLATFORMS[worker.platform], _name(worker), code)


def drop(response: HttpResponseBase, worker: Worker) -> None:
    put(response, platforms.PLATFORMS[worker.platform], _name(worker), "", timedelta())


def put(
    response: HttpResponseBase,
    platform: Platform,
    name: str,
    value: str,
    lifetime: timedelta = LIFETIME,
) -> None:
    is_secure = platform.is_framed or settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        name, value, lifetime, path=ROOT, secure=is_secure, httponly=True, samesite="Lax"
    )
    if platform.is_framed:
        # Browsers that block third-party cookies keep these, apart for each framing site.
        # Before 3.14, Python's cookies have no such attribute.
        response.cookies[name]["samesite"] = "None; Partitioned"
