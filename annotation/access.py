"""Who may open what. One call loads a project and authorises the request."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.models import Member, Project, Role
from annotation.workflows import WORKFLOWS
from modeling.errors import InputError

LEADS = (Role.LEAD,)
ANALYSTS = (Role.LEAD, Role.RESEARCHER)
ANNOTATORS = (Role.LEAD, Role.ANNOTATOR)
EVERYONE = tuple(Role)

READING = ("GET", "HEAD", "OPTIONS")
LARGEST_ID = 2**63 - 1

View = Callable[..., HttpResponseBase]


class Audience(Enum):
    ANYONE = "anyone"  # a visitor too; a secret in the address may guard the page
    SIGNED_IN = "signed in"


class ArchivedError(InputError):
    pass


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


@dataclass(frozen=True)
class Permission:
    """Who may use a project's page or endpoint."""

    roles: Collection[Role]
    workflow: str = ""  # only this workflow's projects have it
    when_archived: bool = False  # it may change an archived project

    def admit(self, user: User, slug: str) -> Member:
        member = membership(user, slug, self.roles)
        if self.workflow and member.project.workflow != self.workflow:
            raise Http404
        return member

    def check_change(self, request: HttpRequest, project: Project) -> None:
        is_frozen = project.state == Project.State.ARCHIVED and not self.when_archived
        if is_frozen and request.method not in READING:
            raise ArchivedError(
                "This project is archived, so nothing in it can change. "
                "A lead can bring it back under Settings."
            )


def check_path(arguments: Mapping[str, Any]) -> None:
    """Nothing has an id or a name that a database cannot hold."""
    for value in arguments.values():
        if (isinstance(value, int) and value > LARGEST_ID) or "\0" in str(value):
            raise Http404


def project_page(
    roles: Collection[Role], *, workflow: str = "", when_archived: bool = False
) -> Callable[[View], View]:
    """Turn `view(request, member, ...)` into a view of the project named by the URL's slug.

    With `workflow`, only that workflow's projects have the page. An archived project refuses every
    POST, unless `when_archived`. An InputError from a POST is shown as a message on the page that
    the user came from.
    """
    permission = Permission(roles, workflow, when_archived)

    def decorate(view: View) -> View:
        @wraps(view)
        def authorised(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            member = permission.admit(signed_in(request), slug)
            request.member = member  # type: ignore[attr-defined]
            check_path(arguments)
            try:
                permission.check_change(request, member.project)
                return view(request, member, **arguments)
            except InputError as error:
                if request.method in READING:
                    raise
                messages.error(request, str(error))
                return go_back(request, member)

        authorised.permission = permission  # type: ignore[attr-defined]
        return authorised

    return decorate


def open_to(audience: Audience) -> Callable[[View], View]:
    """State who may open a page that lies outside any project."""

    def decorate(view: View) -> View:
        view.permission = audience  # type: ignore[attr-defined]
        return login_not_required(view) if audience is Audience.ANYONE else view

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
