"""Every API error is {"detail": a sentence that can be shown to a person}."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from django.db import DataError
from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.exceptions import ErrorDetail
from rest_framework.response import Response

from annotation.access import ArchivedError
from jobs.models import storable
from modeling.errors import InputError

WHOLE_BODY = ("__all__", "non_field_errors")


class Conflict(exceptions.APIException):
    status_code = 409


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case ArchivedError():
            error = Conflict(str(error))
        case InputError():
            error = exceptions.ParseError(storable(str(error)))
        case ObjectDoesNotExist() | Http404():
            error = exceptions.NotFound()
        case RecursionError() | RequestDataTooBig():
            error = exceptions.ParseError("The request is too large or nested too deeply.")
        case DataError():
            error = exceptions.ParseError("A value is too large or too long to be stored.")
        case exceptions.NotAuthenticated():
            error.detail = ErrorDetail("Send a token in the header “Authorization: Bearer TOKEN”.")
        case exceptions.UnsupportedMediaType():
            taken = context["view"].parser_classes[0].media_type
            error.detail = ErrorDetail(f"Send this body with “Content-Type: {taken}”.")
        case exceptions.MethodNotAllowed():
            taken = " or ".join(context["view"].endpoints()).upper()
            error.detail = ErrorDetail(f"{error.detail} Use {taken}.")
        case exceptions.ValidationError():
            error = exceptions.ParseError(" ".join(_faults(error.detail)))
    return views.exception_handler(error, context)


def _faults(detail: Any, place: str = "") -> Iterator[str]:
    match detail:
        case dict():
            for name, found in detail.items():
                inner = place if name in WHOLE_BODY else f"{place}.{name}".lstrip(".")
                yield from _faults(found, inner)
        case list():
            for index, found in enumerate(detail):
                yield from _faults(found, place if isinstance(found, str) else f"{place}.{index}")
        case _:
            yield f"{place}: {detail}" if place else detail
