from django import template
from django.db.models import QuerySet

from annotation.models import Assignment, Task

register = template.Library()


@register.filter
def possible_keys(task: Task) -> QuerySet[Assignment]:
    """Return the responses that a lead may choose as a check's key."""
    kept = (Assignment.State.COUNTED, Assignment.State.LATE)
    return task.assignments.filter(state__in=kept).select_related("member__user").order_by("pk")
