"""A pair's sentences, arranged as both of its screens need them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from annotation.models import Item, Sentence, Task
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


def labelled_by_part(item: Item) -> dict[str, list[list[str]]]:
    """Return the sentences that the labels give each of a pair's summaries, by entity."""
    if not (aspects := by_aspect(item)):
        return {}
    results = item.tasks.filter(stage__key="label", state=Task.State.RESOLVED)
    common = common_ids(results.values_list("result", flat=True))

    def texts(side: int, *, is_common: bool) -> list[str]:
        shown = (sentence for aspect in aspects for sentence in aspect.sides[side])
        return [sentence["text"] for sentence in shown if (sentence["id"] in common) == is_common]

    return {
        "a": [texts(0, is_common=False)],
        "b": [texts(1, is_common=False)],
        "common": [texts(0, is_common=True), texts(1, is_common=True)],
    }


def common_ids(results: Iterable[Any]) -> set[str]:
    """A sentence that nobody was asked about has no counterpart, so it is contrastive."""
    return {key for result in results for key, label in result["labels"].items() if label == COMMON}
