"""Which systems share a screen, and in which places."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import ceil

from modeling.studies.judgments import Group

MAX_ON_SCREEN = 5


def screens_per_example(systems: int, per_screen: int) -> int:
    """The fewest screens that show every system's summary of an example."""
    return ceil(systems / per_screen)


def balanced_tuples(systems: Sequence[str], per_screen: int, rng: random.Random) -> Iterator[Group]:
    """Yield tuples without end. Each system is shown in turn, beside those it has met least."""
    shown: Counter[str] = Counter()
    met: Counter[frozenset[str]] = Counter()
    while True:
        rest, chosen = rng.sample(systems, len(systems)), list[str]()
        while rest and len(chosen) < per_screen:
            rest.sort(key=lambda s: (shown[s], sum(met[frozenset((s, c))] ** 2 for c in chosen)))
            chosen.append(rest.pop(0))
        shown.update(chosen)
        met.update(map(frozenset, combinations(chosen, 2)))
        yield tuple(chosen)


class Counterbalance:
    """Orders screens so that each system stands in each place about equally often."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.stood: Counter[tuple[str, int, int]] = Counter()  # system, places, place

    def order(self, groups: Sequence[Group]) -> tuple[Group, ...]:
        orders = list(permutations(groups))
        # Chance settles ties, so the order follows no pattern that a judge could learn.
        self.rng.shuffle(orders)
        best = min(orders, key=lambda order: sum(self.stood[key] for key in _places(order)))
        self.stood.update(_places(best))
        return best


def _places(order: Sequence[Group]) -> list[tuple[str, int, int]]:
    return [(system, len(order), place) for place, group in enumerate(order) for system in group]
