"""The annotator's endpoints, under /api/projects/<slug>/stages/<key>/."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404
from django.urls import path
from django.utils.decorators import method_decorator
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import access
from annotation.api import screens
from annotation.engine import claiming, handed, outlook, responding
from annotation.engine.effort import Effort
from annotation.models import Document, Member, Stage


class AnswerBody(serializers.Serializer):
    answer = serializers.DictField()


class DraftBody(serializers.Serializer):
    answer = serializers.DictField(allow_null=True)
    version = serializers.IntegerField(default=0)
    editor = serializers.CharField(max_length=64, default="")


class SubmitBody(AnswerBody):
    request_id = serializers.CharField(max_length=64, default="")
    seconds = serializers.FloatField(min_value=0, default=None, allow_null=True)
    pasted = serializers.FloatField(min_value=0, max_value=1, default=None, allow_null=True)
    guidelines_version = serializers.IntegerField(min_value=1, default=None, allow_null=True)


class FlagBody(serializers.Serializer):
    note = serializers.CharField(max_length=2000)


def body(request: Request, shape: type[serializers.Serializer]) -> dict[str, Any]:
    parsed = shape(data=request.data)
    parsed.is_valid(raise_exception=True)
    return parsed.validated_data


# The API answers 403 itself; the site's middleware would redirect to a page.
@method_decorator(login_not_required, name="dispatch")
class StageView(APIView):
    member: Member
    stage: Stage

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        user = access.signed_in(request)
        self.member = access.membership(user, kwargs["slug"], access.ANNOTATORS)
        self.stage = Stage.objects.get(project=self.member.project_id, key=kwargs["stage"])


class Claim(StageView):
    def post(self, request: Request, **_: str) -> Response:
        following = screens.following(*claiming.claim(self.member, self.stage))
        return Response(following | {"left": outlook.tasks_left(self.member, self.stage)})


class Open(StageView):
    def get(self, request: Request, task: int, **_: str) -> Response:
        assignment = handed.find(self.member, self.stage, task)
        desk = self.member.desks.get(stage=self.stage)
        shown = screens.task(assignment, self.stage)
        is_held = desk.current_id == assignment.task_id
        return Response({"task": shown, "is_held": is_held} | screens.progress(desk))


class Previous(StageView):
    def get(self, request: Request, task: int | None = None, **_: str) -> Response:
        assignment = handed.previous(self.member, self.stage, task)
        return Response({"task": assignment and screens.task(assignment, self.stage)})


class Draft(StageView):
    def put(self, request: Request, task: int, **_: str) -> Response:
        receipt = responding.save_draft(self.member, self.stage, task, **body(request, DraftBody))
        return Response(asdict(receipt))


class Feedback(StageView):
    def post(self, request: Request, task: int, **_: str) -> Response:
        answer = body(request, AnswerBody)["answer"]
        return Response(responding.feedback(self.member, self.stage, task, answer=answer))


class Submit(StageView):
    def post(self, request: Request, task: int, **_: str) -> Response:
        sent = body(request, SubmitBody)
        reported = Effort(sent.pop("seconds"), sent.pop("pasted"), sent.pop("guidelines_version"))
        receipt = responding.submit(self.member, self.stage, task, reported=reported, **sent)
        following = screens.following(receipt.desk, receipt.following)
        outcome = {
            "outcome": handed.shown_state(receipt.assignment),
            "version": receipt.assignment.version,
        }
        return Response(outcome | screens.marking(receipt.assignment, self.stage) | following)


class Skip(StageView):
    def post(self, request: Request, task: int, **_: str) -> Response:
        receipt = responding.skip(self.member, self.stage, task)
        return Response(screens.following(receipt.desk, receipt.following))


class Flag(StageView):
    def post(self, request: Request, task: int, **_: str) -> Response:
        responding.flag(self.member, self.stage, task, **body(request, FlagBody))
        return Response({})


class Source(StageView):
    """A whole document of the task's item, cut here because JavaScript counts emoji twice."""

    def get(
        self, request: Request, task: int, document: int, start: int, end: int, **_: str
    ) -> Response:
        found = handed.find(self.member, self.stage, task).task
        origin = found.as_check.origin if found.is_check else found
        item = origin.item if origin else None
        sides = item.sides.all() if item else []
        side = next((side for side in sides if document in side.document_ids), None)
        if side is None:
            raise Http404
        text = Document.objects.get(pk=document).text
        pieces = {"before": text[:start], "sentence": text[start:end], "after": text[end:]}
        return Response({"entity": str(side.entity), **pieces})


urlpatterns = [
    path("claim/", Claim.as_view(), name="api_claim"),
    path("previous/", Previous.as_view()),
    path("tasks/<int:task>/", Open.as_view()),
    path("tasks/<int:task>/previous/", Previous.as_view()),
    path("tasks/<int:task>/draft/", Draft.as_view()),
    path("tasks/<int:task>/feedback/", Feedback.as_view()),
    path("tasks/<int:task>/submit/", Submit.as_view()),
    path("tasks/<int:task>/skip/", Skip.as_view()),
    path("tasks/<int:task>/flag/", Flag.as_view()),
    path("tasks/<int:task>/sources/<int:document>/<int:start>-<int:end>/", Source.as_view()),
]
