"""The JSON Schema of a Django form, so that the reference states the rules that the form checks."""

import datetime
from decimal import Decimal
from typing import Any

from django import forms

from annotation.api.bodies import choices, declared_fields, json_type

Json = dict[str, Any]
FORMATS = {
    forms.FileField: "binary",
    forms.DateTimeField: "date-time",
    forms.DateField: "date",
    forms.URLField: "uri",
}
LIMITS = {
    "minimum": "min_value",
    "maximum": "max_value",
    "minLength": "min_length",
    "maxLength": "max_length",
}


def of_form(shape: type[forms.BaseForm], *, is_partial: bool = False) -> Json:
    """With `is_partial`, what is left out keeps its value, so nothing is required or a default."""
    fields = declared_fields(shape)
    schema: Json = {
        "type": "object",
        "properties": {name: _of_field(field, is_partial) for name, field in fields.items()},
        "additionalProperties": False,
    }
    required = [name for name, field in fields.items() if field.required and field.initial is None]
    return schema | ({"required": required} if required and not is_partial else {})


def _of_field(field: forms.Field, is_partial: bool) -> Json:
    kind = json_type(field)
    stated = {key: getattr(field, attribute, None) for key, attribute in LIMITS.items()} | {
        "type": kind or None,
        "format": next((name for cls, name in FORMATS.items() if isinstance(field, cls)), None),
        "description": _description(field) or None,
        "default": None if is_partial or callable(field.initial) else field.initial,
        "nullable": (not field.required and kind != "boolean" and bool(kind)) or None,
    }
    schema = {key: _plain(value) for key, value in stated.items() if value is not None}
    if kind == "array":
        is_id = isinstance(field, forms.ModelChoiceField) or getattr(field, "coerce", None) is int
        element = "integer" if is_id and not getattr(field, "to_field_name", None) else "string"
        return schema | {"items": {"type": element} | _choices(field, element)}
    return schema | _choices(field, kind)


def _choices(field: forms.Field, kind: str) -> Json:
    values = choices(field)
    listed = [int(value) for value in values if value] if kind == "integer" else values
    return {"enum": listed} if listed else {}


def _description(field: forms.Field) -> str:
    label = str(field.label or "")
    is_sentence = not label or label.endswith((".", "?")) or str(field.help_text)[:1].islower()
    return f"{label}{'' if is_sentence else '.'} {field.help_text}".strip()


def _plain(value: Any) -> Any:
    match value:
        case Decimal():
            return float(value)
        case str() | datetime.date():
            return str(value)
    return value
