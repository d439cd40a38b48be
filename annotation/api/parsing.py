"""Reading a body, and refusing once what no database or reply can hold."""

import math
import re
from typing import Any

from django.utils.datastructures import MultiValueDict
from rest_framework import parsers

from annotation.access import LARGEST_ID
from modeling.errors import InputError

DEEPEST = 32
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check(value: Any, place: str = "", depth: int = 0) -> None:
    where = place or "The body"
    if depth > DEEPEST:
        raise InputError(f"The body is nested too deeply: {DEEPEST} levels are the most.")
    match value:
        case str() if UNSTORABLE.search(value):
            raise InputError(f"{where} holds a NUL character or half of a surrogate pair.")
        case int() if abs(value) > LARGEST_ID:
            raise InputError(f"{where} is too large a number.")
        case float() if not math.isfinite(value):
            raise InputError(f"{where} is too large a number.")
        case list():
            for inner in value:
                check(inner, place, depth + 1)
        case dict():
            for name, inner in (
                value.lists() if isinstance(value, MultiValueDict) else value.items()
            ):
                check(name, "A field's name")
                check(inner, f"{place}.{name}" if place else name, depth + 1)


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        body = super().parse(*args, **kwargs)
        check(body)
        return body
