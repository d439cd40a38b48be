"""Summaries of any two entities of the corpus, or of one product, on demand."""

from django.urls import path
from rest_framework import serializers

from annotation.api.base import JobReply, endpoint
from benchmark.api.base import AnalystView
from benchmark.api.examples import ExampleSourceReply
from benchmark.compare import asking, showing, writers
from benchmark.compare.questions import Form
from jobs import queue
from jobs.models import Job
from modeling.errors import InputError


class CompareSystemReply(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField(source="__str__")
    dials = serializers.SerializerMethodField(help_text="Its own delta and gamma, if it has them.")

    def get_dials(self, writer: writers.Writer) -> dict[str, float]:
        return {dial.option.name: dial.chosen for dial in writer.dials}


class CompareBody(serializers.Serializer):
    system = serializers.CharField(required=False, help_text="Its key. By default, the first.")
    a = serializers.CharField(required=False, max_length=1000, help_text="An entity's id or name.")
    b = serializers.CharField(required=False, max_length=1000)
    product = serializers.CharField(required=False, max_length=1000, help_text="In a QA project.")
    random = serializers.BooleanField(default=False, help_text="Draw the entities at random.")
    delta = serializers.FloatField(required=False)
    gamma = serializers.FloatField(required=False)


class CompareJobReply(JobReply):
    def get_url(self, job: Job) -> str:
        return super().get_url(job).replace(f"/jobs/{job.pk}/", f"/compare/{job.pk}/")


class CompareReadingReply(serializers.Serializer):
    source = ExampleSourceReply()  # type: ignore[assignment]
    rule = serializers.CharField(help_text="How its passages were chosen.")
    total = serializers.IntegerField(help_text="The documents that it has.")


class CompareAnswerReply(serializers.Serializer):
    system = serializers.CharField(source="facts.writer")
    settings = serializers.DictField(child=serializers.FloatField())
    summaries = serializers.DictField(child=serializers.CharField(), source="facts.summaries")
    notes = serializers.DictField(source="facts.notes")
    trained_on = serializers.ListField(
        child=serializers.CharField(), help_text="Those of its entities that the checkpoint saw."
    )
    readings = CompareReadingReply(many=True)


class CompareResultReply(CompareJobReply):
    answer = CompareAnswerReply(allow_null=True, help_text="Null until the job has succeeded.")

    class Meta(JobReply.Meta):
        fields = [*JobReply.Meta.fields, "answer"]


def _answered(job: Job) -> Job:
    job.answer = showing.lay_out(job)  # type: ignore[attr-defined]
    return job


class Systems(AnalystView):
    @endpoint(reply=CompareSystemReply(many=True))
    def get(self) -> list[writers.Writer]:
        """List the checkpoints, newest first, and the systems that need none."""
        return list(writers.of(self.project).values())


class Ask(AnalystView):
    @endpoint(body=CompareBody, reply=CompareResultReply, status=202)
    def post(self) -> Job:
        """Ask for summaries.

        Poll the reply's `url` for the `answer`. A question that was asked before has it at once.
        Each person has one question waiting at a time: the next withdraws it.
        """
        body = self.body()
        is_random = body.pop("random")
        form = Form(self.project, {name: str(value) for name, value in body.items()})
        if is_random:
            form.draw()
        if (question := form.question()) is None:
            raise InputError(f"Give {' and '.join(form.typed)}, or ask for random.")
        if idle := sorted(body.keys() - {"system", *form.typed, *question.settings}):
            raise InputError(f"{idle[0]}: This does not apply to this system or project.")
        return _answered(asking.ask(self.member, question))


class Question(AnalystView):
    @endpoint(reply=CompareResultReply)
    def get(self, question: int) -> Job:
        """Read a question's progress and answer."""
        return _answered(asking.jobs_of(self.project).get(pk=question))

    @endpoint()
    def delete(self, question: int) -> None:
        """Cancel a question that has no answer yet."""
        queue.cancel(asking.jobs_of(self.project).get(pk=question))


urlpatterns = [
    path("compare/", Ask.as_view()),
    path("compare/systems/", Systems.as_view()),
    path("compare/<int:question>/", Question.as_view()),
]
