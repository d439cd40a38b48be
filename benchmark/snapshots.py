"""A version's examples as a file: one canonical line each, whose SHA-256 is the version's hash."""

from collections.abc import Iterator
from itertools import islice

import orjson
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from benchmark.models import Entry, Version
from modeling.examples import Example, Passage, Source


def encode(example: Example) -> bytes:
    """Any change to this form changes every hash, so it does not follow the classes' fields."""
    sources = [
        [source.id, source.name, source.region, [[p.id, p.text] for p in source.passages]]
        for source in example.sources
    ]
    line = {"references": example.references, "sources": sources, "split": example.split}
    return orjson.dumps(line, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def decode(line: bytes) -> Example:
    data = orjson.loads(line)
    sources = tuple(
        Source(key, name, region, tuple(Passage(*passage) for passage in passages))
        for key, name, region, passages in data["sources"]
    )
    references = {part: tuple(texts) for part, texts in data["references"].items()}
    return Example(sources, references, data["split"])


def entries(version: Version, split: str = "") -> QuerySet[Entry]:
    return version.entries.filter(split=split) if split else version.entries.all()


def examples(version: Version, split: str = "") -> Iterator[Example]:
    """Read one split, or all of them, in the order of their entries."""
    if first := entries(version, split).first():
        yield from _read(version, first.offset, version.sizes[split] if split else version.size)


def example(entry: Entry) -> Example:
    [found] = _read(entry.version, entry.offset, 1)
    return found


def _read(version: Version, offset: int, count: int) -> Iterator[Example]:
    with default_storage.open(str(version.examples_file)) as file:
        file.seek(offset)
        # Iterating over a Django file would start again from its beginning.
        yield from map(decode, islice(iter(file.readline, b""), count))
