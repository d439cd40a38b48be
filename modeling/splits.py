"""Seeded train, dev and test splits in which no entity crosses from one to another."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from modeling.errors import InputError
from modeling.examples import SPLITS

COCOTRIP_SHARES = {"train": 20, "dev": 10, "test": 18}
COQASUM_SHARES = {"train": 80, "dev": 10, "test": 10}
MAX_SEED = 2**31 - 1
# With too little for every split, a benchmark needs test first and dev last.
_NEED = ("test", "train", "dev")

Entities = tuple[str, ...]  # the ids of one example's entities


@dataclass(frozen=True)
class Division:
    splits: dict[Entities, str]
    # Examples that would join two splits, each with the names of those two.
    bridges: dict[Entities, tuple[str, str]]


def divide(
    examples: Sequence[Entities],
    *,
    settled: Mapping[str, str],
    shares: Mapping[str, int] = COCOTRIP_SHARES,
    seed: int = 0,
) -> Division:
    """Give each example a split. Entities in `settled` keep theirs, and count towards the shares.

    Examples that share an entity, directly or through others, stay together.
    """
    _check(shares, seed)
    shuffled = sorted(
        examples, key=lambda ids: hashlib.sha256(ascii((seed, ids)).encode()).digest()
    )
    links, bridges = _Links(settled), {}
    for example in shuffled:
        if len(touched := links.splits_of(example)) > 1:
            bridges[example] = (touched[0], touched[1])
        else:
            links.join(example)

    splits: dict[Entities, str] = {}
    free: dict[str, list[Entities]] = defaultdict(list)
    for example in shuffled:
        if example in bridges:
            continue
        if touched := links.splits_of(example):
            splits[example] = touched[0]
        else:
            free[links.root(example[0])].append(example)
    return Division(splits | _deal(list(free.values()), Counter(splits.values()), shares), bridges)


class _Links:
    """Union-find over entities. A set that holds a settled entity has one as its root."""

    def __init__(self, settled: Mapping[str, str]) -> None:
        self.settled = settled
        self.parents: dict[str, str] = {}

    def root(self, entity: str) -> str:
        while (parent := self.parents.get(entity, entity)) != entity:
            self.parents[entity] = self.parents.get(parent, parent)
            entity = self.parents[entity]
        return entity

    def splits_of(self, example: Entities) -> list[str]:
        found = {self.settled.get(self.root(entity)) for entity in example}
        return [split for split in SPLITS if split in found]

    def join(self, example: Entities) -> None:
        roots = [self.root(entity) for entity in example]
        head = max(roots, key=lambda root: root in self.settled)
        self.parents.update(dict.fromkeys(roots, head))


def _deal(
    groups: list[list[Entities]], sizes: Counter[str], shares: Mapping[str, int]
) -> dict[Entities, str]:
    """Give each group, largest first, to the split that is furthest below its share."""
    total, whole = sizes.total() + sum(map(len, groups)), sum(shares.values())
    wanted = [split for split in _NEED if shares[split]]
    dealt = {}
    for index, group in enumerate(sorted(groups, key=len, reverse=True)):
        left = len(groups) - index
        empty = [split for split in wanted if not sizes[split]]
        choices = empty[:left] if len(empty) >= left else wanted
        split = max(choices, key=lambda name: shares[name] * total - sizes[name] * whole)
        sizes[split] += len(group)
        dealt.update(dict.fromkeys(group, split))
    return dealt


def _check(shares: Mapping[str, int], seed: int) -> None:
    if set(shares) != set(SPLITS) or min(shares.values()) < 0 or not any(shares.values()):
        raise InputError("Give train, dev and test a share each: none below 0, and not all 0.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
