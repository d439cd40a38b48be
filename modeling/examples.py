"""A benchmark example, as dataset versions, file formats and summarizers all see it."""

from dataclasses import dataclass
from enum import StrEnum

SPLITS = ("train", "dev", "test")
PAIR_PARTS = ("a", "b", "common")


class Origin(StrEnum):
    """How a QA pair got into its example."""

    UNKNOWN = ""
    SEED = "seed"
    SAME_QUESTION = "same_question"
    SIMILAR_QUESTION = "similar_question"
    # A guess at a seed: its question's first answer, in a file that had no seed labels.
    STAND_IN = "stand_in"


@dataclass(frozen=True, slots=True)
class Rewrite:
    """One person's declarative form of a seed pair."""

    text: str
    score: float  # faults: lower is better
    is_selected: bool
    author: str  # a pseudonym


@dataclass(frozen=True, slots=True)
class Passage:
    """One review, or one answer with its question."""

    id: str
    text: str
    question: str = ""
    question_id: str = ""
    question_type: str = ""
    origin: Origin = Origin.UNKNOWN
    rewrites: tuple[Rewrite, ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    """An entity, with the passages that its summaries rest on."""

    id: str
    name: str
    region: str  # a product's category
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Example:
    sources: tuple[Source, ...]
    references: dict[str, tuple[str, ...]]  # by part; never holds an empty text
    split: str = ""  # empty until one is assigned
    raw_summary: str = ""  # a product's chosen rewrites, joined

    @property
    def id(self) -> str:
        return "|".join(source.id for source in self.sources)

    @property
    def is_product(self) -> bool:
        """Whether it is one entity's QA pairs, not two entities' reviews."""
        return len(self.sources) == 1
