"""A pair's sentences, arranged as both of its screens need them."""

from dataclasses import dataclass, field
from typing import Any

from annotation.models import Item, Sentence
from modeling.keywords import content_words

COMMON, CONTRASTIVE = "common", "contrastive"
Shown = dict[str, Any]  # a sentence as a payload holds it


@dataclass
class AspectGroup:
    id: int
    name: str
    sides: tuple[list[Shown], list[Shown]] = field(default_factory=lambda: ([], []))


def entity_names(item: Item) -> list[str]:
    return [str(side.entity) for side in item.sides.select_related("entity")]


def by_aspect(item: Item) -> list[AspectGroup]:
    """Return the aspects that the pair has sentences on, in the project's order."""
    rows = Sentence.objects.filter(side__item=item).order_by("aspect__position", "pk")
    groups: dict[int, AspectGroup] = {}
    for aspect, name, side, pk, text, document, start, end in rows.values_list(
        "aspect", "aspect__name", "side__position", "pk", "text", "document", "start", "end"
    ):
        groups.setdefault(aspect, AspectGroup(aspect, name)).sides[side].append(
            {
                "id": str(pk),
                "text": text,
                "source": f"{document}/{start}-{end}",
                "words": " ".join(content_words(text)),
            }
        )
    return list(groups.values())
