"""The task engine's rows."""

from django.db import models

from annotation.models.corpus import Item
from annotation.models.projects import Member, Project

STALE = models.Q(changed_basis__gt="")
FLAGGED = models.Q(flag__gt="")


class Stage(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="stages", db_index=False)
    key = models.SlugField(db_index=False)
    name = models.CharField(max_length=100)
    position = models.PositiveSmallIntegerField()
    task_type = models.CharField(max_length=50)
    overlap = models.PositiveSmallIntegerField()
    lease_minutes = models.PositiveIntegerField()
    guidelines = models.TextField()
    # No step of the workflow: its tasks belong to no item, and whoever made them reads the results.
    is_standalone = models.BooleanField(default=False)
    is_closed = models.BooleanField(default=False)  # nobody works in it any more
    is_for_writers = models.BooleanField(default=False)
    # Where responses are judged: stop a member with this many, this share of them poor.
    stop_after = models.PositiveSmallIntegerField(default=10)
    stop_percent = models.PositiveSmallIntegerField(default=50)
    options = models.JSONField(default=dict)  # the task type's own settings

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_stage_a_key")]

    def __str__(self) -> str:
        return self.name


class Task(models.Model):
    class State(models.TextChoices):
        OPEN = "open", "In progress"
        TIED = "tied", "Tied"  # every slot is filled, and the lead must decide
        RESOLVED = "resolved"
        RETIRED = "retired", "Replaced"  # by a newer task; its responses are kept

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="tasks", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="tasks")
    key = models.CharField(max_length=100)  # tells it from the item's other tasks in this stage
    title = models.TextField()
    payload = models.JSONField()  # all that the screen shows
    basis = models.CharField(max_length=32)  # digest of the earlier results that it rests on
    changed_basis = models.CharField(max_length=32, blank=True)  # what they are now, if different
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    decision = models.JSONField(null=True)  # the lead's word on a tie
    result = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["stage", "state"], name="tasks_by_state"),
            models.Index(fields=["stage"], condition=STALE, name="stale_tasks"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_stale(self) -> bool:
        return bool(self.changed_basis)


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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "member"], name="one_assignment")]
        indexes = [
            models.Index(fields=["member", "stage", "id"], name="work_history"),
            models.Index(fields=["stage", "state"], name="assignments_by_state"),
            models.Index(fields=["stage"], condition=FLAGGED, name="flags"),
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
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_revision")
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of assignment {self.assignment_id}"


class Desk(models.Model):
    """A member's place in a stage. Locking it makes their tabs take turns."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="desks", db_index=False)
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="desks")
    current = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="+", db_index=False)
    # The last fresh slot taken: a search starts here, however much the member has done.
    cursor = models.BigIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "stage"], name="one_desk")]

    def __str__(self) -> str:
        return f"Member {self.member_id} in stage {self.stage_id}"
