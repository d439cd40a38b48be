"""The API's reference, and the answer to an address under /api/ that nothing has."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from annotation import access, projects
from annotation.api.reference import Json, Reference

to_anyone = access.open_to(access.Audience.ANYONE)


def _document() -> Json:
    from annotation.api import schema  # Most web processes never need drf-spectacular.

    return schema.document()


@require_safe
@to_anyone
def document(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_document())


@require_safe
@to_anyone
def page(request: HttpRequest, area: str = "") -> HttpResponse:
    reference = Reference(_document())
    areas = reference.areas()
    if not area:
        opening = {"areas": areas, "introduction": reference.introduction()}
        return render(request, "api/introduction.html", opening)
    shown = next((found for found in areas if found["slug"] == area), None)
    if shown is None:
        raise Http404
    user = request.user
    newest = projects.memberships(user).last() if isinstance(user, User) else None
    context = {
        "areas": areas,
        "area": shown,
        "operations": reference.operations(shown["name"]),
        "slug": newest.project.slug if newest else "",
    }
    return render(request, "api/area.html", context)


@csrf_exempt
@to_anyone
def unknown(request: HttpRequest) -> HttpResponse:
    """Django would redirect to add a missing slash, and a client would then GET, not POST."""
    advice = "See /api/docs/." if request.path.endswith("/") else "Paths end in a slash."
    return JsonResponse({"detail": f"There is no such endpoint. {advice}"}, status=404)


urlpatterns = [
    path("schema/", document, name="api_schema"),
    path("docs/", page, name="api_reference"),
    path("docs/<slug:area>/", page, name="api_area"),
    re_path("", unknown),
]
