"""An annotator's work: taking tasks, answering them, and going back to them."""

from dataclasses import asdict
from typing import Any

from django.http import Http404
from django.urls import include, path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, own_work
from annotation.api import screens
from annotation.api import work_shapes as shapes
from annotation.api.base import Page, Paged, ProjectView, endpoint
from annotation.engine import claiming, handed, outlook, responding
from annotation.models import Document, Stage
from annotation.quality import guidelines
from annotation.task_types.base import Json


class Stages(ProjectView):
    roles = access.ANNOTATORS

    @endpoint(reply=shapes.OwnStageReply(many=True))
    def get(self) -> list[own_work.OwnStage]:
        """List the stages that are open to you, with your progress in each."""
        return own_work.stages(self.member)


class StageView(ProjectView):
    """People wait on these, so most build their reply by hand. Tests hold it to its shape."""

    roles = access.ANNOTATORS
    ignores_unknown = True

    stage: Stage

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.stage = Stage.objects.get(project=self.project.pk, key=kwargs["stage"])
        if "task" in kwargs:
            own_work.refuse_unmasked(self.member, self.stage, kwargs["task"])


class Guidelines(StageView):
    @endpoint(reply=shapes.ShownGuidelinesReply)
    def get(self, **_: str) -> Json:
        """Read the stage's guidelines as annotators see them."""
        text, version = self.stage.guidelines, self.stage.guidelines_version
        return {"version": version, "text": text, "html": guidelines.html(text)}


class History(StageView):
    @endpoint(reply=Paged(shapes.OwnTaskReply))
    def get(self, **_: str) -> Page:
        """List the tasks that you were handed, newest first."""
        page = self.page(own_work.history(self.member, self.stage))
        page.results = [own_work.listed(assignment, self.stage) for assignment in page.results]
        return page


class Claim(StageView):
    @endpoint(reply=shapes.ClaimReply)
    def post(self, **_: str) -> Response:
        """Get the task that you hold, or a new one."""
        following = screens.following(*claiming.claim(self.member, self.stage))
        return Response(following | {"left": outlook.tasks_left(self.member, self.stage)})


class Open(StageView):
    @endpoint(reply=shapes.OpenTaskReply)
    def get(self, task: int, **_: str) -> Response:
        """Open a task that you were handed, without taking another."""
        assignment = handed.find(self.member, self.stage, task)
        desk = self.member.desks.get(stage=self.stage)
        shown = screens.task(assignment, self.stage)
        is_held = desk.current_id == assignment.task_id
        return Response({"task": shown, "is_held": is_held} | screens.progress(desk))


class Previous(StageView):
    @endpoint(reply=shapes.PreviousTaskReply)
    def get(self, task: int | None = None, **_: str) -> Response:
        """Open the task that you were handed before one, or else your last."""
        assignment = handed.previous(self.member, self.stage, task)
        return Response({"task": assignment and screens.task(assignment, self.stage)})


class Draft(StageView):
    @endpoint(body=shapes.DraftBody, reply=shapes.DraftReply)
    def put(self, task: int, **_: str) -> Response:
        """Keep unfinished work, and renew the lease."""
        return Response(asdict(responding.save_draft(self.member, self.stage, task, **self.body())))


class Feedback(StageView):
    @endpoint(body=shapes.AnswerBody, reply=shapes.AdviceReply)
    def post(self, task: int, **_: str) -> Response:
        """Get advice on an unfinished answer. Nothing is stored."""
        return Response(responding.feedback(self.member, self.stage, task, **self.body()))


class Submit(StageView):
    @endpoint(body=shapes.SubmitBody, reply=shapes.SubmitReply)
    def post(self, task: int, **_: str) -> Response:
        """Submit or revise an answer, and get the next task."""
        receipt = responding.submit(self.member, self.stage, task, **self.body())
        answered = receipt.assignment
        outcome = {"outcome": handed.shown_state(answered), "version": answered.version}
        following = screens.following(receipt.desk, receipt.following)
        return Response(outcome | screens.marking(answered, self.stage) | following)


class Skip(StageView):
    @endpoint(reply=shapes.NextTaskReply)
    def post(self, task: int, **_: str) -> Response:
        """Leave a task to others, and get the next."""
        receipt = responding.skip(self.member, self.stage, task)
        return Response(screens.following(receipt.desk, receipt.following))


class Flag(StageView):
    @endpoint(body=shapes.FlagBody, reply=shapes.FlagReply)
    def post(self, task: int, **_: str) -> Response:
        """Tell the lead that something is wrong with a task."""
        responding.flag(self.member, self.stage, task, **self.body())
        return Response({})


class Source(StageView):
    @endpoint(reply=shapes.WholeSourceReply)
    def get(self, task: int, document: int, start: int, end: int, **_: str) -> Response:
        """Read the whole review that one of a task's sentences comes from."""
        found = handed.find(self.member, self.stage, task).task
        origin = found.as_check.origin if found.is_check else found
        item = origin.item if origin else None
        sides = item.sides.all() if item else []
        side = next((side for side in sides if document in side.document_ids), None)
        if side is None:
            raise Http404
        text = Document.objects.get(pk=document).text
        # It is cut here because JavaScript counts emoji twice.
        pieces = {"before": text[:start], "sentence": text[start:end], "after": text[end:]}
        return Response({"entity": str(side.entity), **pieces})


in_stage = [
    path("claim/", Claim.as_view(), name="api_claim"),
    path("tasks/<int:task>/submit/", Submit.as_view()),
    path("tasks/<int:task>/draft/", Draft.as_view()),
    path("tasks/<int:task>/feedback/", Feedback.as_view()),
    path("tasks/<int:task>/skip/", Skip.as_view()),
    path("tasks/<int:task>/flag/", Flag.as_view()),
    path("tasks/<int:task>/", Open.as_view()),
    path("tasks/<int:task>/previous/", Previous.as_view()),
    path("tasks/<int:task>/sources/<int:document>/<int:start>-<int:end>/", Source.as_view()),
    path("previous/", Previous.as_view()),
    path("history/", History.as_view()),
    path("guidelines/", Guidelines.as_view()),
]

urlpatterns = [
    path("work/", Stages.as_view()),
    path("stages/<slug:stage>/", include(in_stage)),
]
