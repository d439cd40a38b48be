"""Every API error is {"detail": a sentence that can be shown to a person}."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist, RequestDataTooBig
from rest_framework import exceptions, views
from rest_framework.response import Response

from modeling.errors import InputError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case InputError():
            error = exceptions.ParseError(str(error))
        case ObjectDoesNotExist():
            error = exceptions.NotFound()
        case RecursionError() | RequestDataTooBig():
            error = exceptions.ParseError("The request is too large or nested too deeply.")
        case exceptions.ValidationError(detail=dict(fields)):
            faults = (f"{name}: {fault}" for name, found in fields.items() for fault in found)
            error = exceptions.ParseError(" ".join(faults))
    return views.exception_handler(error, context)
