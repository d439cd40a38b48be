"""Seeded choice of entity pairs and of their reviews."""

import random
from collections import defaultdict
from collections.abc import Mapping


def disjoint_pairs(regions: Mapping[str, str], *, seed: int) -> list[tuple[str, str]]:
    """Pair as many entities (id -> region) as possible, each once and within its region.

    The pairs come shuffled, so the first N are a fair sample.
    """
    rng = random.Random(seed)
    groups: dict[str, list[str]] = defaultdict(list)
    for entity in sorted(regions):
        groups[regions[entity]].append(entity)
    pairs: list[tuple[str, str]] = []
    for entities in groups.values():
        rng.shuffle(entities)
        pairs += zip(entities[::2], entities[1::2], strict=False)
    rng.shuffle(pairs)
    return pairs


def sample_reviews(texts: list[str], *, count: int, entity: str, seed: int) -> list[str]:
    """Pick different texts. The choice depends on neither import order nor other entities."""
    return random.Random(f"{seed}:{entity}").sample(sorted(set(texts)), count)
