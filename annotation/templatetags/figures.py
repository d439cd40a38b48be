"""Writing a dashboard's numbers."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django import template

from annotation.dashboard import charts, money, rates
from annotation.dashboard.throughput import Throughput
from annotation.models import Stage

register = template.Library()
register.filter("price", rates.describe)

UNKNOWN = "–"


@register.filter
def in_currency(amount: Decimal | None, currency: str) -> str:
    return UNKNOWN if amount is None else money.written(amount, currency)


@register.filter
def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.0%}"


@register.filter
def share_of(part: float, whole: float) -> str:
    """A length or a place in a drawing."""
    return f"{100 * max(part, 0) / whole:.2f}%" if whole else "0%"


@register.filter
def active_time(seconds: float | None) -> str:
    if not seconds:
        return UNKNOWN
    if seconds < 100:
        return f"{seconds:.0f}\xa0s"
    count, unit = (seconds / 60, "min") if seconds < 3600 else (seconds / 3600, "h")
    return f"{count:,.{int(count < 10)}f}\xa0{unit}"


@register.filter
def roughly(seconds: float) -> str:
    """A forecast, in the largest unit of which it has two."""
    days = 86_400
    for unit, size in {"month": 30.4 * days, "week": 7 * days, "day": days, "hour": 3600}.items():
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}s"
    return f"{max(seconds / 60, 2):.0f} minutes"


@register.inclusion_tag("dashboard/throughput.html")
def throughput_chart(recent: Throughput, stages: Sequence[Stage]) -> dict[str, Any]:
    return {"recent": recent, "chart": charts.over_time(recent, stages)}
