"""What the quality endpoints take and give."""

from rest_framework import serializers

from annotation.api.base import JobReply
from annotation.api.work_shapes import PracticeMark
from annotation.models import Check, Desk, Guideline
from annotation.quality import checks, doubts, guidelines

KEY = (
    'For labels, {"labels": {row id: label}}. For writing, {"models": {part: [model answer]}}. '
    "What is left out is not marked."
)


class StageRulesReply(serializers.Serializer):
    pass_percent = serializers.IntegerField()
    gold_percent = serializers.IntegerField()
    gold_mark = serializers.IntegerField()
    fastest_wpm = serializers.IntegerField()
    redoes_stopped = serializers.BooleanField()
    stop_after = serializers.IntegerField(required=False)
    stop_percent = serializers.IntegerField(required=False)
    ends_on_agreement = serializers.BooleanField(required=False)
    review_below = serializers.IntegerField(required=False)


class ChangedRulesReply(StageRulesReply):
    job = JobReply(
        allow_null=True, help_text="Brings unfinished tasks in line, where they must be."
    )


class ProtectionReply(serializers.Serializer):
    stage = serializers.CharField(source="stage.key")
    guidelines_version = serializers.IntegerField(source="stage.guidelines_version")
    practice_tasks = serializers.IntegerField(source="stage.practice_size")
    passed = serializers.IntegerField()
    failed = serializers.IntegerField()
    hidden_checks = serializers.IntegerField(source="stage.gold_size")
    doubtful = serializers.IntegerField(help_text="Hidden checks that may be wrong.")
    right = serializers.IntegerField(help_text="Right answers to hidden checks, of `asked`.")
    asked = serializers.IntegerField()
    rules = StageRulesReply()


class RecommendedReply(serializers.Serializer):
    done = serializers.ListField(child=serializers.CharField())
    left = serializers.ListField(child=serializers.CharField(), help_text="For the lead to do.")


class MarkdownBody(serializers.Serializer):
    text = serializers.CharField(allow_blank=True)


class MarkdownReply(serializers.Serializer):
    html = serializers.CharField()


class GuidelineReply(serializers.ModelSerializer):
    class Meta:
        model = Guideline
        fields = ["number", "author", "created_at", "text"]


class GuidelineChangesReply(GuidelineReply):
    changes = serializers.SerializerMethodField(
        help_text='For each passage that differs from the version before, ["kept" | "removed" | '
        '"added", text] in a row.'
    )

    class Meta(GuidelineReply.Meta):
        fields = [*GuidelineReply.Meta.fields, "changes"]

    def get_changes(self, version: Guideline) -> list[list[list[str]]]:
        return [[list(run) for run in change.runs] for change in guidelines.news(version)]


class RatedCheckReply(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    is_in_use = serializers.BooleanField()
    answered = serializers.IntegerField(
        help_text=f"By the {doubts.SAMPLE} who joined last, at most."
    )
    failed = serializers.IntegerField(help_text="How many of those were below the mark.")
    doubts = serializers.ListField(child=serializers.CharField())


class GuessReply(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    percent = serializers.IntegerField()
    is_enough = serializers.BooleanField(help_text="Whether that reaches the mark.")


class CheckListReply(serializers.Serializer):
    in_use = serializers.IntegerField()
    checks = RatedCheckReply(many=True)
    guess = GuessReply(allow_null=True, help_text="The best score of one label for every row.")


class HiddenChecksReply(CheckListReply):
    out_of_checks = serializers.ListField(
        child=serializers.IntegerField(),
        help_text=f"Of the {doubts.RECENT_PEOPLE} who worked last, those who have seen them all.",
    )


class CheckReply(serializers.ModelSerializer):
    stage = serializers.CharField(source="stage.key")
    kind = serializers.ChoiceField(list(checks.NOUNS), source="task.state")
    title = serializers.CharField(source="task.title")
    payload = serializers.DictField(source="task.payload")
    key = serializers.DictField(help_text=KEY)

    class Meta:
        model = Check
        fields = [
            *("id", "stage", "kind", "title", "origin", "is_in_use"),
            *("payload", "key", "explanation"),
        ]


class CheckDoubtsReply(CheckReply):
    doubts = serializers.SerializerMethodField()

    class Meta(CheckReply.Meta):
        fields = [*CheckReply.Meta.fields, "doubts"]

    def get_doubts(self, check: Check) -> list[str]:
        return doubts.of(check)


class CheckBody(serializers.Serializer):
    key = serializers.DictField(required=False, help_text=KEY)
    explanation = serializers.CharField(
        required=False, allow_blank=True, max_length=checks.MAX_EXPLANATION
    )
    is_in_use = serializers.BooleanField(required=False)


class PracticeStandingReply(serializers.Serializer):
    member = serializers.IntegerField(source="desk.member_id")
    outcome = serializers.ChoiceField(
        Desk.Practice.values, source="desk.practice", help_text="Empty until they have finished."
    )
    right = serializers.IntegerField()
    asked = serializers.IntegerField()


class MarkedAnswerReply(serializers.Serializer):
    member = serializers.IntegerField(source="member.pk")
    answer = serializers.DictField()
    marks = PracticeMark(many=True)


class TrialMarksReply(serializers.Serializer):
    marks = PracticeMark(many=True)
    explanation = serializers.CharField()
