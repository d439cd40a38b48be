"""A version's examples as a file: one canonical line each, whose SHA-256 is the version's hash."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import orjson
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from benchmark.models import Entry, Version
from modeling.examples import Example, Origin, Passage, Rewrite, Source


def encode(example: Example) -> bytes:
    """Any change to this form changes every hash, so it does not follow the classes' fields."""
    sources = [
        [source.id, source.name, source.region, [_row(p) for p in source.passages]]
        for source in example.sources
    ]
    line = {"references": example.references, "sources": sources, "split": example.split}
    if example.raw_summary:
        line["raw_summary"] = example.raw_summary
    return orjson.dumps(line, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def _row(passage: Passage) -> list[Any]:
    rewrites = [[r.text, float(r.score), r.is_selected, r.author] for r in passage.rewrites]
    qa = [passage.question, passage.question_id, passage.question_type, passage.origin, rewrites]
    return [passage.id, passage.text, *(qa if any(qa) else [])]


def decode(line: bytes) -> Example:
    data = orjson.loads(line)
    sources = tuple(
        Source(key, name, region, tuple(map(_passage, passages)))
        for key, name, region, passages in data["sources"]
    )
    references = {part: tuple(texts) for part, texts in data["references"].items()}
    return Example(sources, references, data["split"], data.get("raw_summary", ""))


def _passage(row: list[Any]) -> Passage:
    if len(row) == 2:
        return Passage(*row)
    key, text, question, question_id, question_type, origin, written = row
    rewrites = tuple(Rewrite(*rewrite) for rewrite in written)
    return Passage(key, text, question, question_id, question_type, Origin(origin), rewrites)


def entries(version: Version, split: str = "") -> QuerySet[Entry]:
    return version.entries.filter(split=split) if split else version.entries.all()


def entries_at(version: Version, positions: list[int]) -> dict[int, Entry]:
    return {entry.position: entry for entry in version.entries.filter(position__in=positions)}


def examples(version: Version, split: str = "") -> Iterator[Example]:
    """Read one split, or all of them, in the order of their entries."""
    if first := entries(version, split).first():
        yield from _read(version, first.offset, version.sizes[split] if split else version.size)


def examples_of(version: Version, splits: Iterable[str]) -> Iterator[Example]:
    for split in splits:
        yield from examples(version, split)


def example(entry: Entry) -> Example:
    [found] = _read(entry.version, entry.offset, 1)
    return found


def _read(version: Version, offset: int, count: int) -> Iterator[Example]:
    with default_storage.open(str(version.examples_file)) as file:
        file.seek(offset)
        # Iterating over a Django file would start again from its beginning.
        yield from map(decode, islice(iter(file.readline, b""), count))
