"""The task engine's rows."""

from typing import Any

from django.db import models

from annotation.models.corpus import Item
from annotation.models.projects import Member, Project

STALE = models.Q(changed_basis__gt="")
FLAGGED = models.Q(flag__gt="")
# Stands for a stale task's new basis while the work that it rests on is being done again.
AWAITED = "awaited"
AWAITING = models.Q(changed_basis=AWAITED)
UNDECIDED = STALE & ~AWAITING
# Submitted once, then put in its author's hands again, and not resent.
# SQLite would not match an IN to the partial index.
UNSENT = models.Q(revision__gt=0) & (models.Q(state="open") | models.Q(state="skipped"))
UNREVIEWED = models.Q(agreement__isnull=False, is_reviewed=False, state="resolved")
PASSED_OVER = models.Q(was_skipped=True, state="open")
MARKED = models.Q(asked__isnull=False)


class Stage(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="stages", db_index=False)
    key = models.SlugField(db_index=False)
    name = models.CharField(max_length=100)
    position = models.PositiveSmallIntegerField()
    task_type = models.CharField(max_length=50)
    overlap = models.PositiveSmallIntegerField()
    lease_minutes = models.PositiveIntegerField()
    guidelines = models.TextField()  # Markdown; the text of the newest Guideline
    guidelines_version = models.PositiveIntegerField(default=1)
    # No step of the workflow: its tasks belong to no item, and whoever made them reads the results.
    is_standalone = models.BooleanField(default=False)
    is_closed = models.BooleanField(default=False)  # nobody works in it any more
    is_for_writers = models.BooleanField(default=False)
    # Where responses are judged: stop a member with this many, this share of them poor.
    stop_after = models.PositiveSmallIntegerField(default=10)
    stop_percent = models.PositiveSmallIntegerField(default=50)
    options = models.JSONField(default=dict)  # the task type's own settings

    # How many checks of each kind are in use, so that handing out a task need not ask.
    practice_size = models.PositiveIntegerField(default=0)
    gold_size = models.PositiveIntegerField(default=0)
    pass_percent = models.PositiveSmallIntegerField(default=60)  # of the practice round
    gold_percent = models.PositiveSmallIntegerField(default=10)  # of tasks handed out
    gold_mark = models.PositiveSmallIntegerField(default=75)  # stop whoever is clearly below it
    fastest_wpm = models.PositiveIntegerField(default=0)  # nobody reads faster; 0 for no limit
    redoes_stopped = models.BooleanField(default=False)  # a rule's stop also removes their work

    # Where answers are votes:
    ends_on_agreement = models.BooleanField(default=False)  # `overlap` is then the most asked
    weighs_voters = models.BooleanField(default=False)  # by Dawid-Skene, in place of majority
    review_below = models.PositiveSmallIntegerField(default=60)  # % of agreeing pairs of votes

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_stage_a_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def first_places(self) -> int:
        """How many slots a task starts with."""
        return min(self.overlap, 2) if self.ends_on_agreement else self.overlap

    @property
    def hides_checks(self) -> bool:
        return bool(self.gold_size and self.gold_percent)


class Task(models.Model):
    class State(models.TextChoices):
        OPEN = "open", "In progress"
        TIED = "tied", "Tied"  # every slot is filled, and the lead must decide
        RESOLVED = "resolved"
        RETIRED = "retired", "Replaced"  # by a newer task; its responses are kept
        # Copies with a known answer (see Check). They have no item and no slots.
        GOLD = "gold", "Hidden check"
        PRACTICE = "practice"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="tasks", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="tasks")
    key = models.CharField(max_length=100)  # tells it from the item's other tasks in this stage
    title = models.TextField()
    topic = models.TextField(blank=True, db_default="", default="")  # its aspect, where it has one
    payload = models.JSONField()  # all that the screen shows
    basis = models.CharField(max_length=32)  # digest of the earlier results that it rests on
    changed_basis = models.CharField(max_length=32, blank=True)  # what they are now, if different
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    decision = models.JSONField(null=True)  # the lead's word on a tie
    corrections = models.JSONField(null=True)  # the lead's labels, which outrank any vote
    result = models.JSONField(null=True)
    agreement = models.FloatField(null=True)  # the share of pairs of votes that agree
    is_reviewed = models.BooleanField(db_default=False, default=False)  # a lead accepted the result
    was_skipped = models.BooleanField(db_default=False, default=False)  # by anyone, ever
    tallied = models.JSONField(null=True)  # what it has added to its stage's Tally

    class Meta:
        indexes = [
            models.Index(fields=["stage", "id"], name="tasks_in_order"),
            models.Index(fields=["stage", "state"], name="tasks_by_state"),
            models.Index(fields=["stage", "id"], condition=STALE, name="stale_tasks"),
            models.Index(
                fields=["stage", "state", "id"], condition=PASSED_OVER, name="skipped_tasks"
            ),
            models.Index(
                fields=["stage", "state", "agreement", "id"],
                condition=UNREVIEWED,
                name="unreviewed",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_stale(self) -> bool:
        return bool(self.changed_basis)

    @property
    def is_awaiting(self) -> bool:
        return self.changed_basis == AWAITED

    @property
    def is_check(self) -> bool:
        return self.state in (Task.State.GOLD, Task.State.PRACTICE)


class Slot(models.Model):
    """One of a task's places. A response counts only by filling one, so overlap is exact."""

    class State(models.IntegerChoices):
        FRESH = 0
        RETURNED = 1  # was leased once; handed out before fresh ones
        LEASED = 2
        FILLED = 3
        CLOSED = 4

    task = models.ForeignKey(Task, models.CASCADE, related_name="slots", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="slots", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    state = models.PositiveSmallIntegerField(choices=State, default=State.FRESH)
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "member"], name="one_slot_a_member"),
            models.CheckConstraint(
                condition=models.Q(state__in=[2, 3], member__isnull=False)
                | models.Q(state__in=[0, 1, 4], member__isnull=True),
                name="held_slots_have_a_member",
            ),
        ]
        indexes = [models.Index(fields=["stage", "state", "id"], name="slot_queue")]

    def __str__(self) -> str:
        return f"Slot {self.pk} of task {self.task_id}"


