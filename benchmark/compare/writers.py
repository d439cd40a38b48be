"""What can write a project's summaries at once: its checkpoints, and systems that need none."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from annotation.models import Project
from benchmark import checkpoints
from benchmark.conventions import convention_of
from benchmark.models import Checkpoint
from modeling.summarizers import SYSTEMS
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Option

DIALS = {
    "delta": "Higher pushes A's and B's summaries further apart.",
    "gamma": "Higher makes the common summary specific to this pair.",
}


@dataclass(frozen=True)
class Dial:
    option: Option
    chosen: float  # by the checkpoint

    @property
    def effect(self) -> str:
        return DIALS[self.option.name]

    @property
    def slider_end(self) -> float:
        """The slider spans the useful values. The number beside it may go further."""
        return max(1, self.chosen)


@dataclass(frozen=True)
class Writer:
    system: type[Summarizer]
    checkpoint: Checkpoint | None = None

    def __str__(self) -> str:
        return str(self.checkpoint or self.system.title)

    @property
    def key(self) -> str:
        return f"checkpoint-{self.checkpoint.pk}" if self.checkpoint else self.system.name

    @property
    def edition(self) -> int:
        """A pruned checkpoint that is trained again keeps its key, and has other weights."""
        return self.checkpoint.attempt if self.checkpoint else 0

    @cached_property
    def dials(self) -> list[Dial]:
        options = [o for o in self.system.settings_type.options() if o.name in DIALS]
        if not (options and self.checkpoint):
            return []
        # The rest of the record can name 100,000 entities.
        row = Checkpoint.objects.filter(pk=self.checkpoint.pk)
        chosen = row.values_list("record__settings", flat=True).get()
        return [Dial(option, chosen[option.name]) for option in options if option.name in chosen]

    def settings(self, typed: Mapping[str, str]) -> dict[str, float]:
        """Return a value for every dial: the one typed, or else the checkpoint's."""
        values = {d.option.name: typed.get(d.option.name) or d.chosen for d in self.dials}
        # Only dials are passed, so there is no choice of model for the operator to allow.
        checked = self.system.settings_type.parse(values, from_operator=True)
        return {name: getattr(checked, name) for name in values}


def of(project: Project) -> dict[str, Writer]:
    """Return them by their keys, the newest checkpoint first."""
    kinds = convention_of(project).kinds
    trained = [
        Writer(SYSTEMS[checkpoint.system], checkpoint)
        for checkpoint in checkpoints.usable(project).filter(system__in=list(SYSTEMS))
    ]
    untrained = [
        Writer(system)
        for system in SYSTEMS.values()
        if kinds <= system.kinds and not issubclass(system, Learner)
    ]
    return {writer.key: writer for writer in trained + untrained}
