"""Finished datasets, read with no project."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from modeling.errors import InputError
from modeling.examples import Example, Passage, Source
from modeling.formats import release
from modeling.formats.corpus import contents
from modeling.formats.files import open_paths
from modeling.formats.grids import Table
from modeling.formats.names import listed
from modeling.formats.records import Finished, Note, Record, Release, Review, Skipped, Subject


def read_examples(paths: Sequence[Path], *, allow_leaks: bool = False) -> list[Example]:
    """Return the examples in these files, folders or archives, in their order and each once.

    An entity that is in two splits is refused, unless `allow_leaks` leaves that to the caller.
    """
    found: list[Finished] = []
    reviews: dict[tuple[str, str], Review] = {}
    released = Release()
    tables = []
    for content in contents(open_paths(paths)):
        if isinstance(content, Table):
            tables.append(f" {content.name} has the columns: {listed(content.columns)}.")
        elif not isinstance(content, Note):
            for record in content[1]:
                if isinstance(record, Finished):
                    found.append(record)
                elif isinstance(record, Release):
                    released.add(record)
                elif review := _review_in(record):
                    reviews.setdefault((review.subject.id, review.as_passage().id), review)
    if released.summaries:
        found += _released_products(released, reviews.values(), found)
    if not found:
        raise InputError(
            f"{listed([str(path) for path in paths])}: there is no finished dataset here, "
            f"such as CoCoTrip's or CoQASum's files or an export.{''.join(tables[:1])}"
        )
    found = each_once(found)
    if not allow_leaks:
        _check_splits(found)
    return _joined(found, reviews)


def _released_products(
    released: Release, pairs: Iterable[Review], found: Sequence[Finished]
) -> list[Finished]:
    """Join the release to the pairs. A product that is also there finished is left as it is."""
    subjects: dict[str, Subject] = {}
    passages = defaultdict(list)
    for pair in pairs:
        product = subjects.setdefault(pair.subject.id, pair.subject)
        passages[product].append(pair.as_passage())
    products = [Source(p.id, p.name, p.region, tuple(own)) for p, own in passages.items()]
    products += [finished.example.sources[0] for finished in found]
    known = {finished.example.id for finished in found}
    joined, _ = release.join(released, products)
    return [finished for finished in joined if finished.example.id not in known]


def _check_splits(found: Iterable[Finished]) -> None:
    splits: dict[str, str] = {}
    for finished in found:
        split = finished.example.split
        for source in finished.example.sources:
            if split and splits.setdefault(source.id, split) != split:
                raise in_two_splits(finished, f"entity {source.id}", splits[source.id])


def in_two_splits(finished: Finished, entity: str, earlier: str) -> InputError:
    return InputError(
        f"{finished.place}: this is in {finished.example.split}, but the {entity} is already in "
        f"{earlier}. It must stay in one split, or models are scored on what they were trained on."
    )


def _review_in(record: Record) -> Review | None:
    if isinstance(record, Skipped):
        return record.review
    return record if isinstance(record, Review) else None


def each_once(found: Iterable[Finished]) -> list[Finished]:
    """Merge the copies of an example, as in dev.json and anno.json, keeping the one with text."""
    kept: dict[str, Finished] = {}
    for new in sorted(found, key=lambda finished: not finished.has_text):
        old = kept.setdefault(new.example.id, new)
        if old is not new and (difference := _difference(old, new)):
            raise InputError(
                f"{new.place}: {new.example.id} is also at {old.place}, with {difference}."
            )
        if new.example.split and not old.example.split:
            kept[new.example.id] = replace(
                old, example=replace(old.example, split=new.example.split)
            )
    return list(kept.values())


def _difference(old: Finished, new: Finished) -> str:
    if old.example.references != new.example.references:
        return "other summaries"
    if len({old.example.split, new.example.split} - {""}) > 1:
        return "another split"
    if old.has_text == new.has_text and _passages(old) != _passages(new):
        return "other reviews" if len(new.example.sources) > 1 else "other QA pairs or rewrites"
    return ""


def _passages(finished: Finished) -> list[Counter[tuple[object, ...]]]:
    return [
        Counter((p.text or p.id, p.question, p.rewrites) for p in source.passages)
        for source in finished.example.sources
    ]


class MissingReviews:
    """Gathers the reviews that examples name by id and nobody has supplied."""

    def __init__(self) -> None:
        self._place = ""
        self._by_entity: dict[str, list[str]] = {}

    def add(self, finished: Finished, present: Container[tuple[str, str]]) -> bool:
        """Say whether the example lacks any. `present` holds (entity id, review id)."""
        lacks_any = False
        for source in finished.example.sources:
            if absent := [p.id for p in source.passages if (source.id, p.id) not in present]:
                self._by_entity[source.id] = absent
                self._place = self._place or finished.place
                lacks_any = True
        return lacks_any

    def raise_if_any(self) -> None:
        if not self._by_entity:
            return
        hotels = list(self._by_entity)
        count = sum(map(len, self._by_entity.values()))
        others = f" The other hotels are {listed(hotels[1:], 100)}." if hotels[1:] else ""
        raise InputError(
            f"{self._place}: this file names its reviews by id, and lacks the text of {count:,}. "
            f"Give the hotels' TripAdvisor files with it. Hotel {hotels[0]} lacks "
            f"{listed(self._by_entity[hotels[0]])}.{others}"
        )


def _joined(found: list[Finished], reviews: Mapping[tuple[str, str], Review]) -> list[Example]:
    missing = MissingReviews()
    for finished in found:
        if not finished.has_text:
            missing.add(finished, reviews)
    missing.raise_if_any()

    def with_text(source: Source) -> Source:
        own = [reviews[source.id, passage.id] for passage in source.passages]
        hotel, passages = own[0].subject, tuple(Passage(r.id, r.text) for r in own)
        return Source(source.id, source.name or hotel.name, source.region or hotel.region, passages)

    return [
        f.example
        if f.has_text
        else replace(f.example, sources=tuple(map(with_text, f.example.sources)))
        for f in found
    ]
