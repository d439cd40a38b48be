"""Storing a finished dataset's examples as items that need no work."""

from collections.abc import Sequence

from django.db.models import prefetch_related_objects

from annotation.corpus.storing import in_batches, skip
from annotation.models import Document, Entity, Import, Item, Side
from modeling.errors import InputError
from modeling.examples import SPLITS, Example
from modeling.formats.datasets import MissingReviews
from modeling.formats.records import Finished

DUPLICATE = "The same pair has already been imported"


def store_finished(record: Import, examples: Sequence[Finished]) -> None:
    """Add the examples, whose reviews are stored by now. Any clash raises an InputError."""
    missing = MissingReviews()
    for batch in in_batches(examples, 200):
        writer = _Batch(record, batch)
        for finished in batch:
            writer.add(finished, missing)
        writer.save()
    missing.raise_if_any()


def _turned(example: Example) -> str:
    return "|".join(source.id for source in reversed(example.sources))


class _Batch:
    """Loads what some examples refer to, and writes them, in a few queries."""

    def __init__(self, record: Import, batch: Sequence[Finished]) -> None:
        self.record = record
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
        if _turned(example) in self.items:
            raise _clash(finished, "the other way round")
        if item := self.items.get(example.id):
            self._check_same(item, finished)
            self.duplicates.append((finished.place, DUPLICATE, None))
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
            raise _clash(finished, f"marked “{item.get_state_display()}”")
        stored = (item.references or {}).items()
        written = {part: tuple(text for text in texts if text.strip()) for part, texts in stored}
        if written != finished.example.references:
            raise _clash(finished, "with other summaries")
        sides = [sorted(side.document_ids) for side in item.sides.all()]
        if finished.has_text and sides != [sorted(ids) for ids in self._document_ids(finished)]:
            raise _clash(finished, "with other reviews or review ids")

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
                raise InputError(
                    f"{finished.place}: this pair is in {split}, but its entity {source.id} is "
                    f"already in {entity.split}. An entity stays in one split, so that no model is "
                    "scored on what it was trained on. Correct the file, or use a new project."
                )
            entity.split = split

    def save(self) -> None:
        Item.objects.bulk_create(self.new_items)
        Side.objects.bulk_create(self.new_sides)
        for split in SPLITS:
            ids = [entity.pk for entity in self.entities.values() if entity.split == split]
            Entity.objects.filter(pk__in=ids, split="").update(split=split)
        self.record.items += len(self.new_items)
        skip(self.record, self.duplicates)


def _clash(finished: Finished, how: str) -> InputError:
    return InputError(
        f"{finished.place}: the pair {finished.example.id} is already in this project, {how}. "
        "Take it out of the file, or import the file into a new project."
    )
