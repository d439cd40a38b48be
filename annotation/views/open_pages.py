"""Paging a search without counting all that it finds."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

PAGES_AHEAD = 2


def page_of(rows: QuerySet[Any], per_page: int, number: str | None) -> Page:
    """Count only a little past the page. If there may be more, the paginator `is_open_ended`."""
    wanted = int(number) if number and number.isdecimal() and len(number) < 10 else 1
    limit = (wanted + PAGES_AHEAD) * per_page
    paginator: Any = Paginator(rows, per_page)
    paginator.count = rows.order_by()[:limit].count()
    paginator.is_open_ended = paginator.count == limit
    return paginator.get_page(wanted or 1)
