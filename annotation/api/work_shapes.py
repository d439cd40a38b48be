"""The bodies and replies of the work endpoints."""

from typing import Any

from rest_framework import serializers as s

from annotation.engine import effort, outlook
from annotation.models import Assignment, Desk

SHOWN_STATES = [state for state in Assignment.State.values if state not in ("checked", "barred")]
IDLE_REASONS = [idle.reason for idle in vars(outlook).values() if isinstance(idle, outlook.Idle)]
ANSWER = "Its form depends on the stage's task type."


class AnswerBody(s.Serializer):
    answer = s.DictField(help_text=ANSWER)


class DraftBody(s.Serializer):
    answer = s.DictField(allow_null=True, help_text="Null drops the draft.")
    version = s.IntegerField(default=0, help_text="The task's `version` that the draft began from.")
    editor = s.CharField(max_length=64, default="", help_text="Tells one browser from another.")


class SubmitBody(AnswerBody):
    request_id = s.CharField(max_length=64, default="", help_text="Tells a retry from a revision.")
    seconds = s.FloatField(min_value=0, default=None, allow_null=True, help_text="Active time.")
    pasted = s.FloatField(
        min_value=0, max_value=1, default=None, allow_null=True, help_text="The text's share."
    )
    guidelines_version = s.IntegerField(
        min_value=1, default=None, allow_null=True, help_text="The one that was shown."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        report = {name: attrs.pop(name) for name in ("seconds", "pasted", "guidelines_version")}
        # The text "nan" is read as a number, and passes every limit.
        if unreal := [name for name, value in report.items() if value != value]:
            raise s.ValidationError({unreal[0]: ["A valid number is required."]})
        return attrs | {"reported": effort.Effort(**report)}


class FlagBody(s.Serializer):
    note = s.CharField(max_length=2000)


class PracticePlace(s.Serializer):
    number = s.IntegerField()
    of = s.IntegerField()


class PracticeMark(s.Serializer):
    text = s.CharField(allow_blank=True)
    given = s.CharField(allow_blank=True)
    expected = s.CharField(allow_blank=True)
    is_right = s.BooleanField()


class PracticeRound(s.Serializer):
    right = s.IntegerField()
    asked = s.IntegerField()
    percent = s.IntegerField()
    pass_percent = s.IntegerField()
    outcome = s.ChoiceField([Desk.Practice.PASSED.value, Desk.Practice.FAILED.value])


class Marking(s.Serializer):
    marks = PracticeMark(many=True, allow_null=True, help_text="Of an answered practice task.")
    explanation = s.CharField(allow_null=True, allow_blank=True)
    round = PracticeRound(allow_null=True, help_text="Once the practice round is over.")


class HandedTask(Marking):
    id = s.IntegerField(help_text="It changes form while the stage has hidden checks.")
    lasting_id = s.IntegerField(help_text="It never changes, and serves wherever `id` does.")
    payload = s.DictField()
    html = s.CharField()
    state = s.ChoiceField(SHOWN_STATES)
    standing = s.ChoiceField(["current", "stale", "replaced"])
    version = s.IntegerField()
    has_draft = s.BooleanField()
    answer = s.DictField(allow_null=True, help_text="Your draft, or else your newest response.")
    pasted = s.FloatField(allow_null=True, help_text="The share recorded with that response.")
    comment = s.CharField(allow_null=True, allow_blank=True, help_text="Why it was sent back.")
    guidelines_version = s.IntegerField(help_text="The stage's newest.")
    practice = PracticePlace(allow_null=True)


class WhyIdle(s.Serializer):
    reason = s.ChoiceField(IDLE_REASONS)
    title = s.CharField()
    message = s.CharField()
    may_change = s.BooleanField(help_text="Asking again later may bring a task.")


class OwnProgress(s.Serializer):
    done = s.IntegerField()
    quota = s.IntegerField(allow_null=True, help_text="The most that you may do in this stage.")


class NextTaskReply(OwnProgress):
    task = HandedTask(allow_null=True)
    idle = WhyIdle(allow_null=True, help_text="Why there is no task.")


class ClaimReply(NextTaskReply):
    left = s.IntegerField(help_text=f"An estimate, up to {outlook.COUNT_LIMIT}.")


class SubmitReply(NextTaskReply, Marking):
    outcome = s.ChoiceField(SHOWN_STATES)
    version = s.IntegerField()


class OpenTaskReply(OwnProgress):
    task = HandedTask()
    is_held = s.BooleanField(help_text="It is the one that a claim would return.")


class PreviousTaskReply(s.Serializer):
    task = HandedTask(allow_null=True)


class DraftReply(s.Serializer):
    is_saved = s.BooleanField()
    version = s.IntegerField()
    will_count = s.BooleanField()
    answer = s.DictField(allow_null=True, help_text="What is stored, if not what was sent.")


class AdviceReply(s.Serializer):
    faults = s.DictField(child=s.CharField(), required=False, help_text="Of a rewrite, by check.")
    changes = s.ListField(child=s.ListField(child=s.CharField(allow_blank=True)), required=False)
    concerns = s.ListField(child=s.DictField(), required=False)


class FlagReply(s.Serializer):
    pass


class WholeSourceReply(s.Serializer):
    entity = s.CharField()
    before = s.CharField(allow_blank=True)
    sentence = s.CharField(allow_blank=True)
    after = s.CharField(allow_blank=True)


class ShownGuidelinesReply(s.Serializer):
    version = s.IntegerField()
    text = s.CharField(allow_blank=True, help_text="Markdown.")
    html = s.CharField(allow_blank=True)


class OwnTaskReply(s.Serializer):
    id = s.IntegerField()
    title = s.CharField()
    state = s.ChoiceField(SHOWN_STATES)
    has_draft = s.BooleanField()
    is_practice = s.BooleanField()
    comment = s.CharField(allow_null=True, allow_blank=True)


class OwnStageReply(s.Serializer):
    stage = s.CharField(source="stage.key")
    name = s.CharField(source="stage.name")
    done = s.IntegerField(source="desk.done")
    quota = s.IntegerField(source="desk.quota", allow_null=True)
    seconds = s.FloatField(source="desk.seconds", help_text="Your active time.")
    left = s.IntegerField()
    sent_back = s.IntegerField()
    owes_practice = s.BooleanField()
    idle = WhyIdle(allow_null=True)
