"""Near-duplicate texts, found in time that grows with their number and not with its square.

Texts are sets of word triples. MinHash (Broder, 1997) puts alike ones in one bucket, and each is
then compared exactly with no more than two others for each band.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from modeling.authorship.outliers import Material, runs

ALIKE = 0.5  # Jaccard similarity: about one word in ten changed
BANDS, ROWS = 32, 3  # A pair that is just alike enough shares a bucket 98.6% of the time.
# Triples that two texts must share and that neither has from its material. People who are given
# the same material choose the same words more often.
OWN_TRIPLES, OWN_TRIPLES_IN_ONE_TASK = 10, 20
# A text that is too short for that counts if one person gave it, word for word, in so many tasks.
STOCK_TASKS, STOCK_WORDS = 3, 4

_MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=(BANDS * ROWS, 1), dtype=np.uint64) | 1


class Origin(NamedTuple):
    response: int
    piece: str
    author: int
    task: int


class Match(NamedTuple):
    text: Origin
    earlier: Origin
    similarity: float


class _Text(NamedTuple):
    origin: Origin
    triples: bytes
    own: bytes


def triples(found: Sequence[str]) -> set[int]:
    return {crc32(" ".join(run).encode()) for run in runs(found, 3)}


def _packed(hashes: set[int]) -> bytes:
    return np.fromiter(hashes, np.uint32, len(hashes)).tobytes()


def _unpacked(packed: bytes) -> set[int]:
    return set(memoryview(packed).cast("I"))


class Index:
    """Holds hashes and no text. Of two responses, the one with the lower id is the earlier."""

    def __init__(self) -> None:
        self._texts: list[_Text] = []
        self._buckets = bytearray()
        self._short: dict[tuple[int, int], list[Origin]] = defaultdict(list)
        self._material: Material | None = None
        self._given: set[int] = set()

    def add(self, origin: Origin, written: Sequence[str], material: Material) -> None:
        if material is not self._material:
            self._material, self._given = material, triples(material.words)
        found = triples(written)
        own = found - self._given
        if len(own) >= OWN_TRIPLES:
            self._texts.append(_Text(origin, packed := _packed(found), _packed(own)))
            self._buckets += _buckets(packed)
        elif len(written) >= STOCK_WORDS and _is_off_the_material(written, material):
            self._short[origin.author, hash(tuple(written))].append(origin)

    def matches(self) -> list[Match]:
        """Return each response's closest earlier text by its own author, and by anyone else."""
        best: dict[tuple[int, bool], Match] = {}
        for match in (*self._alike(), *self._stock_phrases()):
            key = match.text.response, match.text.author == match.earlier.author
            if key not in best or match.similarity > best[key].similarity:
                best[key] = match
        return sorted(best.values())

    def _alike(self) -> Iterator[Match]:
        for later, earlier in self.candidates():
            if similarity := _similarity(self._texts[later], self._texts[earlier]):
                yield Match(self._texts[later].origin, self._texts[earlier].origin, similarity)

    def candidates(self) -> Iterator[tuple[int, int]]:
        """Pair each text with the first of each of its buckets, and with the one before it."""
        size = len(self._texts)
        responses = np.array([text.origin.response for text in self._texts])
        pairs = np.empty(0, np.int64)
        for band in np.frombuffer(self._buckets, np.uint32).reshape(size, BANDS).T if size else []:
            order = np.lexsort((responses, band))
            keys = band[order]
            joins = np.flatnonzero(keys[1:] == keys[:-1]) + 1
            firsts = np.searchsorted(keys, keys[joins])
            found = [order[joins] * size + order[other] for other in (firsts, joins - 1)]
            pairs = np.union1d(pairs, np.concatenate(found))
        return (divmod(int(pair), size) for pair in pairs)

    def _stock_phrases(self) -> Iterator[Match]:
        for origins in self._short.values():
            if len({origin.task for origin in origins}) >= STOCK_TASKS:
                first = min(origins)
                yield from (
                    Match(origin, first, 1) for origin in origins if origin.task != first.task
                )


def _is_off_the_material(written: Sequence[str], material: Material) -> bool:
    """The same question, asked of several products, rightly gets the same statement."""
    return 2 * len(set(written) - set(material.words)) > len(set(written))


def _buckets(packed: bytes) -> bytes:
    hashed = _MULTIPLIERS * np.frombuffer(packed, np.uint32)  # modulo 2**64
    least = hashed.min(axis=1).reshape(BANDS, ROWS)
    return (least.sum(axis=1) >> 16).astype(np.uint32).tobytes()


def _jaccard(ours: set[int], theirs: set[int]) -> float:
    return len(ours & theirs) / len(ours | theirs)


def _similarity(text: _Text, other: _Text) -> float | None:
    similarity = _jaccard(_unpacked(text.triples), _unpacked(other.triples))
    if similarity < ALIKE or text.origin.response == other.origin.response:
        return None
    ours, theirs = _unpacked(text.own), _unpacked(other.own)
    if text.origin.task != other.origin.task:
        return similarity if len(ours & theirs) >= OWN_TRIPLES else None
    is_alike = len(ours & theirs) >= OWN_TRIPLES_IN_ONE_TASK and _jaccard(ours, theirs) >= ALIKE
    return similarity if is_alike else None
