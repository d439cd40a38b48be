"""Stopping people, removing their work, and weighing their votes by Dawid-Skene."""

from typing import Any

from django.http import Http404
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import JobReply, ProjectView, endpoint
from annotation.models import Stage, Voters
from annotation.review import people, voters
from jobs.models import Job


class ReachReply(serializers.Serializer):
    stage = serializers.CharField(source="stage.key")
    counted = serializers.IntegerField()
    uncounted = serializers.IntegerField(help_text="Late or sent back.")
    items = serializers.IntegerField()
    later = serializers.IntegerField(help_text="Begun tasks that were built on these responses.")
    is_partial = serializers.BooleanField(help_text="`items` and `later` are lower bounds.")


class RemovalBody(serializers.Serializer):
    stage = serializers.SlugField(required=False, help_text="Without it, all that are not closed.")


class VoterReply(serializers.Serializer):
    member = serializers.IntegerField(source="member.pk")
    pseudonym = serializers.CharField(source="member.pseudonym")
    votes = serializers.IntegerField()
    accuracy = serializers.FloatField()


class OverturnedReply(serializers.Serializer):
    task = serializers.IntegerField()
    text = serializers.CharField()
    majority = serializers.CharField()
    weighed = serializers.CharField()


class WeighingFindingsReply(serializers.Serializer):
    labels = serializers.IntegerField(help_text="How many were compared.")
    overturned = serializers.IntegerField(help_text="How many differ from a majority.")
    settled = serializers.IntegerField(help_text="How many even votes get a label.")
    examples = OverturnedReply(many=True)


class VotersReply(serializers.Serializer):
    weighs_voters = serializers.BooleanField()
    fitted_at = serializers.DateTimeField(allow_null=True)
    findings = WeighingFindingsReply(allow_null=True)
    voters = VoterReply(many=True, help_text="The least accurate first.")


class WeighingBody(serializers.Serializer):
    weighs_voters = serializers.BooleanField()


class Stop(ProjectView):
    roles = access.LEADS

    @endpoint()
    def post(self, member: int) -> None:
        """Hand a person no more work."""
        people.stop(self.project.members.get(pk=member), self.member)


class Resume(ProjectView):
    roles = access.LEADS

    @endpoint()
    def post(self, member: int) -> None:
        """Let a stopped person go on. The rules judge them afresh."""
        people.resume(self.project.members.get(pk=member), self.member)


class Removal(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ReachReply(many=True))
    def get(self, member: int) -> list[people.Reach]:
        """See how much removing a person's work would touch, stage by stage."""
        return people.reach(self.project.members.get(pk=member))

    @endpoint(body=RemovalBody, reply=JobReply, status=202)
    def post(self, member: int) -> Job:
        """Remove a person's work, and give its places to others."""
        person, key = self.project.members.get(pk=member), self.body().get("stage")
        stage = self.project.stages.get(key=key) if key else None
        return people.remove_work(person, self.member, stage)


class VotingView(ProjectView):
    roles = access.LEADS

    def voted_on(self, key: str) -> Stage:
        stage = self.project.stages.get(key=key)
        if not voters.is_voted_on(stage):
            raise Http404
        return stage


class StageVoters(VotingView):
    @endpoint(reply=VotersReply)
    def get(self, stage: str) -> dict[str, Any]:
        """Read each voter's estimated accuracy, and how the labels differ from the majority's."""
        found = self.voted_on(stage)
        fitted = Voters.objects.filter(stage=found).first()
        return {
            "weighs_voters": found.weighs_voters,
            "fitted_at": fitted and fitted.fitted_at,
            "findings": fitted and fitted.findings,
            "voters": voters.named(found, voters.ranked(fitted)) if fitted else [],
        }


class Fit(VotingView):
    @endpoint(reply=JobReply, status=202)
    def post(self, stage: str) -> Job:
        """Estimate the voters.

        If the stage weighs them already, a second job then resolves the tasks that change.
        """
        return voters.queue_fit(self.voted_on(stage), self.member)


class Switch(VotingView):
    @endpoint(body=WeighingBody, reply=JobReply, status=202)
    def post(self, stage: str) -> Job:
        """Resolve a stage's votes by Dawid-Skene, or by majority again."""
        return voters.switch(self.voted_on(stage), self.body()["weighs_voters"], self.member)


urlpatterns = [
    path("members/<int:member>/stop/", Stop.as_view()),
    path("members/<int:member>/resume/", Resume.as_view()),
    path("members/<int:member>/removal/", Removal.as_view()),
    path("stages/<slug:stage>/voters/", StageVoters.as_view()),
    path("stages/<slug:stage>/voters/fit/", Fit.as_view()),
    path("stages/<slug:stage>/voters/switch/", Switch.as_view()),
]
