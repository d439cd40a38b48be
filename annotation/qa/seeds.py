"""A product's seeds: the QA pairs that its summary is written from."""

from django.db.models import QuerySet

from annotation.models import Assignment, Document, Item, Seed
from annotation.task_types.base import Json
from modeling.errors import InputError
from modeling.qa.seeds import question_key


def in_use(item: Item) -> QuerySet[Seed]:
    return item.seeds.filter(fate=Seed.Fate.IN_USE).select_related("document")


def can_be_swapped(seed: Seed) -> bool:
    """A seed in use can, and so can an unusable one that nothing has replaced."""
    return seed == seed.item.seeds.filter(position=seed.position).last()


def task_key(seed: Seed) -> str:
    return str(seed.pk)


def product_heading(item: Item) -> Json:
    category = item.sides.values_list("entity__region", flat=True).get()
    return {"product": item.title, "category": category.replace("_", " ")}


def substitutes(seed: Seed) -> list[Document]:
    """Return the pairs that could take a seed's place, in the order that they are drawn.

    Another answer to its own question comes last: the question may be what was wrong with it.
    """
    item = seed.item
    others = {question_key(s.document.question) for s in in_use(item) if s != seed}
    tried = list(item.seeds.select_related("document"))
    tried_ids = {s.document_id for s in tried}
    tried_questions = {question_key(s.document.question) for s in tried}
    documents = Document.objects.in_bulk(item.preparation.usable_ids)
    usable = (
        documents[pk] for pk in item.preparation.usable_ids if seed.fate or pk != seed.document_id
    )
    return sorted(
        (document for document in usable if question_key(document.question) not in others),
        key=lambda d: (d.pk in tried_ids, question_key(d.question) in tried_questions),
    )


def replace(seed: Seed, fate: str, document_id: int | None = None) -> Seed | None:
    """Put a chosen pair, or else the next untried one, in the place of a locked item's seed."""
    options = [document.pk for document in substitutes(seed)]
    if document_id is None:
        tried = set(seed.item.seeds.values_list("document", flat=True))
        document_id = next((pk for pk in options if pk not in tried), None)
    elif document_id not in options:
        raise InputError("That pair cannot be a seed: it fails the rules or repeats a question.")
    seed.fate = seed.fate or fate
    seed.save(update_fields=["fate"])
    if document_id is None:
        return None
    return seed.item.seeds.create(position=seed.position, document_id=document_id)


def bring_back(item: Item, key: str) -> bool:
    """Use an unusable seed again, unless what replaced it has work that counts or was swapped."""
    seed = item.seeds.filter(pk=key, fate=Seed.Fate.UNUSABLE).first()
    if seed is None:
        return False
    later = item.seeds.filter(position=seed.position, pk__gt=seed.pk)
    tasks = item.tasks.filter(stage__position=0, key__in=[task_key(other) for other in later])
    is_worked_on = tasks.filter(assignments__state=Assignment.State.COUNTED).exists()
    if is_worked_on or later.filter(fate=Seed.Fate.SWAPPED).exists():
        return False
    later.delete()
    seed.fate = Seed.Fate.IN_USE
    seed.save(update_fields=["fate"])
    return True
