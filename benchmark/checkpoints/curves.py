"""Laying a training curve out as charts, in percentages of a picture's width and height."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from modeling.axes import round_ticks
from modeling.training.watching import Point

_MOST_DOTS = 30


class Tick(NamedTuple):
    label: str
    at: float


class Dot(NamedTuple):
    x: float
    y: float  # from the top


@dataclass(frozen=True)
class Chart:
    title: str
    latest: float
    line: list[Dot]
    steps: list[Tick]
    values: list[Tick]
    kept: Dot | None

    @property
    def dots(self) -> list[Dot]:
        return self.line if len(self.line) <= _MOST_DOTS else []


@dataclass(frozen=True)
class Stage:
    model: str
    name: str
    points: list[Point]
    kept: Point | None
    loss: Chart | None
    rouge: Chart | None


def stages(history: Sequence[Point], kept_steps: Mapping[str, int]) -> list[Stage]:
    """Give each stage its own charts, since a loss on other data is on another scale."""
    found = []
    for (model, name), group in groupby(history, lambda point: (point.model, point.stage)):
        points = list(group)
        kept = next((point for point in points if point.step == kept_steps.get(model)), None)
        loss = _chart("Loss", {point.step: point.loss for point in points}, kept)
        rouge = _chart("Dev ROUGE-1", {point.step: point.dev_rouge1 for point in points}, kept)
        found.append(Stage(model, name, points, kept, loss, rouge))
    return found


def _chart(title: str, by_step: Mapping[int, float | None], kept: Point | None) -> Chart | None:
    readings = {step: value for step, value in by_step.items() if value is not None}
    if not readings:
        return None
    steps = round_ticks(min(by_step), max(by_step), finest=1)
    values = round_ticks(min(readings.values()), max(readings.values()), finest=0.001)
    dots = {s: Dot(_share(s, steps), 100 - _share(v, values)) for s, v in readings.items()}
    return Chart(
        title=title,
        latest=readings[max(readings)],
        line=list(dots.values()),
        steps=[Tick(f"{step:,.0f}", _share(step, steps)) for step in steps],
        values=[Tick(f"{value:g}", 100 - _share(value, values)) for value in values],
        kept=dots.get(kept.step) if kept else None,
    )


def _share(value: float, ticks: Sequence[float]) -> float:
    return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)
