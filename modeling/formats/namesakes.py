"""Entities that are known by a name, and spelled more than one way."""

from collections import defaultdict
from collections.abc import Iterable

from modeling.formats.records import Subject

Whereabouts = frozenset[str]


def is_named(subject: Subject) -> bool:
    """Say whether its key is its name, or "name (city, address)". Real ids are never merged."""
    key, name = subject.id.casefold(), subject.name.casefold()
    return bool(name) and (key == name or key.startswith(f"{name} ("))


def same_entities(known: Iterable[Subject], new: Iterable[Subject]) -> dict[str, str]:
    """Map a new key to another that differs only by letter case or by a cell left blank."""
    groups: dict[str, tuple[list[Subject], list[Subject]]] = defaultdict(lambda: ([], []))
    for side, subjects in enumerate((known, new)):
        for subject in filter(is_named, subjects):
            groups[subject.name.casefold()][side].append(subject)
    return {key: same for group in groups.values() for key, same in _within_name(*group).items()}


def _within_name(known: list[Subject], new: list[Subject]) -> dict[str, str]:
    by_key = {subject.id.casefold(): subject.id for subject in known}
    by_place = {_whereabouts(subject): subject.id for subject in known}
    known_keys = {subject.id for subject in known}
    places = {subject.id: _whereabouts(subject) for subject in new if subject.id not in known_keys}
    fullest = max([*by_place, *places.values()], key=len)
    if len(known) == 1 and all(place <= fullest for place in [*by_place, *places.values()]):
        return dict.fromkeys(places, known[0].id)
    same = {}
    for key, place in sorted(places.items(), key=lambda entry: -len(entry[1])):
        fuller = [k for p, k in by_place.items() if place < p] if len(place) < len(fullest) else []
        only = fuller[0] if len(fuller) == 1 else None
        if found := by_key.get(key.casefold()) or by_place.get(place) or only:
            same[key] = found
        else:
            by_key[key.casefold()] = by_place[place] = key
    return same


def _whereabouts(subject: Subject) -> Whereabouts:
    rest = subject.id.casefold().removeprefix(subject.name.casefold())[2:-1]
    return frozenset(f"{rest}, {subject.region.casefold()}".split(", ")) - {""}
