"""Choosing Co-decoding's delta and gamma on dev."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from modeling.errors import InputError
from modeling.examples import Example, Source
from modeling.metrics import base
from modeling.metrics.bertscore import COQASUM
from modeling.metrics.comparisons import AgainstReferences, BetweenPairs, Likeness, WithinPair
from modeling.metrics.rouge import RougeLikeness
from modeling.summarizers.base import Lesson, Summaries
from modeling.training.watching import Trial

# 0 is plain decoding. The paper uses delta 0.2 and gamma 0.4.
DELTAS = (0.0, 0.1, 0.2, 0.4, 0.8)
GAMMAS = (0.0, 0.1, 0.4, 0.8)
# The quality that distinct summaries may cost. The paper gave up 1.43 points of ROUGE-1.
TOLERANCE = 1.5

MetricName = Literal["rouge1", "bertscore"]
_LIKENESSES: dict[str, Likeness] = {"rouge1": RougeLikeness(), "bertscore": COQASUM}


def choose_delta(
    write: Callable[[float], list[tuple[str, str]]], dev: Sequence[Lesson], metric: MetricName
) -> list[Trial]:
    """Choose the least overlap of the values whose quality is near the best.

    `write` returns the two contrastive summaries of each dev pair.
    """
    _require_references(dev, "delta", "contrastive", ("a", "b"))
    written = {delta: [{"a": a, "b": b} for a, b in write(delta)] for delta in DELTAS}
    trials = _trials("delta", written, dev, WithinPair(_LIKENESSES[metric]))
    floor = max(trial.quality for trial in trials) - TOLERANCE
    good = (trial for trial in trials if trial.quality >= floor)
    return _marked(trials, min(good, key=lambda trial: (trial.overlap, -trial.quality)))


def choose_gamma(
    write: Callable[[float], list[str]], dev: Sequence[Lesson], metric: MetricName
) -> list[Trial]:
    """Choose the best quality. `write` returns the common summary of each dev pair."""
    _require_references(dev, "gamma", "common", ("common",))
    written = {gamma: [{"common": text} for text in write(gamma)] for gamma in GAMMAS}
    trials = _trials("gamma", written, dev, BetweenPairs(_LIKENESSES[metric]))
    return _marked(trials, max(trials, key=lambda trial: trial.quality))


def _require_references(
    dev: Sequence[Lesson], setting: str, kind: str, parts: Sequence[str]
) -> None:
    if not any(lesson.references.get(part) for lesson in dev for part in parts):
        raise InputError(
            f"No dev pair has a {kind} reference to choose {setting} by. Give {setting} a value."
        )


def _trials(
    setting: str,
    written: dict[float, list[Summaries]],
    dev: Sequence[Lesson],
    overlap: WithinPair | BetweenPairs,
) -> list[Trial]:
    """Score all the values in one call, so that a metric's model reads each reference once."""
    pairs, systems = [*map(_as_example, range(len(dev)), dev)], list(written.values())
    figure = overlap.likeness.figures[0]
    qualities = AgainstReferences(overlap.likeness).score(pairs, systems)
    overlaps = overlap.score(pairs, systems)
    quality_key, overlap_key = (f"{overlap.only}.{f.key}" for f in (figure, overlap.figures[0]))
    return [
        Trial(setting, value, figure.title, _mean(good, quality_key), _mean(alike, overlap_key))
        for value, good, alike in zip(written, qualities, overlaps, strict=True)
    ]


def _as_example(number: int, lesson: Lesson) -> Example:
    return Example(tuple(Source(f"{number}{side}", "", "", ()) for side in "ab"), lesson.references)


def _mean(scores: base.Scores, key: str) -> float:
    [values] = (values for column, values in scores.items() if column.key == key)
    return base.mean(values) or 0.0  # A lone pair has no other to overlap with.


def _marked(trials: list[Trial], chosen: Trial) -> list[Trial]:
    return [replace(trial, is_chosen=trial is chosen) for trial in trials]
