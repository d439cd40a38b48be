"""Starting, removing and restoring items, in any workflow."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation import access, items
from annotation.engine import advancing
from annotation.items import START, items_url
from annotation.models import Assignment, Item, Member, Project, Task
from annotation.models.tasks import STALE
from annotation.project_jobs import unfinished_job
from annotation.review import actions


def list_context(request: HttpRequest, project: Project) -> dict[str, Any]:
    """What templates/items/list.html and start.html show. It starts at new items, if any."""
    drafts = items.drafts(project).count()
    state = request.GET.get("state", Item.State.DRAFT if drafts else "")
    listed = project.items.filter(state=state) if state in Item.State.values else project.items
    # Ids alone are paged, so that a late page skips through an index and joins nothing.
    ids = listed.order_by("pk").values_list("pk", flat=True)
    page = Paginator(ids, 50).get_page(request.GET.get("page"))
    found = Item.objects.filter(pk__in=list(page)).select_related("stage")
    found = found.prefetch_related("sides__entity")
    stale = Exists(Task.objects.filter(STALE, item=OuterRef("pk")))
    return {
        "has_corpus": project.entities.exists(),
        "has_items": project.items.exists(),
        "has_started": project.items.exclude(state=Item.State.DRAFT).exists(),
        "states": [("", "All"), *Item.State.choices],
        "state": state,
        "page": page,
        "items": found.annotate(is_stale=stale).defer("references", "extras").order_by("pk"),
        "drafts": drafts,
        "starting": unfinished_job(project, START),
    }


def tasks_context(item: Item) -> dict[str, Any]:
    """What templates/items/detail.html shows."""
    counted = Count("assignments", filter=Q(assignments__state=Assignment.State.COUNTED))
    tasks = advancing.live_tasks(item).select_related("stage").defer("payload")
    replaced = item.tasks.filter(state=Task.State.RETIRED, assignments__revision__gt=0)
    return {"item": item, "tasks": tasks.annotate(counted=counted), "replaced": replaced.distinct()}


@require_POST
@access.project_page(access.LEADS)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    items.request_start(member.project)
    return redirect(items_url(member.project))


@require_POST
@access.project_page(access.LEADS)
def clear(request: HttpRequest, member: Member) -> HttpResponse:
    items.discard_drafts(member.project)
    return redirect(items_url(member.project))


@require_POST
@access.project_page(access.LEADS)
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    kept = " Its work is kept, and you can restore it." if actions.remove_item(item, member) else ""
    messages.success(request, f"Removed {item}.{kept}")
    return redirect(items_url(member.project))


@require_POST
@access.project_page(access.LEADS)
def restore(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    item = get_object_or_404(member.project.items, pk=pk)
    actions.restore_item(item, member)
    messages.success(request, f"Restored {item}.")
    return redirect(items_url(member.project))


urlpatterns = [
    path("items/start/", start, name="items_start"),
    path("items/clear/", clear, name="items_clear"),
    path("items/<int:pk>/remove/", remove, name="item_remove"),
    path("items/<int:pk>/restore/", restore, name="item_restore"),
]
