"""How far items and tasks have come through the stages, and how much work is left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F

from annotation.engine import tallies
from annotation.engine.tallies import Counts
from annotation.models import Item, Project, Stage, Task

SAMPLED_ITEMS = 100


@dataclass(frozen=True)
class Items:
    """Removed items are in none of these."""

    draft: int
    active: int
    annotated: int  # finished here
    imported: int  # finished elsewhere

    @property
    def started(self) -> int:
        return self.active + self.annotated

    @property
    def done(self) -> int:
        return self.annotated + self.imported

    @property
    def total(self) -> int:
        return self.draft + self.active + self.done


@dataclass(frozen=True)
class Step:
    stage: Stage
    topics: dict[str, Counts]
    counts: Counts
    # Items. A study's stage has none.
    passed: int = 0
    here: int = 0
    coming: int = 0
    returning: int = 0  # those coming that were here before, and still have their tasks

    @property
    def tasks(self) -> int:
        return int(self.counts[tallies.TASKS])

    @property
    def resolved(self) -> int:
        return int(self.counts[Task.State.RESOLVED])

    @property
    def responses(self) -> int:
        return int(self.counts[tallies.RESPONSES])

    @property
    def places(self) -> int:
        return int(self.counts[tallies.PLACES])

    @property
    def is_foreseeable(self) -> bool:
        """Until an item has come, nothing says how many tasks one makes here."""
        return not self.coming or bool(self.passed + self.here + self.returning)

    @property
    def left(self) -> int:
        """Estimate the responses still to be given, hidden checks included."""
        stage, reached = self.stage, self.passed + self.here + self.returning
        if stage.is_closed:
            return 0
        new_tasks = (self.coming - self.returning) * self.tasks / reached if reached else 0
        each = self._places_a_task()
        later_votes = self.counts[Task.State.OPEN] * (each - stage.first_places)
        real = max(self.places - self.responses, 0) + later_votes + new_tasks * each
        return round(real / (1 - stage.hides_checks * min(stage.gold_percent, 90) / 100))

    def _places_a_task(self) -> float:
        """Where agreement ends a task: as many as those that have ended took, or else the most."""
        stage, waiting = self.stage, self.counts[Task.State.OPEN]
        if not (stage.ends_on_agreement and self.tasks > waiting):
            return stage.overlap
        mean = (self.places - waiting * stage.first_places) / (self.tasks - waiting)
        return min(max(mean, stage.first_places), stage.overlap)


@dataclass(frozen=True)
class Funnel:
    items: Items
    steps: list[Step]  # the workflow's
    studies: list[Step]  # closed ones too

    @property
    def every_step(self) -> list[Step]:
        return self.steps + self.studies

    @property
    def open_studies(self) -> list[Step]:
        return [step for step in self.studies if not step.stage.is_closed]


def funnel(project: Project, stages: Sequence[Stage]) -> Funnel:
    items, by_stage = _count_items(project)
    topics, gone_back = tallies.by_topic(stages), _gone_back(project, items.active)
    steps, studies, coming = [], [], 0
    for stage in stages:
        own = topics[stage.pk]
        counts, here = tallies.total(own.values()), by_stage[stage.pk]
        if stage.is_standalone:
            studies.append(Step(stage, own, counts))
        else:
            passed, returning = items.started - coming - here, min(gone_back[stage.pk], coming)
            steps.append(Step(stage, own, counts, passed, here, coming, returning))
            coming += here
    return Funnel(items, steps, studies)


def _gone_back(project: Project, active: int) -> Counter[int]:
    """Count, by stage, the items that have tasks in it and have gone back to an earlier one.

    A large project is counted from an even sample, so that the cost stays the same.
    """
    stride = active // SAMPLED_ITEMS + 1
    under_way = project.items.filter(state=Item.State.ACTIVE)
    sample = under_way.alias(rest=F("pk") % stride).filter(rest=0).values("pk")
    later = Task.objects.filter(item__in=sample, stage__position__gt=F("item__stage__position"))
    rows = later.exclude(state=Task.State.RETIRED).values_list("stage")
    return Counter({pk: n * stride for pk, n in rows.annotate(Count("item", distinct=True))})


def _count_items(project: Project) -> tuple[Items, Counter[int | None]]:
    """The index `item_counts` answers this without reading an item."""
    kinds: Counter[str] = Counter()
    by_stage: Counter[int | None] = Counter()
    rows = project.items.values_list("state", "stage", "is_imported").annotate(Count("pk"))
    for state, stage, is_imported, count in rows:
        kinds["imported" if is_imported and state == Item.State.DONE else state] += count
        by_stage[stage] += count
    states = (Item.State.DRAFT, Item.State.ACTIVE, Item.State.DONE, "imported")
    return Items(*(kinds[state] for state in states)), by_stage
