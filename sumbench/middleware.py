from collections.abc import Callable
from typing import Any

from django.contrib.auth import middleware as auth
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'"
)

View = Callable[[HttpRequest], HttpResponse]


def page_policy(get_response: View) -> View:
    """Allow no inline or outside code, and leave no page in the cache of a shared computer."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'"
        # Only the crowd's gate sets this, for a platform that frames the work and takes a form.
        if origins := " ".join(getattr(request, "framed_by", ())):
            policy = f"{CONTENT_SECURITY_POLICY} {origins}; frame-ancestors {origins}"
            del response["X-Frame-Options"]
        response.headers.setdefault("Content-Security-Policy", policy)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return respond


class LoginRequiredMiddleware(auth.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if "HX-Request" in request.headers:
            # htmx would follow the redirect and put the sign-in page inside the page that polls.
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)
