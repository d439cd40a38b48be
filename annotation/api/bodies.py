"""Checking a body or a query with a serializer, or with the form that a page uses."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Any, TypeVar

from django import forms
from django.http import QueryDict
from rest_framework import serializers

from annotation.api import parsing
from modeling.errors import InputError

Shape = type[serializers.Serializer] | type[forms.BaseForm]
Form = TypeVar("Form", bound=forms.BaseForm)

# What JSON may hold for each type. A form would turn anything into text.
TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "string": ((str,), "text"),
    "array": ((list,), "a list"),
}


def values(shape: Shape, data: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
    if issubclass(shape, forms.BaseForm):
        return valid_form(shape, data, *args, **kwargs).cleaned_data
    parsed = shape(*args, **kwargs | {"data": data})
    _check_nested_names(parsed, data)
    parsed.is_valid(raise_exception=True)
    return parsed.validated_data


def known_part(shape: Shape, data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    return {name: data[name] for name in declared_fields(shape) if name in data}


def declared_fields(shape: Shape) -> Mapping[str, Any]:
    return getattr(
        shape, "base_fields" if issubclass(shape, forms.BaseForm) else "_declared_fields"
    )


def has_files(shape: Shape | None) -> bool:
    fields = declared_fields(shape).values() if shape else []
    kinds = (forms.FileField, serializers.FileField)
    return any(isinstance(getattr(field, "child", field), kinds) for field in fields)


def valid_form(shape: type[Form], given: Any, *args: Any, **kwargs: Any) -> Form:
    """Bind a form to JSON, a query or a multipart body. What is left out takes its `initial`."""
    if not isinstance(given, Mapping):
        raise InputError("The body must be a JSON object.")
    data: Any = copy(given)  # A QueryDict's own copy is deep, which a file on disk cannot be.
    form = shape(*args, **kwargs | {"data": data})
    form.files = data
    _check_names(given, form.fields)
    for name, field in form.fields.items():
        if name not in given:
            _fill(data, name, field.prepare_value(form[name].initial))
        elif not isinstance(given, QueryDict):
            _check_type(name, field, given[name])
    if not form.is_valid():
        raise serializers.ValidationError({name: _faults(form, name) for name in form.errors})
    return form


def _faults(form: forms.BaseForm, name: str) -> list[str]:
    """A page shows a field's choices, and a program must be told them."""
    faults, field = list(map(str, form.errors[name])), form.fields.get(name)
    if field and form.has_error(name, "invalid_choice") and (listed := choices(field)):
        faults[-1] += f" The choices are: {', '.join(filter(None, listed))}."
    return faults


def choices(field: forms.Field) -> list[str]:
    """Choices that come from the database differ by project, so they are not listed."""
    if not isinstance(field, forms.ChoiceField) or isinstance(field, forms.ModelChoiceField):
        return []
    pairs: Any = field.choices
    return [str(value) for value, _ in pairs]


def json_type(field: forms.Field) -> str:
    """Return the JSON type of a form's field, or "" if it takes any."""
    match field:
        case forms.BooleanField():
            return "boolean"
        case forms.FloatField() | forms.DecimalField():
            return "number"
        case forms.MultipleChoiceField() | forms.ModelMultipleChoiceField():
            return "array"
        case forms.IntegerField() | forms.ModelChoiceField(to_field_name=None | "id"):
            return "integer"
        case forms.TypedChoiceField() if field.coerce is int:
            return "integer"
        case forms.JSONField():
            return ""
    return "string"


def _fill(data: Any, name: str, initial: Any) -> None:
    if initial is None:
        return
    if isinstance(data, QueryDict):
        data.setlist(name, list(initial) if isinstance(initial, list | tuple) else [initial])
    else:
        data[name] = initial


def _check_names(given: Mapping[str, Any], known: Collection[str]) -> None:
    if isinstance(given, QueryDict):
        parsing.check(given)
    if unknown := [name for name in given if name not in known]:
        raise InputError(
            f"There is no field {unknown[0][:100]!r}. The fields are: {', '.join(known) or 'none'}."
        )


def _check_nested_names(field: Any, given: Any) -> None:
    if isinstance(field, serializers.ListSerializer) and isinstance(given, list):
        for inner in given:
            _check_nested_names(field.child, inner)
    elif isinstance(field, serializers.Serializer) and isinstance(given, Mapping):
        _check_names(given, [name for name, inner in field.fields.items() if not inner.read_only])
        for name in given:
            _check_nested_names(field.fields[name], given[name])


def _check_type(name: str, field: forms.Field, value: Any) -> None:
    if value is None or not (kind := json_type(field)):
        return
    allowed, in_words = TYPES[kind]
    if isinstance(field, forms.DecimalField):  # Replies give money as text, and it may come back.
        allowed += (str,)
    if type(value) not in allowed:
        raise InputError(f"{name}: Give {in_words}.")
    if kind == "array" and any(type(inner) not in (str, int) for inner in value):
        raise InputError(f"{name}: Give a list of ids or names.")
