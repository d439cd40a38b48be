"""A stretch of training: its examples, their order and its learning rate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from modeling.training.losses import Sample


@dataclass(frozen=True)
class Stage:
    name: str
    size: int  # how many examples there are
    sample: Callable[[int, Random], Sample]  # makes one, by its number
    steps: int
    batch_size: int
    learning_rate: float
    check_every: int  # steps between scores on dev
    warm_up: int | None = None  # steps; a tenth of them if not given

    def batch(self, step: int, seed: int) -> list[Sample]:
        """It depends on the step alone, so resuming needs no stored order."""
        epoch, place = divmod(step, steps_an_epoch(self.size, self.batch_size))
        numbers = _order(self.size, f"{seed} {epoch}")[place * self.batch_size :][: self.batch_size]
        return [self.sample(number, Random(f"{seed} {epoch} {number}")) for number in numbers]

    def is_first_epoch(self, step: int) -> bool:
        return step < steps_an_epoch(self.size, self.batch_size)

    def rate(self, step: int) -> float:
        """A straight rise to the peak, and a straight fall to nothing."""
        rising = self.warm_up or -(-self.steps // 10)
        falling = (self.steps - step) / (self.steps - rising + 1)
        return self.learning_rate * min((step + 1) / rising, falling)


def steps_an_epoch(size: int, batch_size: int) -> int:
    return -(-size // batch_size)


@lru_cache(maxsize=1)
def _order(size: int, seed: str) -> list[int]:
    return Random(seed).sample(range(size), size)
