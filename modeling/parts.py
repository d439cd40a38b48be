"""The summaries that an example calls for, and which of its entities each one rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from modeling.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Part:
    key: str  # in references and outputs
    kind: str  # parts of one kind are counted and scored together
    positions: tuple[int, ...]  # of its entities in the example

    def pick(self, entities: Sequence[T]) -> list[T]:
        return [entities[position] for position in self.positions]


_BY_ENTITY_COUNT = {
    1: (Part("summary", "summary", (0,)),),
    2: (
        Part("a", "contrastive", (0,)),
        Part("common", "common", (0, 1)),
        Part("b", "contrastive", (1,)),
    ),
}
PRODUCT_KINDS = frozenset(part.kind for part in _BY_ENTITY_COUNT[1])
PAIR_KINDS = frozenset(part.kind for part in _BY_ENTITY_COUNT[2])


def parts_of(entities: Sequence[object]) -> tuple[Part, ...]:
    if len(entities) not in _BY_ENTITY_COUNT:
        raise InputError(f"An example needs one or two entities, and this one has {len(entities)}.")
    return _BY_ENTITY_COUNT[len(entities)]
