"""Which of a product's QA pairs a run's classifier took for seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import floor
from typing import Any

from benchmark.models import Run
from modeling.examples import Example, Origin

LEAST_CHANCE = 0.5


@dataclass(frozen=True)
class Choice:
    run: Run
    chance: float | None  # None for a pair that was cut from the input
    is_seed: bool

    @property
    def is_picked(self) -> bool:
        return self.chance is not None and self.chance >= LEAST_CHANCE

    @property
    def shown_chance(self) -> str:
        """Round down, so that no pair reads 0.50 and is not picked."""
        return "" if self.chance is None else f"{floor(round(self.chance * 100, 9)) / 100:.2f}"


@dataclass(frozen=True)
class Picks:
    choices: list[Choice]  # one for each pair, in the example's order

    @property
    def picked(self) -> int:
        return sum(choice.is_picked for choice in self.choices)

    @property
    def unread(self) -> int:
        return sum(choice.chance is None for choice in self.choices)

    @property
    def seeds(self) -> int:
        return sum(choice.is_seed for choice in self.choices)

    @property
    def seeds_picked(self) -> int:
        return sum(choice.is_seed and choice.is_picked for choice in self.choices)


def picks_of(run: Run, example: Example, notes: Mapping[str, Any]) -> Picks | None:
    if not (chances := notes.get("seed_chances")):
        return None
    pairs = zip(chances, example.sources[0].passages, strict=True)
    return Picks([Choice(run, chance, pair.origin == Origin.SEED) for chance, pair in pairs])
