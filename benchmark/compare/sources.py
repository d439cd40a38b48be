"""Which of an entity's documents a system reads. It may have thousands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.comparative.pairs import Rules
from annotation.models import Document, Entity, Item, Side
from modeling.errors import InputError
from modeling.examples import Example, Passage, Source
from modeling.pairing import sample_reviews
from modeling.qa.seeds import SeedRules, draw_order, question_key, rejection

ANSWERS_A_QUESTION = 20


@dataclass(frozen=True)
class Selection:
    entity_id: int
    document_ids: list[int]  # in reading order
    rule: str  # how they were chosen, as people read it


def of_pair(a: Entity, b: Entity) -> list[Selection]:
    if a == b:
        raise InputError(f"{a} cannot be compared with itself. Choose two different entities.")
    return [_as_in_a_pair(one, other) or _sample(one) for one, other in ((a, b), (b, a))]


def of_product(product: Entity) -> list[Selection]:
    # Until a product is finished, its side holds only seeds.
    finished = product.sides.filter(item__state=Item.State.DONE).first()
    if finished and finished.document_ids:
        return [Selection(product.pk, finished.document_ids, "those of its benchmark example")]
    return [_threads(product)]


def _as_in_a_pair(entity: Entity, partner: Entity) -> Selection | None:
    """An entity in several pairs may have other reviews in each. Theirs together comes first."""
    sides = entity.sides.exclude(item__state=Item.State.WITHDRAWN).order_by("pk")
    together = sides.filter(item__in=Side.objects.filter(entity=partner).values("item"))
    side = together.first() or sides.first()
    if side and side.document_ids:
        return Selection(entity.pk, side.document_ids, "those of its pair in this project")
    return None


def _sample(entity: Entity) -> Selection:
    """Sample as a new pair would. Where that would be refused, take the nearest in length."""
    rules = Rules()
    rows = entity.documents.order_by("-key").values_list("text", "pk", "word_count")
    ids = {text: pk for text, pk, _ in rows}
    if not ids:
        raise InputError(f"{entity} has no reviews to summarize.")
    misses = {text: max(rules.min_words - n, n - rules.max_words, 0) for text, _, n in rows}
    usable = [text for text, miss in misses.items() if not miss]
    lengths = f"{rules.min_words} to {rules.max_words} words"
    if len(usable) >= rules.reviews:
        texts = sample_reviews(usable, count=rules.reviews, entity=entity.key, seed=rules.seed)
        rule = f"a fixed sample of those with {lengths}, as for a new pair"
    else:
        texts = sorted(misses, key=lambda text: (misses[text], text))[: rules.reviews]
        rule = f"the different ones nearest to {lengths}"
    return Selection(entity.pk, [ids[text] for text in texts], rule)


def _threads(product: Entity) -> Selection:
    """Draw questions as seeds are drawn, then others if there are too few, with their answers."""
    rules = SeedRules()
    rows = list(product.documents.order_by("pk").values_list("pk", "question", "text"))
    if not rows:
        raise InputError(f"{product} has no QA pairs to summarize.")
    order = draw_order([row[1:] for row in rows], product=product.key, seed=rules.seed)
    order.sort(key=lambda index: rejection(*rows[index][1:], rules) is not None)
    threads = defaultdict(list)
    for pk, question, _ in map(rows.__getitem__, order):
        threads[question_key(question)].append(pk)
    drawn = list(threads.values())[: rules.seeds]
    ids = sorted(pk for thread in drawn for pk in thread[:ANSWERS_A_QUESTION])
    rule = (
        f"a fixed sample of up to {rules.seeds} questions, drawn as seeds are, "
        f"with up to {ANSWERS_A_QUESTION} answers each"
    )
    return Selection(product.pk, ids, rule)


def load(selections: Sequence[Selection]) -> Example:
    entities = Entity.objects.in_bulk([selection.entity_id for selection in selections])
    wanted = {pk for selection in selections for pk in selection.document_ids}
    documents = Document.objects.only("key", "text", "question").in_bulk(wanted)
    if len(documents) < len(wanted):
        raise InputError("Some of what was to be read has been removed from the corpus.")
    sources = []
    for selection in selections:
        entity, own = (
            entities[selection.entity_id],
            map(documents.__getitem__, selection.document_ids),
        )
        passages = tuple(Passage(each.key, each.text, each.question) for each in own)
        sources.append(Source(entity.key, entity.name, entity.region, passages))
    return Example(tuple(sources), references={})
