"""Choosing the pairs of a project, and the reviews of each."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.corpus import browsing
from annotation.models import Document, Entity, Item, Project, Sentence, Side
from modeling import pairing
from modeling.errors import InputError
from modeling.formats.tables import read_columns

MAX_PAIRS_AT_ONCE = 1000
PAIR_COLUMNS = {
    f"entity {side.upper()}": [
        f"entity_{side}",
        side,
        f"hotel_{side}",
        f"id_{side}",
        f"entity_{n}",
        f"hotel_{n}",
    ]
    for n, side in enumerate("ab", start=1)
}


@dataclass(frozen=True)
class Rules:
    """Which reviews stand for an entity."""

    reviews: int = 8
    min_words: int = 50
    max_words: int = 150
    seed: int = 0

    def __str__(self) -> str:
        return f"{self.reviews} different reviews of {self.min_words} to {self.max_words} words"

    def usable(self, entity: Entity | OuterRef) -> QuerySet[Document]:
        lengths = (self.min_words, self.max_words)
        return Document.objects.filter(entity=entity, word_count__range=lengths)


@dataclass(frozen=True)
class Supply:
    """The pairs that could be proposed, and why other entities are not in them."""

    pairs: list[tuple[Entity, Entity]]
    paired_already: int
    too_few_reviews: int
    without_partner: int


def supply(project: Project, rules: Rules, *, same_region: bool = True) -> Supply:
    is_paired = Exists(Side.objects.filter(entity=OuterRef("pk")))
    usable = rules.usable(OuterRef("pk")).values("entity")
    texts = Subquery(usable.annotate(n=Count("text", distinct=True)).values("n"))
    entities = list(project.entities.filter(~is_paired).annotate(texts=Coalesce(texts, 0)))
    total = browsing.totals(project)["entities"]
    free: dict[str, Entity] = {e.key: e for e in entities if e.texts >= rules.reviews}
    if same_region and project.entities.exclude(region="").exists():
        regions = {key: entity.region.casefold() for key, entity in free.items() if entity.region}
    else:
        regions = dict.fromkeys(free, "")
    pairs = [(free[a], free[b]) for a, b in pairing.disjoint_pairs(regions, seed=rules.seed)]
    return Supply(
        pairs=pairs,
        paired_already=total - len(entities),
        too_few_reviews=len(entities) - len(free),
        without_partner=len(free) - 2 * len(pairs),
    )


@transaction.atomic
def propose(project: Project, *, count: int, same_region: bool = True, **rules: int) -> list[Item]:
    """Add up to `count` pairs of entities that are in no pair yet."""
    project.lock()
    chosen = Rules(**rules)
    pairs = supply(project, chosen, same_region=same_region).pairs[:count]
    if not pairs:
        where = " in one region" if same_region else ""
        raise InputError(f"No two unpaired entities{where} have {chosen}. Try wider limits.")
    return [add(project, a, b, chosen) for a, b in pairs]


class Directory:
    """Finds a project's entities by id, or else by name however it is cased or spaced."""

    def __init__(self, project: Project) -> None:
        self.by_key = {entity.key: entity for entity in project.entities.all()}
        self.by_name: dict[str, list[Entity]] = defaultdict(list)
        for entity in self.by_key.values():
            self.by_name[_folded(entity.name)].append(entity)

    def find(self, text: str) -> Entity:
        if not (text := text.strip()):
            raise InputError("A pair needs two entities.")
        if text in self.by_key:
            return self.by_key[text]
        match self.by_name[_folded(text)]:
            case []:
                raise InputError(f"No entity has the id or name “{text}”.")
            case [entity]:
                return entity
            case several:
                ids = ", ".join(f"“{entity.key}”" for entity in several[:5])
                raise InputError(f"Several entities are named “{text}”. Give an id instead: {ids}.")


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def exists(a: Entity, b: Entity) -> bool:
    return a != b and Item.objects.filter(sides__entity=a).filter(sides__entity=b).exists()


@transaction.atomic
def add(project: Project, a: Entity, b: Entity, rules: Rules) -> Item:
    project.lock()
    if a == b:
        raise InputError(f"{a} cannot be paired with itself.")
    if exists(a, b):
        raise InputError(f"{a} and {b} are already a pair.")
    if a.split and b.split and a.split != b.split:
        raise InputError(
            f"{a} is in the {a.split} split and {b} in the {b.split} split, "
            "so no dataset could hold this pair."
        )
    if project.items.filter(key=(key := f"{a.key}|{b.key}")).exists():
        raise InputError(f"Another pair has the id “{key}”. Give these two the other way round.")
    item = Item.objects.create(project=project, key=key, title=f"{a} vs {b}")
    for position, entity in enumerate((a, b)):
        documents = _choose_reviews(entity, rules)
        side = item.sides.create(
            position=position, entity=entity, document_ids=[document.pk for document in documents]
        )
        Sentence.objects.bulk_create(_sentences(side, documents))
    return item


def _choose_reviews(entity: Entity, rules: Rules) -> list[Document]:
    usable = rules.usable(entity).order_by("key")
    by_text: dict[str, list[int]] = defaultdict(list)
    for pk, text in usable.values_list("pk", "text"):
        by_text[text].append(pk)
    if len(by_text) < rules.reviews:
        raise InputError(f"{entity} needs {rules}, and has {len(by_text)}.")
    texts = pairing.sample_reviews(
        list(by_text), count=rules.reviews, entity=entity.key, seed=rules.seed
    )
    ids = [by_text[text][0] for text in texts]
    documents = Document.objects.in_bulk(ids)
    return [documents[pk] for pk in ids]


def _sentences(side: Side, documents: list[Document]) -> Iterable[Sentence]:
    for document in documents:
        for start, end in document.sentence_spans:
            text = document.text[start:end]
            if any(map(str.isalnum, text)):  # a stray "!!" holds no opinion to judge
                yield Sentence(side=side, document=document, start=start, end=end, text=text)


@transaction.atomic
def upload(project: Project, name: str, stream: BinaryIO, rules: Rules) -> tuple[int, int]:
    """Add every pair of a table, or none. Return how many were new and how many were there."""
    added, known, directory = 0, 0, Directory(project)
    for place, row in read_columns(name, stream, PAIR_COLUMNS):
        try:
            a, b = (directory.find(row[column]) for column in PAIR_COLUMNS)
            if exists(a, b):
                known += 1
                continue
            if added == MAX_PAIRS_AT_ONCE:
                raise InputError(f"One file can add {MAX_PAIRS_AT_ONCE:,} pairs at most.")
            add(project, a, b, rules)
            added += 1
        except InputError as error:
            raise InputError(f"{place}: {error} No pair was added.") from None
    return added, known
