"""What protects each of a project's stages."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation.models import Check, Desk, Project, Stage
from annotation.quality import checks, doubts, rules


@dataclass(frozen=True)
class Protection:
    stage: Stage
    doubtful: int  # hidden checks
    passed: int = 0
    failed: int = 0
    right: int = 0  # answers to hidden checks
    asked: int = 0

    @property
    def rules(self) -> dict[str, int]:
        return rules.of(self.stage)

    @property
    def lacks_recommended(self) -> bool:
        return rules.lacks_recommended(self.stage)


def protections(project: Project) -> list[Protection]:
    """Return one for each stage, the closed ones last."""
    stages = list(project.stages.order_by("is_closed", "position"))
    desks = Desk.objects.filter(stage__in=stages).values_list("stage")
    sums = {
        stage: counts
        for stage, *counts in desks.annotate(
            passed=Count("pk", filter=Q(practice=Desk.Practice.PASSED)),
            failed=Count("pk", filter=Q(practice=Desk.Practice.FAILED)),
            right=Sum("gold_right"),
            asked=Sum("gold_asked"),
        )
    }
    used = Check.objects.filter(stage__in=stages, stage__is_closed=False, is_in_use=True)
    doubtful = Counter(row.stage_id for row in doubts.rate(used, checks.GOLD) if row.doubts)
    return [Protection(s, doubtful[s.pk], *sums.get(s.pk, [])) for s in stages]
