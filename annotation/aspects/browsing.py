"""Finding and counting the sentences of a project's pairs."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from annotation.items import drafts
from annotation.models import Aspect, Item, Project, Sentence

SHOWN_STATES = (Item.State.DRAFT, Item.State.ACTIVE, Item.State.DONE)
NEWEST_PAIRS = 100


@dataclass(frozen=True)
class Bar:
    aspect: Aspect
    counts: list[int]  # one in all or, for one pair, one for each side
    share: float


def pairs(project: Project) -> QuerySet[Item]:
    return project.items.filter(state__in=SHOWN_STATES, is_imported=False).order_by("pk")


def newest_pairs(project: Project) -> QuerySet[Item]:
    # As an exclusion, so that the database reads the newest first and need not sort them all.
    shown = project.items.exclude(state=Item.State.WITHDRAWN).filter(is_imported=False)
    return shown.order_by("-pk")[:NEWEST_PAIRS]


def pairs_at_hand(project: Project) -> QuerySet[Item]:
    """Return the pairs that a lead is likely to want: those not started, and the newest."""
    return Item.objects.filter(Q(pk__in=drafts(project)) | Q(pk__in=newest_pairs(project)))


def find(
    project: Project, *, pair: Item | None = None, words: str = "", at_hand: bool = False
) -> QuerySet[Sentence]:
    among = pairs_at_hand(project) if at_hand else pairs(project)
    sentences = Sentence.objects.filter(side__item__in=[pair] if pair else among)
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
