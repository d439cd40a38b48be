"""Applying the seed rules to a corpus, and making an item of each product that has enough."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from operator import itemgetter

from django.db import transaction

from annotation import items
from annotation.models import Document, Entity, Item, Preparation, Project, Seed, SeedSurvey, Side
from modeling.progress import Progress, silent
from modeling.qa.seeds import SeedRules, draw_order, question_key, rejection

PRODUCTS_A_WRITE = 200
TOO_FEW_LISTED = 5000

# For each product and each of its questions, the indexes of its similar questions.
FindSimilar = Callable[[Sequence[Sequence[str]], Progress], list[list[list[int]]]]


@dataclass
class Product:
    entity_id: int
    questions: dict[int, str]  # by the first document that asks each
    usable_ids: list[int]  # in the order drawn
    seed_ids: list[int]  # the first drawn for each question


def by_embeddings(products: Sequence[Sequence[str]], progress: Progress) -> list[list[list[int]]]:
    from modeling.qa.similar import similar_questions  # only a worker may load torch

    return similar_questions(products, progress=progress)


def prepare(
    project: Project,
    rules: SeedRules,
    *,
    most: int | None = None,
    find_similar: FindSimilar = by_embeddings,
    progress: Progress = silent,
) -> int:
    """Replace the products that are not started by a new choice. Return how many it holds."""
    survey, products = _survey(project, rules, progress)
    if most is not None and most < len(products):
        chosen = random.Random(rules.seed).sample(range(len(products)), most)
        products = [products[index] for index in sorted(chosen)]
    similar = find_similar([list(product.questions.values()) for product in products], progress)
    items.discard_drafts(project)
    for first in range(0, len(products), PRODUCTS_A_WRITE):
        progress(first, len(products), "Saving products")
        batch = slice(first, first + PRODUCTS_A_WRITE)
        _store(project, rules, list(zip(products[batch], similar[batch], strict=True)))
    survey["rules"] = asdict(rules) | {"most": most}
    SeedSurvey.objects.update_or_create(project=project, defaults=survey)
    return len(products)


def _survey(
    project: Project, rules: SeedRules, progress: Progress
) -> tuple[dict[str, object], list[Product]]:
    under_way = Side.objects.filter(item__project=project).exclude(item__state=Item.State.DRAFT)
    entities = project.entities.exclude(pk__in=under_way.values("entity"))
    keys = dict(entities.order_by("key").values_list("pk", "key"))
    verdicts: Counter[str | None] = Counter()
    sizes, products = {}, []
    for done, (entity, pairs) in enumerate(_pairs_by_entity(list(keys))):
        progress(done, len(keys), "Applying the rules")
        judged = [(pair, rejection(pair[1], pair[2], rules)) for pair in pairs]
        verdicts.update(verdict for _, verdict in judged)
        usable = [pair for pair, verdict in judged if verdict is None]
        order = draw_order([pair[1:] for pair in usable], product=keys[entity], seed=rules.seed)
        drawn = [usable[index] for index in order]
        seed_ids = list(_first_of_each_question(drawn))
        sizes[entity] = len(seed_ids)
        if len(seed_ids) >= rules.min_seeds:
            questions = _first_of_each_question(pairs)
            products.append(Product(entity, questions, [pair[0] for pair in drawn], seed_ids))
    too_few = sorted(((e, n) for e, n in sizes.items() if n < rules.min_seeds), key=lambda r: -r[1])
    survey: dict[str, object] = {
        "pairs": verdicts.total(),
        "removed": {rule: count for rule, count in verdicts.items() if rule},
        "products": Counter(str(min(size, rules.seeds)) for size in sizes.values()),
        "too_few": too_few[:TOO_FEW_LISTED],
    }
    return survey, sorted(products, key=lambda product: keys[product.entity_id])


def _pairs_by_entity(entity_ids: list[int]) -> Iterator[tuple[int, list[tuple[int, str, str]]]]:
    """Read a batch at a time: an open cursor on SQLite would keep progress from being written."""
    for first in range(0, len(entity_ids), PRODUCTS_A_WRITE):
        documents = Document.objects.filter(entity__in=entity_ids[first : first + PRODUCTS_A_WRITE])
        rows = sorted(documents.values_list("entity", "pk", "question", "text"))
        for entity, group in groupby(rows, itemgetter(0)):
            yield entity, [row[1:] for row in group]


def _first_of_each_question(pairs: list[tuple[int, str, str]]) -> dict[int, str]:
    keys = {question: question_key(question) for question in {pair[1] for pair in pairs}}
    first: dict[str, tuple[int, str]] = {}
    for pk, question, _ in pairs:
        first.setdefault(keys[question], (pk, question))
    return dict(first.values())


@transaction.atomic
def _store(
    project: Project, rules: SeedRules, batch: list[tuple[Product, list[list[int]]]]
) -> None:
    project.lock()
    # Another run, or an import of a finished dataset, may have taken a product meanwhile.
    ids = [product.entity_id for product, _ in batch]
    free = Entity.objects.filter(sides=None).in_bulk(ids)
    batch = [(product, similar) for product, similar in batch if product.entity_id in free]
    entities = [free[product.entity_id] for product, _ in batch]
    made = Item.objects.bulk_create(
        Item(project=project, key=e.key, title=str(e)) for e in entities
    )
    sides, preparations, seeds = [], [], []
    for item, entity, (product, similar) in zip(made, entities, batch, strict=True):
        firsts = list(product.questions)
        alike = {
            pk: [firsts[i] for i in found]
            for pk, found in zip(firsts, similar, strict=True)
            if found
        }
        chosen = product.seed_ids[: rules.seeds]
        sides.append(Side(item=item, position=0, entity=entity, document_ids=chosen))
        preparations.append(Preparation(item=item, usable_ids=product.usable_ids, similar=alike))
        seeds += [Seed(item=item, position=n, document_id=pk) for n, pk in enumerate(chosen)]
    Side.objects.bulk_create(sides)
    Preparation.objects.bulk_create(preparations)
    Seed.objects.bulk_create(seeds)


def workload(project: Project) -> list[items.Workload]:
    """Return the tasks of the first two stages. The third's depend on how the first turns out."""
    rewriting, writing, _ = project.workflow_stages
    drafts = items.drafts(project)
    seeds = Seed.objects.filter(item__in=drafts, fate=Seed.Fate.IN_USE)
    return [items.Workload(rewriting, seeds.count()), items.Workload(writing, drafts.count())]
