"""The site's own answers: its health, and requests that it cannot read."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from annotation import access

CAUSES: dict[type[Exception], str] = {
    DisallowedHost: (
        "This site is not set up to be reached at this address. Whoever runs it can allow that "
        "by setting SUMBENCH_URL to the address and starting the site again."
    ),
    TooManyFilesSent: (
        f"An upload can hold at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. "
        "Put them in a zip or tar archive and upload that."
    ),
    RequestDataTooBig: "The form holds more text than the site accepts. Go back and shorten it.",
}


@access.open_to(access.Audience.ANYONE)
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = CAUSES.get(type(exception))
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause or "The request cannot be read."}, status=400)
    return HttpResponseBadRequest(render_to_string("400.html", {"cause": cause}))


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The site failed. Its log says why."}, status=500)
    return defaults.server_error(request)
