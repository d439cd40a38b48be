"""Where a lead reads responses and settles ties, flags, skips and stale work."""

from typing import Any

from django.contrib import messages
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import content_disposition_header

from annotation import access, raw_labels, task_types
from annotation.engine import advancing, status, steering
from annotation.models import Member, Slot, Task
from annotation.task_types.base import Question
from modeling.errors import InputError

SHOWN = 25
QUEUES = {
    "stuck": (
        "Stuck",
        "Too few people are left who may do these. Invite more, or offer them again.",
    ),
    "tied": ("Ties", "The votes are even, so you decide."),
    "stale": ("Stale", "An earlier result changed after work on these began."),
    "flagged": ("Flags", "An annotator reported a problem."),
    "skipped": ("Skipped", "These are unfinished, and somebody passed them over."),
}
ACTIONS = {
    "finish": (steering.finish_early, "The task is closed with the responses that it has."),
    "more": (steering.ask_one_more, "The task has one more place."),
    "keep": (steering.keep_stale, "The work is kept as it is."),
    "keep_all": (steering.keep_all_stale, "All of this item's stale work is kept as it is."),
    "redo": (steering.redo_stale, "A new task replaces this one."),
    "offer": (steering.offer_again, "They can be handed the task again."),
    "clear_flags": (steering.clear_flags, "The flags are cleared."),
}


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    queues = [
        (*QUEUES[kind], count, tasks.select_related("stage", "item").order_by("pk")[:SHOWN])
        for kind, tasks in status.needing_review(member.project).items()
        if (count := tasks.count())
    ]
    return render(request, "review/index.html", {"queues": queues})


def _act(request: HttpRequest, task: Task) -> str:
    action = request.POST.get("action", "")
    if (pk := request.POST.get("uncount", "")).isdecimal():
        steering.uncount(get_object_or_404(task.assignments, pk=pk))
        return "That response no longer counts, and someone else will be asked."
    if (pk := request.POST.get("recount", "")).isdecimal():
        steering.count_again(get_object_or_404(task.assignments, pk=pk))
        return "The rejection is taken back."
    if action == "decide":
        steering.decide(task, request.POST.dict())
        return "The tie is settled."
    if action in ("overrule", "automatic"):
        steering.overrule(task, request.POST.get("choice", "") if action == "overrule" else "")
        return "Your choice is saved." if action == "overrule" else "The choice is automatic again."
    if action not in ACTIONS:
        raise InputError(f"There is no action {action!r}.")
    perform, outcome = ACTIONS[action]
    perform(task)
    return outcome


def _is_queued(member: Member, task: Task) -> bool:
    queues = status.needing_review(member.project).values()
    return any(queue.filter(pk=task.pk).exists() for queue in queues)


def _changes(task: Task) -> tuple[list[str], list[str]] | None:
    """What has changed is not known while an earlier stage is still at work on it."""
    item = task.item
    if not (item and task.is_stale) or (item.stage and item.stage.position < task.stage.position):
        return None
    return advancing.changes_under(task, item)


def _row(question: Question, task: Task, ties: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "question": question,
        "choices": ties.get(question.key),
        "outcome": task.result["labels"][question.key] if question.is_vote and task.result else "",
        "is_split": question.is_vote and len(set(question.answers)) > 1,
    }


@access.project_page(access.LEADS)
def detail(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    tasks = Task.objects.select_related("stage", "item")
    task = get_object_or_404(tasks, stage__project=member.project, pk=pk)
    if request.method == "POST":
        was_queued = _is_queued(member, task)
        messages.success(request, _act(request, task))
        if was_queued and not _is_queued(member, task):
            return redirect("review", member.project.slug)
        return redirect(request.path)
    kind = task_types.of(task.stage)
    responses = list(advancing.newest_responses(task).select_related("assignment__member__user"))
    ties = steering.even_votes(task)
    questions = kind.questions(task.payload, [response.data for response in responses])
    assignments = list(task.assignments.select_related("member__user").order_by("pk"))
    context = {
        "task": task,
        "responses": responses,
        "rows": [_row(question, task, ties) for question in questions],
        "has_ties": bool(ties),
        "has_outcomes": task.result and any(question.is_vote for question in questions),
        "changes": _changes(task),
        "texts": [
            (response, [(question.text, question.answers[index]) for question in questions])
            for index, response in enumerate(responses)
        ],
        "holders": task.slots.filter(state=Slot.State.LEASED, expires_at__gt=Now()).count(),
        "ruling": kind.ruling(task.payload, task.result) if task.result else None,
        "context": kind.context(task.payload),
        "flags": [assignment for assignment in assignments if assignment.flag],
        "skips": [
            assignment for assignment in assignments if assignment.state in ("skipped", "removed")
        ],
    }
    return render(request, "review/detail.html", context)


@access.project_page(access.LEADS)
def responses(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{member.project.slug}-responses.jsonl")
    return StreamingHttpResponse(
        raw_labels.blocks(member.project),
        content_type="application/jsonl",
        headers={"Content-Disposition": disposition},
    )


urlpatterns = [
    path("review/", index, name="review"),
    path("review/<int:pk>/", detail, name="review_task"),
    path("responses.jsonl", responses, name="responses"),
]