class Assignment(models.Model):
    """A task that a member has been shown, and how far they got with it."""

    class State(models.TextChoices):
        OPEN = "open", "Not submitted"
        COUNTED = "counted", "Submitted"
        LATE = "late", "Kept, not counted"
        SKIPPED = "skipped", "Skipped"
        BARRED = "barred", "Not for you"  # never shown to them
        REMOVED = "removed", "Given to someone else"
        SENT_BACK = "sent_back", "Sent back to you"  # its slot is leased to them again
        CHECKED = "checked", "Submitted"  # a hidden check or a practice task

    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    revision = models.PositiveIntegerField(default=0)  # of the newest response
    draft = models.JSONField(null=True)
    # Each draft and submit raises the version, so that an outdated window cannot overwrite them.
    version = models.PositiveIntegerField(db_default=0, default=0)
    editor = models.CharField(max_length=64, blank=True, db_default="")  # the draft's browser
    is_poor = models.BooleanField(null=True)  # empty if not judged, or if the lead excused it
    flag = models.TextField(blank=True)  # what the member says is wrong, until the lead clears it
    comment = models.TextField(
        blank=True, db_default="", default=""
    )  # from the lead who sent it back
    handed_at = models.DateTimeField(null=True)
    guidelines_version = models.PositiveIntegerField(null=True)  # when it was handed out
    seconds = models.FloatField(null=True)  # active time, over all revisions
    pasted = models.FloatField(null=True)  # the highest share of pasted text in any revision
    is_hurried = models.BooleanField(db_default=False, default=False)  # too fast to have been read
    # A check's marks: so many right, of so many asked.
    right = models.PositiveSmallIntegerField(null=True)
    asked = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "member"], name="one_assignment")]
        indexes = [
            models.Index(fields=["member", "stage", "id"], name="work_history"),
            models.Index(fields=["member", "stage", "task"], name="tasks_of_member"),
            models.Index(fields=["stage", "state"], name="assignments_by_state"),
            models.Index(fields=["stage", "task"], condition=FLAGGED, name="flags"),
            models.Index(fields=["member", "stage", "id"], condition=MARKED, name="marks"),
            models.Index(
                fields=["stage", "state", "member"],
                condition=models.Q(state="removed"),
                name="removed_work",
            ),
            models.Index(fields=["stage", "state", "member"], condition=UNSENT, name="unsent_work"),
        ]

    def __str__(self) -> str:
        return f"Task {self.task_id} for member {self.member_id}"


class Response(models.Model):
    """What one person submitted. Revisions are appended, and the newest speaks for them."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="responses", db_index=False
    )
    revision = models.PositiveIntegerField()
    data = models.JSONField()
    request_id = models.CharField(max_length=64, blank=True)  # tells a retry from a revision
    # Each is empty where it is not known.
    guidelines_version = models.PositiveIntegerField(null=True)
    seconds = models.FloatField(null=True)
    pasted = models.FloatField(null=True)
    # The lead who made this revision, where its author did not.
    edited_by = models.ForeignKey(
        Member, models.CASCADE, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_revision")
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of assignment {self.assignment_id}"


class Desk(models.Model):
    """A member's place in a stage. Locking it makes their tabs take turns."""

    class Practice(models.TextChoices):
        DUE = "", "Not finished"
        PASSED = "passed"
        FAILED = "failed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="desks", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="desks")
    current = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+", db_index=False)
    # The last fresh slot taken: a search starts here, however much the member has done.
    cursor = models.BigIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)  # tasks and hidden checks, but not practice
    quota = models.PositiveIntegerField(null=True)  # they are handed no more once `done` reaches it
    has_sent_back = models.BooleanField(default=False)
    seconds = models.FloatField(default=0)  # active time, practice included
    practice_seconds = models.FloatField(default=0)
    untimed = models.PositiveIntegerField(default=0)  # of `done`, those with no recorded time
    last_at = models.DateTimeField(null=True)  # of their newest submit

    practice = models.CharField(max_length=10, choices=Practice, blank=True)
    practised = models.PositiveIntegerField(default=0)
    next_check = models.PositiveIntegerField(null=True)  # the `done` at which one is due
    gold_right = models.PositiveIntegerField(default=0)
    gold_asked = models.PositiveIntegerField(default=0)
    # Assignments up to this id are not held against them: a lead has let them go on since.
    excused_until = models.BigIntegerField(default=0)

    as_read: dict[str, Any]  # its columns when it was locked

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "stage"], name="one_desk")]

    def __str__(self) -> str:
        return f"Member {self.member_id} in stage {self.stage_id}"

    @property
    def tasks_allowed(self) -> int | None:
        """How many more they may do, where there is a quota."""
        return None if self.quota is None else max(self.quota - self.done, 0)
