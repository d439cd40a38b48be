"""The OpenAPI document, laid out for people to read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString
from django.utils.text import slugify
from markdown_it import MarkdownIt

Json = dict[str, Any]
WORDS = {"integer": "whole number", "string": "text", "boolean": "true or false", "": "any JSON"}
FORMATS = {"binary": "file", "date-time": "date and time", "date": "date"}
COUNTABLE = ("whole number", "number", "text", "file", "object")
BLANKS = {"string": "", "array": [], "object": {}, "boolean": False, "integer": 1, "number": 1}
MARKDOWN = MarkdownIt("js-default")  # which escapes HTML


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    rules: str
    choices: list[str]
    description: str
    is_required: bool
    fields: list["Field"]


class Reference:
    def __init__(self, document: Json) -> None:
        self.document = document

    def introduction(self) -> SafeString:
        return _html(self.document["info"]["description"])

    def areas(self) -> list[Json]:
        return [
            {"name": tag["name"], "slug": slugify(tag["name"]), "about": _html(tag["description"])}
            for tag in self.document["tags"]
        ]

    def operations(self, area: str) -> Iterator[Json]:
        for path, methods in self.document["paths"].items():
            for method, operation in methods.items():
                if area in operation["tags"]:
                    yield self._operation(path, method, operation)

    def _operation(self, path: str, method: str, operation: Json) -> Json:
        parameters = operation.get("parameters", [])
        body_type, body = self._content(operation.get("requestBody", {}))
        status = min(operation["responses"])
        reply_type, reply = self._content(operation["responses"][status])
        query = [self._parameter(found) for found in parameters if found["in"] == "query"]
        return {
            "id": operation["operationId"],
            "method": method.upper(),
            "path": path,
            "short_path": path.replace("/api/projects/{slug}/", "…/", path.count("/") > 4),
            "summary": operation["summary"],
            "description": _html(operation.get("description", "")),
            "roles": operation.get("x-roles", []),
            "workflow": operation.get("x-workflow", ""),
            "takes_tokens": {"token": []} in operation["security"],
            "path_names": [part.partition("}")[0] for part in path.split("{")[1:]],
            "query": query,
            "body": self._fields(body),
            "is_multipart": body_type == "multipart/form-data",
            "example": json.dumps(self._example(body), indent=2) if body_type else "",
            "status": status,
            "reply_type": reply_type,
            "reply_is_list": reply.get("type") == "array",
            "reply": self._fields(reply),
        }

    def _content(self, holder: Json) -> tuple[str, Json]:
        for media_type, content in holder.get("content", {}).items():
            return media_type, self._resolved(content["schema"])
        return "", {}

    def _resolved(self, schema: Json) -> Json:
        if "$ref" in schema:
            return self.document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        if parts := schema.get("allOf") or schema.get("oneOf"):
            return self._resolved(parts[0]) | schema
        return schema

    def _parameter(self, parameter: Json) -> Field:
        schema = parameter["schema"] | {"description": parameter.get("description", "")}
        return self._field(parameter["name"], schema, parameter.get("required", False))

    def _fields(self, schema: Json) -> list[Field]:
        if schema.get("type") == "array":
            return self._fields(self._resolved(schema["items"]))
        return [
            self._field(name, self._resolved(inner), name in schema.get("required", ()))
            for name, inner in schema.get("properties", {}).items()
        ]

    def _field(self, name: str, schema: Json, is_required: bool) -> Field:
        choices = schema.get("enum") or schema.get("items", {}).get("enum", [])
        # drf-spectacular lists the choices again under the description.
        description = schema.get("description", "").partition("* `")[0].strip()
        return Field(
            name=name,
            kind=self._kind(schema) + (", or null" if schema.get("nullable") else ""),
            rules=_rules(schema),
            choices=[str(choice) for choice in choices if choice not in ("", None)],
            description=_html(description),
            is_required=is_required,
            fields=self._fields(schema),
        )

    def _kind(self, schema: Json) -> str:
        kind: str = schema.get("type", "")
        if kind == "array":
            inner = self._kind(self._resolved(schema["items"]))
            return f"list of {inner}s" if inner in COUNTABLE else "list"
        return FORMATS.get(schema.get("format", "")) or WORDS.get(kind, kind)

    def _example(self, schema: Json) -> Any:
        """Return a body to start from, with the fields that are required or have a default."""
        if "default" in schema:
            return schema["default"]
        if "properties" not in schema:
            return schema.get("enum", [schema.get("minimum", BLANKS.get(schema.get("type", "")))])[
                0
            ]
        return {
            name: self._example(self._resolved(inner))
            for name, inner in schema["properties"].items()
            if name in schema.get("required", ()) or "default" in inner
        }


def _html(markdown: str) -> SafeString:
    return SafeString(MARKDOWN.render(markdown))


def _rules(schema: Json) -> str:
    # A limit that only says what a column can hold is not worth a reader's time.
    low, high = (
        f"{schema[key]:,.10g}" if abs(schema.get(key, 2**31)) < 2**31 - 1 else ""
        for key in ("minimum", "maximum")
    )
    rules = [
        f"{low} to {high}" if low and high else low and f"from {low}",
        f"up to {high}" if high and not low else "",
        f"up to {schema['maxLength']:,} characters" if "maxLength" in schema else "",
        f"default {json.dumps(schema['default'])}" if "default" in schema else "",
    ]
    return " · ".join(filter(None, rules))
