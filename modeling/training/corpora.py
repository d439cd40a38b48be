"""The corpus of self-supervised training, less the benchmark's own entities."""

import hashlib
from collections.abc import Callable, Iterable, Iterator

import orjson

from modeling.progress import Progress, silent
from modeling.summarizers.base import Texts
from modeling.training.seen import Seen, fingerprints

Corpus = Callable[[], Iterable[tuple[str, Texts]]]  # yields each entity's id and reviews


class Screened:
    """Reads the corpus once, to learn which entities may be used and to hash them."""

    def __init__(self, corpus: Corpus, benchmark: Seen, progress: Progress = silent) -> None:
        self._corpus = corpus
        self.kept = Seen()
        self.left_out: list[str] = []
        digest = hashlib.sha256()
        for done, (entity, reviews) in enumerate(corpus()):
            progress(done, None, "Reading the corpus")
            prints = fingerprints(reviews)
            if benchmark.touches(entity, prints):
                self.left_out.append(entity)
            else:
                self.kept.add(entity, prints)
                digest.update(orjson.dumps([entity, reviews]))
        self.hash = digest.hexdigest()

    def __call__(self) -> Iterator[Texts]:
        # By the list of those kept, so that an entity imported meanwhile stays out.
        return (reviews for entity, reviews in self._corpus() if entity in self.kept.ids)
