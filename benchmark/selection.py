"""Which of a project's items make a version, in which splits, and as what examples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import Any, NamedTuple

from annotation.engine.status import unfinished
from annotation.models import Document, Item, Project, Side
from modeling.examples import SPLITS, Example, Origin, Passage, Rewrite, Source
from modeling.parts import parts_of
from modeling.qa.shuffling import shuffled
from modeling.splits import divide

_ITEMS_A_READ = 200


class Chosen(NamedTuple):
    item_id: int
    split: str


@dataclass(frozen=True)
class Selection:
    chosen: list[Chosen]  # in canonical order: by split, then by their entities' ids
    left_out: dict[int, str]  # item id to reason
    new_splits: dict[int, str]  # entity id to split, for those that had none


def select(project: Project, *, shares: Mapping[str, int], seed: int) -> Selection:
    left_out = _wordless(project) | unfinished(project)
    done = Side.objects.filter(item__project=project, item__state=Item.State.DONE)
    keys: dict[int, tuple[str, ...]] = defaultdict(tuple)
    settled, unsettled = {}, {}
    for item_id, pk, key, split in done.values_list(
        "item", "entity", "entity__key", "entity__split"
    ):
        if item_id not in left_out:
            keys[item_id] += (key,)
            if split:
                settled[key] = split
            else:
                unsettled[key] = pk

    division = divide(list(keys.values()), settled=settled, shares=shares, seed=seed)
    item_ids = {entities: item_id for item_id, entities in keys.items()}
    for entities, (one, other) in division.bridges.items():
        left_out[item_ids[entities]] = f"Would bridge two splits: {one} and {other}"
    ordered = sorted(division.splits.items(), key=lambda pair: (SPLITS.index(pair[1]), pair[0]))
    return Selection(
        chosen=[Chosen(item_ids[entities], split) for entities, split in ordered],
        left_out=left_out,
        new_splits={unsettled[k]: split for ks, split in ordered for k in ks if k in unsettled},
    )


def _wordless(project: Project) -> dict[int, str]:
    """Find items with no reference at all, which would take a split for good and score nothing."""
    written = project.items.filter(state=Item.State.DONE, is_imported=False)
    return {
        pk: "All of its references are empty"
        for pk, references in written.values_list("pk", "references").iterator()
        if not any(text.strip() for texts in (references or {}).values() for text in texts)
    }


def load(chosen: list[Chosen]) -> Iterator[tuple[Item, Example]]:
    for start in range(0, len(chosen), _ITEMS_A_READ):
        batch = chosen[start : start + _ITEMS_A_READ]
        items = Item.objects.in_bulk([item_id for item_id, _ in batch])
        sources = _sources(items)
        for item_id, split in batch:
            yield items[item_id], _example(items[item_id], sources[item_id], split)


def _sources(items: dict[int, Item]) -> dict[int, list[Source]]:
    sides = list(Side.objects.filter(item__in=list(items)).select_related("entity"))
    documents = Document.objects.defer("sentence_spans").in_bulk(
        {pk for side in sides for pk in side.document_ids}
    )
    sources = defaultdict(list)
    for side in sides:
        own = [documents[pk] for pk in side.document_ids]
        labels = (items[side.item_id].extras or {}).get("passages") or [{}] * len(own)
        passages = tuple(starmap(_passage, zip(own, labels, strict=True)))
        entity = side.entity
        sources[side.item_id].append(Source(entity.key, entity.name, entity.region, passages))
    return sources


def _passage(document: Document, labels: dict[str, Any]) -> Passage:
    return Passage(
        id=document.key,
        text=document.text,
        question=document.question,
        question_id=document.question_id,
        question_type=document.question_type,
        origin=Origin(labels.get("origin", "")),
        rewrites=tuple(Rewrite(**rewrite) for rewrite in labels.get("rewrites", ())),
    )


def _example(item: Item, sources: list[Source], split: str) -> Example:
    written = item.references or {}
    references = {
        part.key: tuple(text for text in written.get(part.key, ()) if text.strip())
        for part in parts_of(sources)
    }
    example = Example(tuple(sources), references, split, (item.extras or {}).get("raw_summary", ""))
    # An imported dataset keeps its order, so that the audit can find a leak in it.
    return example if item.is_imported else shuffled(example)
