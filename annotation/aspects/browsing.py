"""Finding and counting the sentences of a project's pairs."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, F, QuerySet

from annotation.models import Aspect, Item, Project, Sentence

SHOWN_STATES = (Item.State.DRAFT, Item.State.ACTIVE, Item.State.DONE)


@dataclass(frozen=True)
class Bar:
    aspect: Aspect
    counts: list[int]  # one in all or, for one pair, one for each side
    share: float


def pairs(project: Project) -> QuerySet[Item]:
    return project.items.filter(state__in=SHOWN_STATES, is_imported=False).order_by("pk")


def find(project: Project, *, pair: Item | None = None, words: str = "") -> QuerySet[Sentence]:
    sentences = Sentence.objects.filter(side__item__in=[pair] if pair else pairs(project))
    for word in words.split():
        sentences = sentences.filter(text__icontains=word)
    return sentences


def listed(
    sentences: QuerySet[Sentence], *, aspect: Aspect | None, view: str
) -> QuerySet[Sentence]:
    if aspect:
        sentences = sentences.filter(aspect=aspect)
    if view == "moved":
        sentences = sentences.exclude(move=None)
    if view == "unsure":
        sentences = sentences.filter(side__item__state=Item.State.DRAFT)
        return sentences.order_by(F("confidence").asc(nulls_last=True), "pk")
    return sentences.order_by("pk")


def bars(project: Project, sentences: QuerySet[Sentence], *, by_side: bool) -> list[Bar]:
    rows = sentences.exclude(aspect=None).values_list("aspect", "side__position")
    counts = Counter({(aspect, side): n for aspect, side, n in rows.annotate(n=Count("pk"))})
    found = []
    for aspect in project.aspects.defer("examples"):
        sides = [counts[aspect.pk, 0], counts[aspect.pk, 1]]
        share = sum(sides) / (counts.total() or 1)
        found.append(Bar(aspect, sides if by_side else [sum(sides)], share))
    return found
