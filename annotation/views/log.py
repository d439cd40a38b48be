"""The log of what leads and rules have done, and undoing it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from annotation import access
from annotation.models import Member, Task
from annotation.review import log
from annotation.views.review import number

SHOWN = 25


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project, name = member.project, request.GET.get("name", "").strip().replace("\0", "?")
    people, tasks = project.members.select_related("user"), Task.objects.only("title")
    person = task = None
    if name:
        person = people.filter(user__username=name).first() or people.filter(pseudonym=name).first()
    elif pk := number(request, "person"):
        person = get_object_or_404(people, pk=pk)
    if pk := number(request, "task"):
        task = get_object_or_404(tasks, stage__project=project, pk=pk)
    before = number(request, "before")
    entries = log.newest(project, SHOWN + 1, before=before, person=person, task=task)
    context = {
        "entries": [] if name and not person else entries[:SHOWN],
        "older_than": entries[SHOWN - 1].pk if len(entries) > SHOWN else None,
        "name": name or person or "",
        "person": person,
        "task": task,
        "before": before,
    }
    return render(request, "review/log.html", context)


@require_POST
@access.project_page(access.LEADS)
def undo(request: HttpRequest, member: Member, pk: int) -> HttpResponseBase:
    undoing = log.undo(get_object_or_404(member.project.log, pk=pk), member)
    messages.success(request, undoing.summary)
    if (
        url_has_allowed_host_and_scheme(back := request.POST.get("back", ""), None)
        and back[0] == "/"
    ):
        return redirect(back)
    return access.go_back(request, member)


urlpatterns = [
    path("log/", index, name="log"),
    path("log/<int:pk>/undo/", undo, name="log_undo"),
]
