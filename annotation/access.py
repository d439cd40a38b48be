"""Who may open what. One call loads a project and authorises the request."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.models import Member, Role
from annotation.workflows import WORKFLOWS
from modeling.errors import InputError

LEADS = (Role.LEAD,)
ANALYSTS = (Role.LEAD, Role.RESEARCHER)
ANNOTATORS = (Role.LEAD, Role.ANNOTATOR)
EVERYONE = tuple(Role)

View = Callable[..., HttpResponseBase]


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def membership(user: User, slug: str, roles: Collection[Role]) -> Member:
    """Return the user's place in a project. To an outsider, the project does not exist."""
    members = Member.objects.select_related("project")
    try:
        member = members.get(project__slug=slug, user=user, is_active=True)
    except Member.DoesNotExist:
        raise Http404 from None
    if member.role not in roles:
        raise PermissionDenied
    member.user = user
    return member


def project_page(roles: Collection[Role], *, workflow: str = "") -> Callable[[View], View]:
    """Turn `view(request, member, ...)` into a view of the project named by the URL's slug.

    With `workflow`, only that workflow's projects have the page. An InputError from a POST is shown
    as a message on the page that the user came from.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            member = membership(signed_in(request), slug, roles)
            if workflow and member.project.workflow != workflow:
                raise Http404
            request.member = member  # type: ignore[attr-defined]
            try:
                return view(request, member, **arguments)
            except InputError as error:
                if request.method != "POST":
                    raise
                messages.error(request, str(error))
                return go_back(request, member)

        return authorised

    return decorate


def go_back(request: HttpRequest, member: Member) -> HttpResponseBase:
    """Redirect to the page that a form was sent from."""
    origin = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(origin, {request.get_host()})
    return redirect(origin if is_ours else member.project.get_absolute_url())


def shareable(request: HttpRequest, path: str) -> str:
    """Return the address of a path as people on other machines must use it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def membership_context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    if member is None:
        return {}
    workflow = WORKFLOWS[member.project.workflow]
    return {"member": member, "project": member.project, "workflow": workflow}
