"""What each of CoCoSum's two base models is trained on, by strategy (appendix D.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from modeling.errors import InputError
from modeling.networks.inputs import Reader
from modeling.progress import Progress
from modeling.summarizers.base import Texts
from modeling.summarizers.cocosum_settings import CoCoSumSettings
from modeling.summarizers.learner import Course
from modeling.summarizers.neural import with_references
from modeling.training import self_supervision
from modeling.training.losses import Sample
from modeling.training.stages import Stage

# Tables 9 and 10 give self-supervision this many steps. Shorter stages take a tenth of theirs.
_WARM_UP = 1000


@dataclass(frozen=True, slots=True)
class _Example:
    entities: Sequence[Sequence[Any]]
    targets: Texts


def steps(settings: CoCoSumSettings, kind: str) -> tuple[int, int]:
    """Return the self-supervised and the few-shot steps of one model."""
    return (
        0 if settings.strategy == "few-shot" else _own(settings, kind, "self_steps"),
        0 if settings.strategy == "self-supervised" else _own(settings, kind, "few_steps"),
    )


def check(settings: CoCoSumSettings, course: Course, kind: str) -> None:
    """Refuse now what would otherwise fail after hours."""
    self_steps, few_steps = steps(settings, kind)
    if self_steps and not course.corpus:
        raise InputError(
            f"The strategy {settings.strategy} learns from a corpus of reviews. "
            "Give one with --corpus, or choose the strategy few-shot."
        )
    if few_steps and not _written(course, kind):
        raise InputError(
            f"No train pair has a {kind} reference. Choose the strategy self-supervised."
        )


def stages(
    settings: CoCoSumSettings, course: Course, kind: Any, reader: Reader, progress: Progress
) -> list[Stage]:
    def stage(name: str, examples: list[_Example], count: int) -> Stage:
        assert settings.batch_size and settings.learning_rate and settings.checks
        return Stage(
            name,
            size=len(examples),
            sample=lambda number, random: _sample(reader, examples[number], random),
            steps=count,
            batch_size=settings.batch_size,
            learning_rate=settings.learning_rate,
            check_every=-(-count // settings.checks),
            warm_up=_WARM_UP if name != "Few-shot" and count >= 5 * _WARM_UP else None,
        )

    self_steps, few_steps = steps(settings, kind)
    written, synthetic = _written(course, kind), []
    if self_steps and course.corpus:
        size = _own(settings, kind, "self_examples")
        for made in self_supervision.build(course.corpus(), kind, size, reader.count, progress):
            entities = [made.reviews, made.counterpart] if made.counterpart else [made.reviews]
            synthetic.append(_Example(entities, (made.target,)))
    if settings.strategy == "multi-task":
        # Each set gets the share of the steps that it would get in a stage of its own.
        repeats = max(round(few_steps / self_steps * len(synthetic) / len(written)), 1)
        return [stage("Multi-task", synthetic + written * repeats, self_steps + few_steps)]
    both = ("Self-supervised", synthetic, self_steps), ("Few-shot", written, few_steps)
    return [stage(*each) for each in both if each[2]]


def _own(settings: CoCoSumSettings, kind: str, name: str) -> int:
    return getattr(settings, f"common_{name}" if kind == "common" else name)


def _written(course: Course, kind: str) -> list[_Example]:
    return [
        _Example(part.pick(lesson.input), lesson.references[part.key])
        for lesson, part in with_references(course.train)
        if part.kind == kind
    ]


def _sample(reader: Reader, example: _Example, random: Random) -> Sample:
    """Neither the order of the entities nor that of their reviews means anything."""
    entities = [random.sample(reviews, len(reviews)) for reviews in example.entities]
    random.shuffle(entities)
    return Sample(reader.input(entities), [reader.target(text) for text in example.targets])
