"""The queues of tasks that wait on a lead."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path, reverse

from annotation import access, raw_labels
from annotation.engine import status
from annotation.engine.queues import QUEUES, Place, Queue
from annotation.models import LogEntry, Member, Project, Stage, Task
from annotation.review import voters

SHOWN = 25


def number(request: HttpRequest, name: str) -> int | None:
    """Return an id from the query string, if it holds one."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else None


def just_done(request: HttpRequest, project: Project) -> LogEntry | None:
    """Return the action that led to this page, so that its Undo is at hand."""
    pk = number(request, "done")
    return project.log.select_related("task").filter(pk=pk).first() if pk else None


@dataclass(frozen=True)
class Route:
    """The queue that a lead is working through, as the query string names it."""

    project: Project
    queue: Queue | None
    stages: list[Stage]
    stage: Stage | None

    @classmethod
    def of(cls, request: HttpRequest, project: Project) -> "Route":
        stages = list(project.stages.defer("guidelines"))
        stage = next((s for s in stages if s.key == request.GET.get("stage")), None)
        return cls(project, QUEUES.get(request.GET.get("queue", "")), stages, stage)

    @property
    def searched(self) -> list[Stage]:
        return [self.stage] if self.stage else self.stages

    @property
    def query(self) -> str:
        named = {"queue": self.queue, "stage": self.stage}
        return urlencode({name: value.key for name, value in named.items() if value})

    def following(self, place: Place) -> int | None:
        """Return the next task of the queue. After the last come those that were passed by."""
        if self.queue is None:
            return None
        after, first = (self.queue.tasks(self.searched, 1, at) for at in (place, None))
        return next((task.pk for task in after + first if task.pk != place.task), None)

    def url(self, task_id: int | None, done: LogEntry | None = None) -> str:
        slug = self.project.slug
        page = (
            reverse("review_task", args=[slug, task_id])
            if task_id
            else reverse("review", args=[slug])
        )
        query = "&".join(filter(None, [self.query, f"done={done.pk}" if done else ""]))
        return f"{page}?{query}" if query else page


@access.project_page(access.LEADS)
def index(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    route = Route.of(request, project)
    counts = status.queue_counts(route.searched)
    queue = route.queue or next((QUEUES[key] for key in counts if counts[key]), QUEUES["tied"])
    route = Route(project, queue, route.stages, route.stage)
    after = number(request, "after")
    last = Task.objects.filter(stage__project=project, pk=after).first() if after else None
    tasks = queue.tasks(route.searched, SHOWN + 1, Place.of(last) if last else None)
    context = {
        "route": route,
        "counts": [(QUEUES[key], count) for key, count in counts.items()],
        "limit": status.COUNT_LIMIT,
        "is_all_clear": not any(counts.values()),
        "tasks": tasks[:SHOWN],
        "more_after": tasks[SHOWN - 1].pk if len(tasks) > SHOWN else None,
        "is_later_page": last is not None,
        "voted_on": [stage for stage in route.stages if voters.is_voted_on(stage)],
        "done": just_done(request, project),
    }
    return render(request, "review/index.html", context)


@access.project_page(access.LEADS)
def responses(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    return raw_labels.download(member.project)


urlpatterns = [
    path("review/", index, name="review"),
    path("responses.jsonl", responses, name="responses"),
]
