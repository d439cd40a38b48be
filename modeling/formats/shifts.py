"""Noticing outputs that have slipped: they read like the references of a line above or below."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, log, log10, sqrt
from typing import NamedTuple

from modeling.text import words

_OFFSETS = (-3, -2, -1, 1, 2, 3)
_CLEARLY = 1.25  # times as alike as a line's own references
_FEWEST_FOR_CHANCE = 10


class Line(NamedTuple):
    place: str
    text: str
    references: tuple[str, ...]


def doubts(lines: Sequence[Line], *, by_order: bool) -> list[str]:
    likeness = _likeness(lines)
    nearest = [max(alike, key=alike.__getitem__) for alike in likeness]
    # The longer the file, the longer a streak that chance alone can make.
    shortest = max(3, 1 + ceil(log10(len(lines) or 1)))
    found = []
    for offset in _OFFSETS:
        slipped = [
            best == offset and alike[best] > _CLEARLY * alike[0]
            for best, alike in zip(nearest, likeness, strict=True)
        ]
        strength, first, last = _streak(slipped)
        if strength >= shortest:
            found.append(
                f"From {lines[first].place} to {lines[last].place}, outputs read like the "
                f"references that stand {abs(offset)} {'later' if offset > 0 else 'earlier'}. "
                "Look there for a line that was lost, added or broken in two."
            )
    at_home = sum(best == 0 for best in nearest)
    # By chance, one line in seven is nearest to its own references.
    if by_order and not found and len(lines) >= _FEWEST_FOR_CHANCE and at_home < len(lines) / 3:
        found.append(
            f"Only {at_home:,} of {len(lines):,} outputs read more like their own references than "
            "like their neighbours'. The file may be for another split, or in another order than "
            "the one on the version's page."
        )
    return found


def _likeness(lines: Sequence[Line]) -> list[dict[int, float]]:
    """Return what each text shares with the references at each offset. Rare words weigh most."""
    bags = [set(words(" ".join(line.references))) for line in lines]
    counts = Counter(word for bag in bags for word in bag)
    weight = {word: log(len(bags) / count) ** 2 for word, count in counts.items()}.__getitem__
    sizes = [sqrt(sum(map(weight, bag))) or 1 for bag in bags]
    found = []
    for at, line in enumerate(lines):
        own = set(words(line.text))
        near = [at + offset for offset in (0, *_OFFSETS) if 0 <= at + offset < len(lines)]
        found.append({to - at: sum(map(weight, own & bags[to])) / sizes[to] for to in near})
    return found


def _streak(flags: Sequence[bool]) -> tuple[int, int, int]:
    """Return the most by which flags outnumber the rest in any stretch, and that stretch's ends."""
    best, lead, start = (0, 0, 0), 0, 0
    for at, flag in enumerate(flags):
        if lead <= 0:
            lead, start = 0, at
        lead += 1 if flag else -1
        if lead > best[0]:
            best = (lead, start, at)
    return best
