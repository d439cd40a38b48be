"""What work is paid at, and what has been paid."""

from decimal import Decimal

from django.db import models
from django.utils import timezone

from annotation.models.projects import Member, Project
from annotation.models.tasks import Stage

CURRENT = models.Q(is_current=True)


class PayTerms(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="pay_terms")
    currency = models.CharField(max_length=3, default="USD")
    fee_percent = models.DecimalField(max_digits=5, decimal_places=2, default=Decimal(0))
    wage_floor = models.DecimalField(max_digits=9, decimal_places=2, default=Decimal(0))
    pays_removed = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Pay terms of {self.project}"


class Rate(models.Model):
    """A price of work in a stage, for everyone or for one member. A new price is a new row."""

    class Basis(models.TextChoices):
        TASK = "task", "a task"
        HOUR = "hour", "an hour"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="rates")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="rates")
    basis = models.CharField(max_length=4, choices=Basis)
    amount = models.DecimalField(max_digits=11, decimal_places=4)
    pays_practice = models.BooleanField(default=True)
    # By the hour, a task with no recorded time is taken to have lasted so long.
    assumed_seconds = models.PositiveIntegerField(default=0)
    is_current = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["stage"], condition=CURRENT & models.Q(member=None), name="one_stage_rate"
            ),
            models.UniqueConstraint(
                fields=["stage", "member"], condition=CURRENT, name="one_own_rate"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.amount} {self.get_basis_display()}"


class Stint(models.Model):
    """Work that keeps the rate that it was done under. The rest of a desk's has today's."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="stints")
    rate = models.ForeignKey(Rate, models.CASCADE, related_name="stints")
    work = models.JSONField()  # an annotation.dashboard.work.Work

    def __str__(self) -> str:
        return f"Member {self.member_id} at rate {self.rate_id}"


class Payout(models.Model):
    """A payment sheet: what was owed when it was drawn up. Its amounts never change."""

    class State(models.TextChoices):
        OPEN = "open", "Not paid yet"
        PAID = "paid"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="payouts", db_index=False)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    currency = models.CharField(max_length=3)
    people = models.PositiveIntegerField()
    total = models.DecimalField(max_digits=15, decimal_places=2)
    fee = models.DecimalField(max_digits=15, decimal_places=2)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)  # when it took its state

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_payout_a_number"),
            # Two open sheets would both hold the same work.
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(state="open"), name="one_open_payout"
            ),
        ]

    def __str__(self) -> str:
        return f"Payment sheet {self.number}"


class Payment(models.Model):
    """One row of a payment sheet."""

    payout = models.ForeignKey(Payout, models.CASCADE, related_name="payments")
    member = models.ForeignKey(Member, models.CASCADE, related_name="payments")
    tasks = models.PositiveIntegerField()
    untimed = models.PositiveIntegerField()
    seconds = models.PositiveBigIntegerField()
    earned = models.DecimalField(max_digits=15, decimal_places=2)
    owed = models.DecimalField(max_digits=15, decimal_places=2)

    def __str__(self) -> str:
        return f"Member {self.member_id} on payout {self.payout_id}"

    @property
    def paid_before(self) -> Decimal:
        return self.earned - self.owed
