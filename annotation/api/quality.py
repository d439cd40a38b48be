"""Guidelines, practice rounds, hidden checks, and the rules that stop people."""

from typing import Any

from django.db.models import QuerySet
from django.urls import include, path
from rest_framework.response import Response

from annotation import access
from annotation.api import quality_shapes as shapes
from annotation.api.base import Page, Paged, ProjectView, endpoint
from annotation.api.work_shapes import AdviceReply, AnswerBody
from annotation.models import Check, Guideline, Stage, Task
from annotation.quality import (
    answers,
    checks,
    doubts,
    guidelines,
    overview,
    picking,
    practice,
    rules,
)
from annotation.quality.forms import GuidelinesForm, MakeCheckForm, PickForm, RulesForm


class QualityView(ProjectView):
    roles = access.LEADS

    def stage(self, key: str) -> Stage:
        return self.project.stages.get(key=key)

    def check(self, pk: int) -> Check:
        own = Check.objects.filter(stage__project=self.project)
        return own.select_related("task", "stage").get(pk=pk)


class Protections(QualityView):
    @endpoint(reply=shapes.ProtectionReply(many=True))
    def get(self) -> list[overview.Protection]:
        """List what protects each stage."""
        return overview.protections(self.project)


class Rules(QualityView):
    @endpoint(reply=shapes.StageRulesReply)
    def get(self, stage: str) -> dict[str, Any]:
        """Read a stage's rules. Those that mean nothing in it are left out."""
        return rules.of(self.stage(stage))

    @endpoint(body=RulesForm, reply=shapes.ChangedRulesReply)
    def patch(self, stage: str) -> dict[str, Any]:
        """Change some of a stage's rules."""
        found = self.stage(stage)
        job = rules.change(found, self.member, **self.form(stage=found).changes())
        return rules.of(found) | {"job": job}


class Recommended(QualityView):
    @endpoint(reply=shapes.RecommendedReply)
    def post(self, stage: str) -> rules.Report:
        """Turn on the recommended controls."""
        return rules.turn_on_recommended(self.stage(stage), self.member)


class Versions(QualityView):
    @endpoint(reply=Paged(shapes.GuidelineReply))
    def get(self, stage: str) -> QuerySet[Guideline]:
        """List the versions of a stage's guidelines, newest first."""
        return self.stage(stage).versions.order_by("-number")

    @endpoint(body=GuidelinesForm, reply=shapes.GuidelineChangesReply, status=201)
    def post(self, stage: str) -> Guideline:
        """Save a new version of the guidelines, unless the text is unchanged."""
        return guidelines.revise(self.stage(stage), author=self.member, **self.body())


class Version(QualityView):
    @endpoint(reply=shapes.GuidelineChangesReply)
    def get(self, stage: str, number: int) -> Guideline:
        """Read a version of the guidelines, with what it changed."""
        return self.stage(stage).versions.get(number=number)


class Restore(QualityView):
    @endpoint(reply=shapes.GuidelineChangesReply, status=201)
    def post(self, stage: str, number: int) -> Guideline:
        """Save an earlier version's text as the newest."""
        return guidelines.restore(self.stage(stage).versions.get(number=number), self.member)


class Preview(QualityView):
    @endpoint(body=shapes.MarkdownBody, reply=shapes.MarkdownReply, when_archived=True)
    def post(self) -> dict[str, str]:
        """Turn Markdown into the HTML that annotators would see. Nothing is stored."""
        return {"html": guidelines.html(guidelines.tidy(self.body()["text"]))}


def _round(stage: Stage) -> dict[str, Any]:
    rated = doubts.rate(stage.checks.all(), checks.PRACTICE)
    guess = doubts.best_guess(stage, rated, stage.pass_percent)
    return {"in_use": stage.practice_size, "checks": rated, "guess": guess}


class Practice(QualityView):
    @endpoint(reply=shapes.CheckListReply)
    def get(self, stage: str) -> dict[str, Any]:
        """List a stage's practice tasks."""
        return _round(self.stage(stage))

    @endpoint(reply=shapes.CheckListReply)
    def post(self, stage: str) -> dict[str, Any]:
        """Turn on the built-in practice round."""
        practice.turn_on(found := self.stage(stage), self.member)
        return _round(found)

    @endpoint()
    def delete(self, stage: str) -> None:
        """Take every practice task out of use."""
        practice.turn_off(self.stage(stage), self.member)


