"""What every endpoint is built on. annotation/api/jobs.py is a short area to copy.

    class Invites(ProjectView):
        roles = access.LEADS                    # a class with endpoints and no roles does not load

        @endpoint(reply=Paged(InviteReply))
        def get(self) -> QuerySet[Invite]:
            '''List the invites.'''             # the summary; more paragraphs describe it
            return self.project.invites.order_by("pk")

        @endpoint(body=InviteForm, reply=InviteReply, status=201)
        def post(self) -> Invite:
            '''Make an invite.'''
            return invites.issue(self.member, **self.body())

    urlpatterns = [path("invites/", Invites.as_view())]     # list the module in api/urls.py

A handler takes the path's arguments but for `slug`, and returns what its `reply` serializes: a row,
a dataclass or a dict. A `Response` or `HttpResponse` is sent as it is. `@endpoint` both does the
work and fills the OpenAPI document, so no endpoint imports drf-spectacular, which is slow to load.

    body=, query=   A serializer or the page's own Django form. `self.body()` and `self.query()`
                    give the checked values. `self.form(instance=stage)` gives the valid form itself
                    and passes its arguments on. A form's field that is left out takes its
                    `initial`, so a PATCH needs no more code. Unknown fields are refused by name.
                    With a file field, the body is multipart.
    reply=          A serializer, `Reply(many=True)` for a short list, `Paged(Reply)`,
                    `File("text/csv")`, `JobReply` with `status=202`, or nothing for 204.
                    Serializers find `member` and `request` in their context.
    roles=          Roles for this method alone. `when_archived=` is likewise.

Look rows up through `self.project`, before reading the body: `DoesNotExist` gives 404,
`PermissionDenied` 403, and `InputError` 400. NUL, lone surrogates, NaN and integers beyond 64 bits
never reach a handler. Serializers' class names must differ across the site. The reference groups
endpoints by module, under the first line of the module's docstring; `tag` renames the group.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.decorators import method_decorator
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ListSerializer, Serializer
from rest_framework.views import APIView

from annotation import access
from annotation.api import bodies, paging
from annotation.api.bodies import Shape
from annotation.api.paging import Page, Paged
from annotation.api.replies import File, JobReply
from annotation.models import Member, Project, Role, Token

__all__ = ["AccountView", "File", "JobReply", "Page", "Paged", "ProjectView", "endpoint"]

METHODS = ("get", "post", "put", "patch", "delete")
Reply = type[Serializer] | ListSerializer | Serializer | Paged | File | None


@dataclass(frozen=True)
class Endpoint:
    body: Shape | None
    query: Shape | None
    reply: Reply
    status: int
    roles: Collection[Role] | None
    when_archived: bool


def endpoint(
    *,
    body: Shape | None = None,
    query: Shape | None = None,
    reply: Reply = None,
    status: int = 200,
    roles: Collection[Role] | None = None,
    when_archived: bool = False,
) -> Callable[[Callable[..., Any]], Callable[..., HttpResponseBase]]:
    stated = Endpoint(body, query, reply, 204 if reply is None else status, roles, when_archived)

    def decorate(handler: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
        if not handler.__doc__:
            raise ImproperlyConfigured(f"{handler.__qualname__} needs a docstring as its summary.")

        @wraps(handler)
        def respond(view: "ApiView", request: Request, **arguments: Any) -> HttpResponseBase:
            arguments.pop("slug", None)
            outcome = handler(view, **arguments)
            if isinstance(outcome, HttpResponseBase):
                return outcome
            return Response(view.serialized(outcome), stated.status)

        respond.endpoint = stated  # type: ignore[attr-defined]
        return respond

    return decorate


# The API answers a visitor itself; the site's middleware would redirect to a page.
@method_decorator(login_not_required, name="dispatch")
class ApiView(APIView):
    http_method_names = [*METHODS, "head"]
    tag = ""
    # Whether fields that the body's shape lacks are passed over rather than refused.
    ignores_unknown = False
    # A stolen token must not be a way to more tokens or to a password.
    takes_tokens = True

    user: User
    token: Token | None
    endpoint: Endpoint

    @classmethod
    def endpoints(cls) -> dict[str, Endpoint]:
        handlers = {name: getattr(cls, name) for name in METHODS if hasattr(cls, name)}
        if bare := [name for name, found in handlers.items() if not hasattr(found, "endpoint")]:
            raise ImproperlyConfigured(f"{cls.__name__}.{bare[0]} needs @endpoint.")
        return {name: handler.endpoint for name, handler in handlers.items()}

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        stated = getattr(getattr(self, str(request.method).lower(), None), "endpoint", None)
        if stated and bodies.has_files(stated.body):
            self.parser_classes = [MultiPartParser]
        return super().initialize_request(request, *args, **kwargs)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each endpoint has one kind of reply, and a client that asks for a download's is right."""
        return super().perform_content_negotiation(request, force=True)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.user = access.signed_in(request)
        method = str(request.method).lower()
        if method not in self.http_method_names or not hasattr(self, method):
            self.http_method_not_allowed(request)
        self.endpoint = getattr(self, method).endpoint
        access.check_path(kwargs)
        self.token = request.auth if isinstance(request.auth, Token) else None
        self.admit(**kwargs)

    def finalize_response(self, request: Request, response: Any, /, *_: Any, **__: Any) -> Any:  # type: ignore[override]
        """DRF passes the path's arguments on by name, and one may be called `response`."""
        return super().finalize_response(request, response)

    def admit(self, **arguments: Any) -> None:
        if self.token and not self.takes_tokens:
            raise PermissionDenied("A token cannot do this. Sign in with a browser.")
        if self.token and self.token.is_read_only and self.request.method not in access.READING:
            raise PermissionDenied("This token is read-only.")

    def body(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Return the body's checked values. Arguments go to the form or the serializer."""
        assert self.endpoint.body
        data = self.request.data
        if self.ignores_unknown:
            data = bodies.known_part(self.endpoint.body, data)
        return bodies.values(self.endpoint.body, data, *args, **kwargs)

    def form(self, *args: Any, **kwargs: Any) -> Any:
        """Return the body as a valid form, for one that saves itself."""
        assert self.endpoint.body and issubclass(self.endpoint.body, forms.BaseForm)
        return bodies.valid_form(self.endpoint.body, self.request.data, *args, **kwargs)

    def query(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        assert self.endpoint.query
        given = self.request.query_params.copy()
        if isinstance(self.endpoint.reply, Paged):
            for name in bodies.declared_fields(paging.PageQuery):
                given.pop(name, None)
        return bodies.values(self.endpoint.query, given, *args, **kwargs)

    def page(self, rows: QuerySet[Any]) -> Page:
        """Cut a page, for a handler that must add to its `results` before it returns it."""
        return paging.cut(rows, self.request)

    def serialized(self, outcome: Any) -> Any:
        context = {"request": self.request, "member": getattr(self, "member", None)}
        match self.endpoint.reply:
            case Paged(shape=shape):
                page = outcome if isinstance(outcome, Page) else self.page(outcome)
                results = shape(page.results, many=True, context=context).data
                return {"next": paging.link(page, self.request), "results": results}
            case ListSerializer(child=Serializer() as child):
                return type(child)(outcome, many=True, context=context).data
            case type() as shape:
                return shape(outcome, context=context).data
        return None


class AccountView(ApiView):
    """An endpoint outside any project, for whoever is signed in."""


class ProjectView(ApiView):
    """An endpoint under /api/projects/<slug>/. To an outsider, the project does not exist."""

    roles: Collection[Role] = ()
    workflow = ""  # only this workflow's projects have the endpoint
    when_archived = False  # it may change an archived project

    member: Member
    project: Project

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not all(stated.roles or cls.roles for stated in cls.endpoints().values()):
            raise ImproperlyConfigured(f"{cls.__name__} must state its roles.")

    @classmethod
    def permission(cls, stated: Endpoint) -> access.Permission:
        when_archived = stated.when_archived or cls.when_archived
        return access.Permission(stated.roles or cls.roles, cls.workflow, when_archived)

    def admit(self, **arguments: Any) -> None:
        permission = self.permission(self.endpoint)
        only = self.token and self.token.project
        if only and only.slug != arguments["slug"]:
            raise Http404
        self.member = permission.admit(self.user, arguments["slug"])
        self.project = self.member.project
        super().admit(**arguments)
        permission.check_change(self.request, self.project)
