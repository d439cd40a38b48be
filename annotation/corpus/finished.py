"""Storing a finished dataset's examples as items that need no work."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import prefetch_related_objects

from annotation.corpus.storing import in_batches, skip
from annotation.models import Document, Entity, Import, Item, Side
from annotation.workflows.base import Words
from modeling.errors import InputError
from modeling.examples import SPLITS, Example
from modeling.formats.datasets import MissingReviews, in_two_splits
from modeling.formats.records import Finished

DUPLICATE = "The same {} has already been imported"


def store_finished(record: Import, examples: Sequence[Finished], words: Words) -> None:
    """Add the examples, whose documents are stored by now. Any clash raises an InputError."""
    missing = MissingReviews()
    for batch in in_batches(examples, 200):
        writer = _Batch(record, batch, words)
        for finished in batch:
            writer.add(finished, missing)
        writer.save()
    missing.raise_if_any()


def _turned(example: Example) -> str:
    return "|".join(source.id for source in reversed(example.sources))


def _extras(example: Example) -> dict[str, Any] | None:
    if len(example.sources) > 1:
        return None
    passages = [
        {"origin": passage.origin, "rewrites": list(map(asdict, passage.rewrites))}
        for passage in example.sources[0].passages
    ]
    return {"raw_summary": example.raw_summary, "passages": passages}


def _rewrites(extras: dict[str, Any] | None) -> set[str]:
    passages = extras["passages"] if extras else []
    return {rewrite["text"] for passage in passages for rewrite in passage["rewrites"]}


class _Batch:
    """Loads what some examples refer to, and writes them, in a few queries."""

    def __init__(self, record: Import, batch: Sequence[Finished], words: Words) -> None:
        self.record, self.words = record, words
        project = record.project
        keys = [source.id for finished in batch for source in finished.example.sources]
        self.entities = {entity.key: entity for entity in project.entities.filter(key__in=keys)}
        self.by_digest: dict[tuple[str, str], int] = {}
        self.by_key: dict[tuple[str, str], int] = {}
        documents = Document.objects.filter(entity__in=self.entities.values()).order_by("pk")
        for pk, entity, key, digest in documents.values_list("pk", "entity__key", "key", "digest"):
            self.by_digest[entity, digest] = pk
            self.by_key.setdefault((entity, key), pk)
        item_keys = [key for f in batch for key in (f.example.id, _turned(f.example))]
        self.items = {item.key: item for item in project.items.filter(key__in=item_keys)}
        prefetch_related_objects(list(self.items.values()), "sides")
        self.new_items: list[Item] = []
        self.new_sides: list[Side] = []
        self.duplicates: list[tuple[str, str, None]] = []

    def add(self, finished: Finished, missing: MissingReviews) -> None:
        example = finished.example
        if len(example.sources) > 1 and _turned(example) in self.items:
            raise self._clash(finished, "the other way round")
        if item := self.items.get(example.id):
            self._check_same(item, finished)
            self.duplicates.append((finished.place, DUPLICATE.format(self.words.item), None))
        elif finished.has_text or not missing.add(finished, self.by_key):
            self._add_item(finished)
        self._set_splits(finished)

    def _document_ids(self, finished: Finished) -> list[list[int]]:
        index = self.by_digest if finished.has_text else self.by_key
        return [
            [index[source.id, p.text if finished.has_text else p.id] for p in source.passages]
            for source in finished.example.sources
        ]

    def _check_same(self, item: Item, finished: Finished) -> None:
        if item.state != Item.State.DONE:
            raise self._clash(finished, f"marked “{item.get_state_display()}”")
        stored = (item.references or {}).items()
        written = {part: tuple(text for text in texts if text.strip()) for part, texts in stored}
        if written != finished.example.references:
            raise self._clash(finished, "with other summaries")
        sides = [set(side.document_ids) for side in item.sides.all()]
        is_exact = finished.has_text and not finished.is_joined
        if is_exact and sides != [set(ids) for ids in self._document_ids(finished)]:
            document = self.words.document
            raise self._clash(finished, f"with other {document}s or {document} ids")
        if _rewrites(_extras(finished.example)) - _rewrites(item.extras):
            raise self._clash(finished, "without these rewrites")

    def _add_item(self, finished: Finished) -> None:
        example = finished.example
        entities = [self.entities[source.id] for source in example.sources]
        item = self.items[example.id] = Item(
            project=self.record.project,
            key=example.id,
            title=" vs ".join(map(str, entities)),
            state=Item.State.DONE,
            is_imported=True,
            references={part: list(texts) for part, texts in example.references.items()},
            extras=_extras(example),
        )
        self.new_items.append(item)
        for at, ids in enumerate(self._document_ids(finished)):
            self.new_sides.append(
                Side(item=item, position=at, entity=entities[at], document_ids=ids)
            )

    def _set_splits(self, finished: Finished) -> None:
        split = finished.example.split
        for source in finished.example.sources:
            if not split or (entity := self.entities.get(source.id)) is None:
                continue
            if entity.split not in ("", split):
                raise in_two_splits(finished, f"{self.words.entity} {source.id}", entity.split)
            entity.split = split

    def save(self) -> None:
        Item.objects.bulk_create(self.new_items)
        Side.objects.bulk_create(self.new_sides)
        for split in SPLITS:
            ids = [entity.pk for entity in self.entities.values() if entity.split == split]
            Entity.objects.filter(pk__in=ids, split="").update(split=split)
        self.record.items += len(self.new_items)
        skip(self.record, self.duplicates)

    def _clash(self, finished: Finished, how: str) -> InputError:
        return InputError(
            f"{finished.place}: the {self.words.item} {finished.example.id} is already in this "
            f"project, {how}. Take it out of the file, or import the file into a new project."
        )
