"""How far voters agree, in each stage and on each aspect."""

from dataclasses import dataclass

from annotation import task_types
from annotation.dashboard.progress import Step
from annotation.engine.tallies import Counts
from annotation.models import Stage
from annotation.task_types.voting import Voting
from modeling import agreement


@dataclass(frozen=True)
class Agreement:
    name: str
    kappa: float | None  # undefined with no votes, or where all have the same label
    observed: float | None  # the share of pairs of votes that agree
    votes: int


@dataclass(frozen=True)
class StageAgreement:
    stage: Stage
    overall: Agreement
    aspects: list[Agreement]  # the least agreed on last


def by_stage(steps: list[Step]) -> list[StageAgreement]:
    return [_of_stage(step) for step in steps if isinstance(task_types.of(step.stage), Voting)]


def _of_stage(step: Step) -> StageAgreement:
    aspects = [_read(topic, counts) for topic, counts in sorted(step.topics.items()) if topic]
    voted = [aspect for aspect in aspects if aspect.votes]
    voted.sort(key=lambda aspect: (aspect.kappa is None, -(aspect.kappa or 0)))
    return StageAgreement(step.stage, _read(step.stage.name, step.counts), voted)


def _read(name: str, counts: Counts) -> Agreement:
    votes = sum(count for term, count in counts.items() if term.startswith(agreement.LABEL_TERM))
    return Agreement(name, agreement.kappa(counts), agreement.observed(counts), int(votes))