class Takers(QualityView):
    @endpoint(reply=Paged(shapes.PracticeStandingReply))
    def get(self, stage: str) -> Page:
        """List who has passed, failed or begun the practice round."""
        found = self.stage(stage)
        page = self.page(practice.takers(found))
        return Page(practice.standings(found, page.results), page.cursor)


class LetPass(QualityView):
    @endpoint()
    def post(self, stage: str, member: int) -> None:
        """Let somebody past the practice round."""
        practice.let_pass(self.project.members.get(pk=member), self.stage(stage), self.member)


class LetRetry(QualityView):
    @endpoint()
    def post(self, stage: str, member: int) -> None:
        """Have somebody take the practice round again."""
        practice.let_retry(self.project.members.get(pk=member), self.stage(stage), self.member)


class HiddenChecks(QualityView):
    @endpoint(reply=shapes.HiddenChecksReply)
    def get(self, stage: str) -> dict[str, Any]:
        """List a stage's hidden checks, with what may be wrong with them."""
        found = self.stage(stage)
        rated = doubts.rate(found.checks.all(), checks.GOLD)
        return {
            "in_use": found.gold_size,
            "checks": rated,
            "guess": doubts.best_guess(found, rated, found.gold_mark),
            "out_of_checks": [desk.member_id for desk in doubts.out_of_checks(found)],
        }

    @endpoint(body=PickForm, reply=shapes.CheckReply(many=True), status=201)
    def post(self, stage: str) -> list[Check]:
        """Make up to `count` hidden checks from resolved tasks on which people agreed."""
        return picking.add_checks(self.stage(stage), self.body()["count"], self.member)


class MakeCheck(QualityView):
    @endpoint(body=MakeCheckForm, reply=shapes.CheckReply, status=201)
    def post(self, task: int) -> Check:
        """Make a hidden check or a practice task from a task, or from one response to it."""
        found = Task.objects.get(stage__project=self.project, pk=task)
        return checks.make_as_asked(found, self.member, **self.body())


class OneCheck(QualityView):
    @endpoint(reply=shapes.CheckDoubtsReply)
    def get(self, check: int) -> Check:
        """Read a hidden check or a practice task."""
        return self.check(check)

    @endpoint(body=shapes.CheckBody, reply=shapes.CheckDoubtsReply)
    def patch(self, check: int) -> Check:
        """Change a check's key or explanation, or whether it is in use.

        The stored answers to it are marked again.
        """
        checks.edit(found := self.check(check), self.member, **self.body())
        return found


class Answers(QualityView):
    @endpoint(reply=Paged(shapes.MarkedAnswerReply))
    def get(self, check: int) -> Page:
        """List the answers to a check, newest first, with their marks."""
        found = self.check(check)
        page = self.page(answers.responses(found))
        return Page([answers.marked(found, response) for response in page.results], page.cursor)


class TryOut(QualityView):
    @endpoint(body=AnswerBody, reply=shapes.TrialMarksReply, when_archived=True)
    def post(self, check: int) -> dict[str, Any]:
        """Mark an answer to a check. Nothing is stored."""
        found = self.check(check)
        return {"marks": answers.try_out(found, **self.body()), "explanation": found.explanation}


class Advice(QualityView):
    @endpoint(body=AnswerBody, reply=AdviceReply, when_archived=True)
    def post(self, check: int) -> Response:
        """Get the advice that an annotator would on an unfinished answer to a check."""
        return Response(answers.advice(self.check(check), **self.body()))


in_stage = [
    path("rules/", Rules.as_view()),
    path("recommended/", Recommended.as_view()),
    path("guidelines/versions/", Versions.as_view()),
    path("guidelines/versions/<int:number>/", Version.as_view()),
    path("guidelines/versions/<int:number>/restore/", Restore.as_view()),
    path("practice/", Practice.as_view()),
    path("practice/people/", Takers.as_view()),
    path("practice/people/<int:member>/pass/", LetPass.as_view()),
    path("practice/people/<int:member>/retry/", LetRetry.as_view()),
    path("checks/", HiddenChecks.as_view()),
]

urlpatterns = [
    path("quality/", Protections.as_view()),
    path("markdown/", Preview.as_view()),
    path("stages/<slug:stage>/", include(in_stage)),
    path("tasks/<int:task>/check/", MakeCheck.as_view()),
    path("checks/<int:check>/", OneCheck.as_view(), name="api_check"),
    path("checks/<int:check>/answers/", Answers.as_view()),
    path("checks/<int:check>/try/", TryOut.as_view()),
    path("checks/<int:check>/feedback/", Advice.as_view()),
]
