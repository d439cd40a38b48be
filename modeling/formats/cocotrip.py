"""CoCoTrip's pairs: with their reviews, as in dev.json, or with their ids, as in anno.json."""

import re
from collections.abc import Iterator
from typing import Any

from modeling.errors import InputError
from modeling.examples import Example, Passage, Source
from modeling.formats import limits
from modeling.formats.grids import as_text
from modeling.formats.names import id_from_text, plain, storable
from modeling.formats.objects import Objects, each_object
from modeling.formats.records import Finished

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_SUMMARIES = {"a": "entity_a_summary", "b": "entity_b_summary", "common": "common_summary"}


def first_record(fields: dict[str, Any]) -> dict[str, Any]:
    """Look inside `{split: [record, ...]}`, if that is what this is."""
    if not _is_by_split(fields):
        return fields
    return next((rows[0] for rows in fields.values() if rows and isinstance(rows[0], dict)), {})


def _is_by_split(fields: dict[str, Any]) -> bool:
    return "entity_a" not in fields and all(isinstance(rows, list) for rows in fields.values())


def matches(first: dict[str, Any]) -> bool:
    return not {"entity_a", "entity_b", *_SUMMARIES.values()}.isdisjoint(first_record(first))


def read(objects: Objects) -> Iterator[Finished]:
    words = re.findall(r"[a-z]+", objects.file.path.stem)
    named = {SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES}
    file_split = named.pop() if len(named) == 1 else ""
    for place, fields in objects.all:
        if not fields or not _is_by_split(fields):
            yield _pair(place, fields, file_split)
            continue
        for name, rows in fields.items():
            for inner_place, inner in each_object(f"{place}, {storable(name)}", rows):
                yield _pair(inner_place, inner, name)


def _pair(place: str, fields: dict[str, Any], split: str) -> Finished:
    a, b = (_source(place, fields, f"entity_{side}") for side in "ab")
    if a.id == b.id:
        raise InputError(f"{place}: entity_a and entity_b are both {a.id}.")
    references = {
        part: tuple(text for text in _texts(place, fields, key) if text.strip())
        for part, key in _SUMMARIES.items()
    }
    has_text = "entity_a_reviews" in fields
    if has_text != ("entity_b_reviews" in fields):
        raise InputError(f"{place}: only one of entity_a_reviews and entity_b_reviews is there.")
    split = _split(place, _label(place, fields, "split") or split)
    return Finished(place, Example((a, b), references, split), has_text)


def _split(place: str, name: str) -> str:
    if name and plain(name) not in SPLIT_NAMES:
        raise InputError(f"{place}: the split {storable(name)!r} is not train, dev or test.")
    return SPLIT_NAMES.get(plain(name), "")


def _source(place: str, fields: dict[str, Any], key: str) -> Source:
    entity = _label(place, fields, key)
    if not entity.strip():
        raise InputError(f"{place}: {key} is missing.")
    name, region = (_label(place, fields, f"{key}_{extra}") for extra in ("name", "region"))
    return Source(entity, name, region, _passages(place, fields, key))


def _passages(place: str, fields: dict[str, Any], key: str) -> tuple[Passage, ...]:
    ids = _texts(place, fields, f"{key}_uid") if fields.get(f"{key}_uid") else []
    if ids and f"{key}_reviews" not in fields:
        return tuple(Passage(review_id, "") for review_id in ids)
    texts = _texts(place, fields, f"{key}_reviews")
    if not any(map(str.strip, texts)):
        raise InputError(f"{place}: {key}_reviews is empty.")
    if ids and len(ids) != len(texts):
        raise InputError(f"{place}: {key} has {len(texts)} reviews and {len(ids)} review ids.")
    return tuple(map(Passage, ids or map(id_from_text, texts), texts))


def _label(place: str, fields: dict[str, Any], key: str) -> str:
    value, most = fields.get(key), limits.MAX_LABEL_CHARACTERS
    if isinstance(value, dict | list) or len(as_text(value)) > most:
        raise InputError(f"{place}: {key} must be a text of at most {most} characters.")
    return storable(as_text(value))


def _texts(place: str, fields: dict[str, Any], key: str) -> list[str]:
    if key not in fields:
        raise InputError(f"{place}: {key} is missing.")
    values = [fields[key]] if isinstance(fields[key], str) else fields[key]
    if not isinstance(values, list) or not all(isinstance(value, str | int) for value in values):
        raise InputError(f"{place}: {key} must be a list of texts.")
    texts = [storable(str(value)) for value in values]
    if any(len(text) > limits.MAX_TEXT_CHARACTERS for text in texts):
        raise InputError(
            f"{place}: {key} has a text of over {limits.MAX_TEXT_CHARACTERS:,} characters."
        )
    return texts
