"""The OpenAPI document. drf-spectacular is slow to load, so import this only when it is needed."""

import inspect
import re
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from django import forms
from django.conf import settings
from django.template.loader import render_to_string
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from annotation import access
from annotation.api import bodies, form_schemas, paging
from annotation.api.base import ApiView, Endpoint, File, Paged, ProjectView
from annotation.api.form_schemas import Json

REFUSALS = {
    400: "The input is wrong, or this cannot be done now.",
    401: "The token is wrong, revoked or expired.",
    403: "You are not signed in, or your role or token does not allow this.",
    404: "It does not exist, or you are not in its project.",
    409: "The project is archived.",
}
OUTCOMES = {200: "Done.", 201: "Made.", 202: "Queued.", 204: "Done."}


class ErrorReply(serializers.Serializer):
    detail = serializers.CharField(help_text="What is wrong, in words that a person can be shown.")


@cache
def _page_of(shape: type[serializers.Serializer]) -> type[serializers.Serializer]:
    fields = {
        "next": serializers.CharField(allow_null=True, help_text="The next page's address."),
        "results": shape(many=True),
    }
    return type(f"PageOf{shape.__name__}", (serializers.Serializer,), fields)


def area_of(view: type[ApiView]) -> str:
    return view.tag or view.__module__.rpartition(".")[2].replace("_", " ").capitalize()


class EndpointSchema(AutoSchema):
    """Describes an operation from its `@endpoint`, its docstring and its view's roles."""

    view: ApiView  # type: ignore[override]

    @property
    def stated(self) -> Endpoint:
        return self.view.endpoints()[self.method.lower()]

    @property
    def paragraphs(self) -> list[str]:
        text = inspect.getdoc(getattr(self.view, self.method.lower())) or ""
        return text.split("\n\n")

    def get_summary(self) -> str:
        return " ".join(self.paragraphs[0].split()).removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return "\n\n".join(self.paragraphs[1:])

    def get_tags(self) -> list[str]:
        return [area_of(type(self.view))]

    def get_operation_id(self) -> str:
        path = self.path.removeprefix("/api/").replace("projects/{slug}/", "") or "project"
        return "_".join([self.method.lower(), *re.findall(r"\w+", path.replace("{", "by_"))])

    def get_auth(self) -> list[Json]:
        return [{"token": []}, {"session": []}] if self.view.takes_tokens else [{"session": []}]

    def get_extensions(self) -> Json:
        if not isinstance(self.view, ProjectView):
            return {}
        permission = self.view.permission(self.stated)
        only = {"x-workflow": permission.workflow} if permission.workflow else {}
        return {"x-roles": [str(role) for role in permission.roles]} | only

    def get_override_parameters(self) -> list[Any]:
        query, found = self.stated.query, list[Any]()
        if query and issubclass(query, forms.BaseForm):
            schema = form_schemas.of_form(query)
            found = [
                OpenApiParameter(
                    name,
                    {key: field[key] for key in field if key not in ("nullable", "description")},
                    required=name in schema.get("required", ()),
                    description=field.get("description", ""),
                )
                for name, field in schema["properties"].items()
            ]
        elif query:
            found = [query]
        return [*found, paging.PageQuery] if isinstance(self.stated.reply, Paged) else found

    def get_request_serializer(self) -> Any:
        if (body := self.stated.body) is None:
            return None
        media_type = "multipart/form-data" if bodies.has_files(body) else "application/json"
        if issubclass(body, forms.BaseForm):
            return {media_type: form_schemas.of_form(body, is_partial=self.method == "PATCH")}
        return {media_type: body}

    def get_response_serializers(self) -> Any:
        reply: Any = self.stated.reply
        status: Any = self.stated.status
        outcome = OUTCOMES[status]
        match reply:
            case File(media_type=media_type):
                status, reply = (status, media_type), OpenApiTypes.BINARY
            case Paged(shape=shape):
                reply = _page_of(shape)
        refusals = {code: OpenApiResponse(ErrorReply, REFUSALS[code]) for code in self.refusals()}
        return {status: OpenApiResponse(reply, outcome), **refusals}

    def refusals(self) -> list[int]:
        can_be_frozen = (
            isinstance(self.view, ProjectView)
            and self.method not in access.READING
            and not self.view.permission(self.stated).when_archived
        )
        return [code for code in REFUSALS if code != 409 or can_be_frozen]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Json:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "request" and not self.view.ignores_unknown:
            schema["additionalProperties"] = False
        if direction == "response" and isinstance(serializer, serializers.ModelSerializer):
            # A column that has a default may be left out of a request, but never of a reply.
            schema["required"] = list(schema["properties"])
        return schema


class Generator(SchemaGenerator):
    def areas(self) -> list[Json]:
        """Return the tags in the order of the URLs, each with its module's first paragraph."""
        found: dict[str, str] = {}
        for *_, callback in self.endpoints or ():
            about = inspect.getdoc(sys.modules[callback.cls.__module__]) or ""
            found.setdefault(area_of(callback.cls), " ".join(about.split("\n\n")[0].split()))
        return [{"name": name, "description": about} for name, about in found.items()]


@cache
def document() -> Json:
    generator = Generator()
    made = generator.get_schema(public=True)
    made["info"]["version"] = version("sumbench")
    made["info"]["description"] = render_to_string(
        "api/introduction.md", {"usual": paging.USUAL_SIZE, "largest": paging.LARGEST_SIZE}
    )
    made["tags"] = generator.areas()
    made["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": settings.SESSION_COOKIE_NAME},
    }
    return made
