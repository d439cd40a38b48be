"""The interface behind which every system stands.

The web process imports each system's module to list it, so a module imports numpy, scikit-learn
and torch inside its methods.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from modeling.parts import PAIR_KINDS, PRODUCT_KINDS
from modeling.progress import Progress, silent
from modeling.summarizers.settings import Settings


class QA(NamedTuple):
    question: str
    answer: str


Texts = tuple[str, ...]
Passages = tuple[str | QA, ...]  # an entity's reviews, or a product's QA pairs
Input = tuple[Passages, ...]  # each entity's passages: all that a system sees of an example
Summaries = dict[str, str]  # by the keys of `modeling.parts.parts_of(input)`


@dataclass(frozen=True, slots=True)
class Lesson:
    """A training example."""

    input: Input
    references: dict[str, Texts]
    seeds: tuple[bool, ...] = ()  # of a product: whether each of its pairs is a seed


class Explained(dict[str, str]):
    """Summaries, with what a reader should know of how they were made."""

    tokens_cut = 0  # from the input, to fit the model
    # Of a product: each pair's chance of being a seed, in the input's order. Cut pairs have none.
    seed_chances: tuple[float, ...] = ()


class Summarizer(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    settings_type: ClassVar[type[Settings]]
    kinds: ClassVar[frozenset[str]] = PAIR_KINDS | PRODUCT_KINDS  # of summary that it writes

    def __init__(self, settings: Any = None) -> None:
        self.settings = settings or self.settings_type()

    @property
    def keeps_order(self) -> bool:
        """Whether QA pairs come in their file's order, which can give the seeds away."""
        return False

    def fit(self, lessons: Iterable[Lesson], progress: Progress = silent) -> None:  # noqa: B027
        """Learn from the train split, which may be empty, and fill in any setting left open."""

    @abstractmethod
    def summarize(self, inputs: Iterable[Input]) -> Iterator[Summaries]:
        """Yield each input's summaries in order. Read ahead to work in batches."""
