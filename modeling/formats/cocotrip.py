"""CoCoTrip's pairs: with their reviews, as in dev.json, or with their ids, as in anno.json."""

from collections.abc import Iterator
from typing import Any

from modeling.errors import InputError
from modeling.examples import Example, Passage, Source
from modeling.formats import fields
from modeling.formats.kinds import REVIEWS
from modeling.formats.names import id_from_text, storable
from modeling.formats.objects import Objects, each_object
from modeling.formats.records import Finished

KIND = REVIEWS

_SUMMARIES = {"a": "entity_a_summary", "b": "entity_b_summary", "common": "common_summary"}


def first_record(record: dict[str, Any]) -> dict[str, Any]:
    """Look inside `{split: [record, ...]}`, if that is what this is."""
    if not _is_by_split(record):
        return record
    return next((rows[0] for rows in record.values() if rows and isinstance(rows[0], dict)), {})


def _is_by_split(record: dict[str, Any]) -> bool:
    return "entity_a" not in record and all(isinstance(rows, list) for rows in record.values())


def matches(first: dict[str, Any]) -> bool:
    return not {"entity_a", "entity_b", *_SUMMARIES.values()}.isdisjoint(first_record(first))


def read(objects: Objects) -> Iterator[Finished]:
    file_split = fields.split_of_file(objects.file.path)
    for place, record in objects.all:
        if not record or not _is_by_split(record):
            yield _pair(place, record, file_split)
            continue
        for name, rows in record.items():
            for inner_place, inner in each_object(f"{place}, {storable(name)}", rows):
                yield _pair(inner_place, inner, name)


def _pair(place: str, record: dict[str, Any], split: str) -> Finished:
    a, b = (_source(place, record, f"entity_{side}") for side in "ab")
    if a.id == b.id:
        raise InputError(f"{place}: entity_a and entity_b are both {a.id}.")
    references = {part: fields.summaries(place, record, key) for part, key in _SUMMARIES.items()}
    has_text = "entity_a_reviews" in record
    if has_text != ("entity_b_reviews" in record):
        raise InputError(f"{place}: only one of entity_a_reviews and entity_b_reviews is there.")
    split = fields.split_called(place, fields.label(place, record, "split") or split)
    return Finished(place, Example((a, b), references, split), has_text)


def _source(place: str, record: dict[str, Any], key: str) -> Source:
    entity = fields.label(place, record, key)
    if not entity.strip():
        raise InputError(f"{place}: {key} is missing.")
    name, region = (fields.label(place, record, f"{key}_{extra}") for extra in ("name", "region"))
    return Source(entity, name, region, _passages(place, record, key))


def _passages(place: str, record: dict[str, Any], key: str) -> tuple[Passage, ...]:
    ids = fields.texts(place, record, f"{key}_uid") if record.get(f"{key}_uid") else []
    if ids and f"{key}_reviews" not in record:
        return tuple(Passage(review_id, "") for review_id in ids)
    texts = fields.texts(place, record, f"{key}_reviews")
    if not any(map(str.strip, texts)):
        raise InputError(f"{place}: {key}_reviews is empty.")
    if ids and len(ids) != len(texts):
        raise InputError(f"{place}: {key} has {len(texts)} reviews and {len(ids)} review ids.")
    return tuple(map(Passage, ids or map(id_from_text, texts), texts))
