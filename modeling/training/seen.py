"""Knowing an entity again, by its id or, since ids differ between files, by its text."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b

from modeling.examples import Example, Source
from modeling.metrics.tokens import split

# People write shorter texts alike by chance. Past these words, copies differ in where they stop.
_OPENING_WORDS = 20
_SIZE = 8


def fingerprint(text: str) -> bytes | None:
    """Stand for a text by its first words, whatever their case, spacing and punctuation."""
    words = split(text)[:_OPENING_WORDS]
    if len(words) < _OPENING_WORDS:
        return None
    return blake2b(" ".join(words).encode(), digest_size=_SIZE).digest()


def fingerprints(texts: Iterable[str]) -> set[bytes]:
    return set(filter(None, map(fingerprint, texts)))


def fingerprints_of(source: Source) -> set[bytes]:
    # The answer leads, or all the answers to one long question would be alike.
    return fingerprints(f"{passage.text} {passage.question}" for passage in source.passages)


def entities(examples: Iterable[Example]) -> Iterator[Source]:
    return (source for example in examples for source in example.sources)


class Seen:
    def __init__(self, ids: Iterable[str] = (), packed: bytes = b"") -> None:
        self.ids = set(ids)
        # Whose each text is. None marks boilerplate, which several entities have.
        self._owners: dict[bytes, str | None] = {
            packed[at : at + _SIZE]: "" for at in range(0, len(packed), _SIZE)
        }

    @classmethod
    def of(cls, examples: Iterable[Example]) -> "Seen":
        seen = cls()
        for source in entities(examples):
            seen.add(source.id, fingerprints_of(source))
        return seen

    def add(self, entity: str, prints: set[bytes]) -> None:
        self.ids.add(entity)
        for one in prints:
            if self._owners.setdefault(one, entity) != entity:
                self._owners[one] = None

    def packed(self) -> bytes:
        """Return the fingerprints that tell an entity from the others, for storing."""
        return b"".join(sorted(one for one, owner in self._owners.items() if owner is not None))

    def touches(self, entity: str, prints: set[bytes]) -> bool:
        """Whether this might be one of the entities: a single shared text is enough."""
        return entity in self.ids or any(one in self._owners for one in prints)

    def known(self, examples: Iterable[Example]) -> list[str]:
        """Name the examples' entities that are among these."""
        found = dict.fromkeys(source.id for source in entities(examples) if self._knows(source))
        return [key if key in self.ids else f"{key} (by its text)" for key in found]

    def _knows(self, source: Source) -> bool:
        if source.id in self.ids:
            return True
        prints = fingerprints_of(source)
        # Related products share a few texts, but not most.
        return sum(self._owners.get(one) is not None for one in prints) > max(1, len(prints) / 2)
