"""A benchmark example, as dataset versions, file formats and summarizers all see it."""

from dataclasses import dataclass

SPLITS = ("train", "dev", "test")
PAIR_PARTS = ("a", "b", "common")


@dataclass(frozen=True, slots=True)
class Passage:
    """One review."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Source:
    """An entity, with the passages that its summaries rest on."""

    id: str
    name: str
    region: str
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Example:
    sources: tuple[Source, ...]
    references: dict[str, tuple[str, ...]]  # by part; never holds an empty text
    split: str = ""  # empty until one is assigned

    @property
    def id(self) -> str:
        return "|".join(source.id for source in self.sources)
