"""Paging by key, so that the last page of a million rows costs what the first does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from annotation import access

USUAL_SIZE = 100
LARGEST_SIZE = 500


@dataclass(frozen=True)
class Paged:
    """The reply `{next, results}`. Its handler returns a queryset, a list or a `Page`.

    A queryset is ordered by one unique integer field, either way; by `pk` if it is not ordered.
    A list, or a queryset ordered by several fields, is paged by position, which suits few rows.
    """

    shape: type[serializers.Serializer]


@dataclass
class Page:
    results: list[Any]
    cursor: int | None  # where the next page starts, if there is one


class PageQuery(serializers.Serializer):
    cursor = serializers.IntegerField(
        min_value=0,
        max_value=access.LARGEST_ID,
        required=False,
        help_text="Where to go on. The reply's `next` holds it.",
    )
    limit = serializers.IntegerField(
        min_value=1, max_value=LARGEST_SIZE, default=USUAL_SIZE, help_text="Rows on a page."
    )


def asked(request: Request) -> tuple[int | None, int]:
    """Return the cursor and the page size, for a handler that makes its own `Page`."""
    query = PageQuery(data=request.query_params)
    query.is_valid(raise_exception=True)
    return query.validated_data.get("cursor"), query.validated_data["limit"]


def cut(rows: QuerySet[Any] | Sequence[Any], request: Request) -> Page:
    cursor, limit = asked(request)
    if isinstance(rows, QuerySet) and len(order := rows.query.order_by or ["pk"]) == 1:
        return _by_key(rows, str(order[0]), cursor, limit)
    start = min(cursor or 0, access.LARGEST_ID - limit - 1)
    found = list(rows[start : start + limit + 1])
    return Page(found[:limit], start + limit if len(found) > limit else None)


def _by_key(rows: QuerySet[Any], order: str, cursor: int | None, limit: int) -> Page:
    key = order.removeprefix("-")
    if cursor is not None:
        rows = rows.filter(**{f"{key}__{'gt' if key == order else 'lt'}": cursor})
    found = list(rows.order_by(order)[: limit + 1])
    return Page(found[:limit], getattr(found[limit - 1], key) if len(found) > limit else None)


def link(page: Page, request: Request) -> str | None:
    if page.cursor is None:
        return None
    address = access.shareable(request, request.get_full_path())
    return replace_query_param(address, "cursor", page.cursor)
