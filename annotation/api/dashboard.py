"""Follow a campaign's progress and each person's work."""

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers as shapes

from annotation import access
from annotation.api.base import Paged, ProjectView, endpoint
from annotation.api.pay import AccountReply, CostReply, RateReply, WorkReply, stage_key
from annotation.dashboard import forecast, overview, profile, team
from annotation.dashboard.forms import TeamSearch
from annotation.models import Desk, Member


def maybe_number(help_text: str | None = None) -> shapes.FloatField:
    return shapes.FloatField(allow_null=True, help_text=help_text)


class ItemCountsReply(shapes.Serializer):
    draft = shapes.IntegerField()
    active = shapes.IntegerField()
    done = shapes.IntegerField()


class StageProgressReply(shapes.Serializer):
    stage = stage_key()
    items_through = shapes.IntegerField(source="passed")
    items_here = shapes.IntegerField(source="here")
    items_to_come = shapes.IntegerField(source="coming")
    tasks = shapes.IntegerField()
    resolved = shapes.IntegerField()
    responses = shapes.IntegerField()
    responses_wanted = shapes.IntegerField(source="places", help_text="For today's tasks.")
    responses_left = shapes.IntegerField(
        source="left", help_text="An estimate, with later tasks and hidden checks."
    )


class PeriodReply(shapes.Serializer):
    start = shapes.DateTimeField()
    responses = shapes.IntegerField()


class ThroughputReply(shapes.Serializer):
    unit = shapes.ChoiceField(["hour", "day"])
    periods = PeriodReply(many=True)


class TimeLeftReply(shapes.Serializer):
    seconds = maybe_number("On the clock, at the last week's pace.")
    reason = shapes.ChoiceField(
        list(forecast.REASONS), allow_blank=True, help_text="Why `seconds` is null."
    )
    work_seconds = maybe_number("Of active time, over everyone.")
    responses = shapes.IntegerField()
    is_lower_bound = shapes.BooleanField(help_text="No item has reached a later stage yet.")


class KappaReply(shapes.Serializer):
    name = shapes.CharField()
    kappa = maybe_number("Fleiss'. Null with no votes, or where all are alike.")
    observed = maybe_number("The share of pairs of votes that agree.")
    votes = shapes.IntegerField()


class StageAgreementReply(shapes.Serializer):
    stage = stage_key()
    overall = KappaReply()
    aspects = KappaReply(many=True)


class AttentionReply(shapes.Serializer):
    review = shapes.DictField(child=shapes.IntegerField(), help_text="Capped counts, by queue.")
    stopped = shapes.IntegerField()
    lacks_writer = shapes.BooleanField()


class ProgressReply(shapes.Serializer):
    items = ItemCountsReply(source="funnel.items")
    stages = StageProgressReply(many=True, source="funnel.steps")
    open_studies = StageProgressReply(many=True, source="funnel.open_studies")
    attention = AttentionReply()
    working_now = shapes.IntegerField(help_text="People who submitted in the last 15 minutes.")
    throughput = ThroughputReply(allow_null=True)
    time_left = TimeLeftReply()
    agreement = StageAgreementReply(many=True)
    cost = CostReply()


class MemberFiguresReply(shapes.ModelSerializer):
    username = shapes.CharField(source="user.username")
    tasks = shapes.IntegerField(help_text="Hidden checks included.")
    pace = maybe_number("Active seconds a task.")
    accuracy = maybe_number("The share of right answers in hidden checks.")
    checked = shapes.IntegerField(help_text="How many answers that is of.")
    practice_passed = shapes.IntegerField(help_text="In so many stages.")
    practice_failed = shapes.IntegerField()
    last_at = shapes.DateTimeField(allow_null=True)

    class Meta:
        model = Member
        fields = [
            *("id", "username", "pseudonym", "role", "is_active", "is_writer", "stop_reason"),
            *("tasks", "pace", "accuracy", "checked", "practice_passed", "practice_failed"),
            "last_at",
        ]


class CheckAccuracyReply(shapes.Serializer):
    right = shapes.IntegerField()
    asked = shapes.IntegerField()
    low = shapes.FloatField(help_text="Wilson's 95% interval.")
    high = shapes.FloatField()


class PersonStageReply(shapes.Serializer):
    stage = shapes.CharField(source="desk.stage.key")
    work = WorkReply()
    team_pace = maybe_number("The median person's seconds a task.")
    practice = shapes.ChoiceField(
        Desk.Practice.values, source="desk.practice", allow_blank=True, help_text="Its outcome."
    )
    accuracy = CheckAccuracyReply(allow_null=True)
    removed = shapes.IntegerField()
    recent = shapes.IntegerField(help_text="The tasks that the remaining figures come from.")
    skipped = shapes.IntegerField()
    pasted = maybe_number("The mean share of pasted text.")
    agreement = maybe_number("The share of other people's votes that match theirs.")
    team_agreement = maybe_number()


class RecentResponseReply(shapes.Serializer):
    task = shapes.IntegerField(source="task_id")
    title = shapes.CharField()
    stage = stage_key()
    is_check = shapes.BooleanField()
    standing = shapes.CharField(allow_blank=True, help_text="Empty if it simply counts.")
    seconds = maybe_number()
    at = shapes.DateTimeField()


class PersonProfileReply(shapes.Serializer):
    id = shapes.IntegerField(source="person.pk")
    username = shapes.CharField(source="person")
    pseudonym = shapes.CharField(source="person.pseudonym")
    stop_reason = shapes.CharField(source="person.stop_reason", allow_blank=True)
    platform = shapes.CharField(allow_blank=True)
    platform_id = shapes.CharField(allow_blank=True)
    stages = PersonStageReply(many=True)
    throughput = ThroughputReply(allow_null=True)
    pay = AccountReply(source="account")
    own_rates = RateReply(many=True)
    recent_responses = RecentResponseReply(many=True, source="submitted")


class Progress(ProjectView):
    roles = access.LEADS

    @endpoint(reply=ProgressReply)
    def get(self) -> overview.Overview:
        """Read the funnel, throughput, time left, agreement and cost."""
        return overview.of(self.project)


class Members(ProjectView):
    roles = access.LEADS

    @endpoint(query=TeamSearch, reply=Paged(MemberFiguresReply))
    def get(self) -> QuerySet[Member]:
        """List the members with their figures, and why any is stopped."""
        return team.with_figures(team.matching(self.project, **self.query())).order_by("pk")


class Person(ProjectView):
    roles = access.LEADS

    @endpoint(reply=PersonProfileReply)
    def get(self, member: int) -> profile.Profile:
        """Read one member's work, accuracy, agreement and pay."""
        return profile.of(self.project.members.get(pk=member))


urlpatterns = [
    path("progress/", Progress.as_view()),
    path("members/", Members.as_view()),
    path("members/<int:member>/", Person.as_view()),
]
