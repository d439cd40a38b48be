"""Where a lead reads one task's responses and acts on them."""

from dataclasses import replace
from typing import Any

from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from annotation import access, task_types
from annotation.engine import settling
from annotation.engine.queues import Place
from annotation.models import Assignment, LogEntry, Member, Slot, Task
from annotation.review import actions, journal, reading
from annotation.task_types.voting import Voting
from annotation.views.review import Route, just_done
from modeling.errors import InputError

PASSED_OVER = (Assignment.State.SKIPPED, Assignment.State.REMOVED)
TYPED = ("edit", "send_back")  # Their text must survive an error.


def _under(form: QueryDict, prefix: str) -> dict[str, str]:
    return {key.removeprefix(prefix): str(form[key]) for key in form if key.startswith(prefix)}


def _whole_number(form: QueryDict, name: str) -> int:
    text = form.get(name, "")
    if not (text.isdecimal() and len(text) < 19):
        raise InputError("The form was incomplete. Load the page again.")
    return int(text)


def _act_on_response(form: QueryDict, task: Task, lead: Member) -> LogEntry:
    assignment = get_object_or_404(task.assignments, pk=_whole_number(form, "response"))
    match form.get("action"):
        case "edit":
            revision = _whole_number(form, "revision")
            return actions.edit(assignment, _under(form, "text-"), revision, lead)
        case "send_back":
            return actions.send_back(assignment, form.get("comment", ""), lead)
        case "reject":
            return actions.reject(assignment, lead)
        case "count_again":
            return actions.count_again(assignment, lead)
    raise InputError("Choose one of the buttons.")


def _act(form: QueryDict, task: Task, lead: Member) -> LogEntry:
    if "response" in form:
        return _act_on_response(form, task, lead)
    if "seen" in form and form["seen"] != journal.digest(task.result):
        raise InputError("The result changed while you read it. Look at it again.")
    match action := form.get("action", ""):
        case "labels":
            return actions.save_labels(task, _under(form, "label-"), lead)
        case "overrule":
            return actions.save_choice(task, form.get("choice", ""), lead)
        case "automatic":
            return actions.overrule(task, "", lead)
    return actions.perform(action, task, lead)


def _card(submission: reading.Submission, form: QueryDict, error: str) -> dict[str, Any]:
    """One response, with what the lead typed for it if that was refused."""
    is_refused = bool(error) and form.get("response") == str(submission.assignment.pk)
    typed = _under(form, "text-") if is_refused else {}
    return {
        "submission": submission,
        "pieces": [replace(p, text=typed.get(p.key, p.text)) for p in submission.pieces],
        "refused": form.get("action") if is_refused else "",
        "comment": form.get("comment", "") if is_refused else "",
    }


def _page(request: HttpRequest, task: Task, route: Route, error: str = "") -> HttpResponse:
    kind, handed = task_types.of(task.stage), reading.assignments(task)
    submitted = reading.submissions(handed)
    rows = reading.rows(task, submitted)
    following = route.following(Place.of(task))
    context = {
        "task": task,
        "route": route,
        "next_url": following and route.url(following),
        "done": None if error else just_done(request, route.project),
        "error": error,
        "is_in_play": settling.is_in_play(task, task.item),
        "seen": journal.digest(task.result),
        "cards": [_card(submission, request.POST, error) for submission in submitted],
        "rows": rows,
        "first_tie": next((row.key for row in rows if row.label is None), None),
        "labels": kind.labels if isinstance(kind, Voting) and task.result else [],
        "is_vote": isinstance(kind, Voting),
        "changes": reading.changes(task),
        "holders": task.slots.filter(state=Slot.State.LEASED, expires_at__gt=Now()).count(),
        "ruling": kind.ruling(task.payload, task.result) if task.result else None,
        "context": reading.context(task),
        "flags": [assignment for assignment in handed if assignment.flag],
        "skips": [assignment for assignment in handed if assignment.state in PASSED_OVER],
        "max_comment": actions.MAX_COMMENT,
    }
    return render(request, "review/detail.html", context)


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    tasks = Task.objects.select_related("stage", "item__stage").filter(
        stage__project=member.project
    )
    task, route = get_object_or_404(tasks, pk=pk), Route.of(request, member.project)
    if request.method != "POST":
        return _page(request, task, route)
    place = Place.of(task)
    try:
        done = _act(request.POST, task, member)
    except InputError as error:
        if request.POST.get("action") not in TYPED:
            raise
        return _page(request, tasks.get(pk=pk), route, str(error))
    has_left = route.queue and not route.queue.holds(task)
    return redirect(route.url(route.following(place) if has_left else pk, done))


urlpatterns = [path("review/<int:pk>/", detail, name="review_task")]
