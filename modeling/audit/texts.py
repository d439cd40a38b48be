"""The texts of an example, each with words that say where it is."""

from collections.abc import Iterator
from functools import lru_cache

from modeling.examples import Example, Passage
from modeling.metrics.tokens import split
from modeling.parts import Part, parts_of


@lru_cache(maxsize=1024)  # Several checks ask for the same example's texts in turn.
def normalised(text: str) -> str:
    """Return the words alone, lower-cased, with one space between them."""
    return " ".join(split(text))


def passages(example: Example) -> Iterator[tuple[str, Passage]]:
    for side, source in zip("AB", example.sources, strict=False):
        owner = f" of {side}" if len(example.sources) > 1 else ""
        for number, passage in enumerate(source.passages, 1):
            yield f"{'QA pair' if passage.question else 'review'} {number}{owner}", passage


def references(example: Example) -> Iterator[tuple[str, Part, str]]:
    for part in parts_of(example.sources):
        kind = "" if part.kind == "summary" else f"{part.kind} "
        owner = "" if part.key == part.kind else f" of {part.key.upper()}"
        for number, text in enumerate(example.references.get(part.key, ()), 1):
            yield f"{kind}reference {number}{owner}", part, text
