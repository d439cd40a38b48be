"""The seeded sample of examples that the ROUGE checks read, stemmed once for all of them."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from statistics import fmean

from modeling.audit.findings import Place
from modeling.examples import Example
from modeling.metrics import rouge
from modeling.metrics.rouge import Counted, Rouge
from modeling.metrics.tokens import stems
from modeling.parts import parts_of
from modeling.qa.shuffling import by_question

SIZE = 300
DRAWS = 7  # random picks for each example

Stems = Sequence[str]


@dataclass(frozen=True, slots=True)
class Target:
    """One summary to be made: what it rests on, and its references."""

    sources: list[list[Stems]]  # each entity's passages, in order
    answers: list[list[Stems]]  # each question's answers, in order
    references: list[Counted]

    def score(self, passages: Iterable[Stems]) -> Rouge:
        return rouge.score_counted(list(chain(*passages)), self.references)


Summarize = Callable[[Target], Iterable[Stems]]


@dataclass(frozen=True, slots=True)
class Unit:
    """One example's summaries of one kind, which count as one observation."""

    place: Place
    targets: list[Target]

    def score(self, summarize: Summarize) -> Rouge:
        return rouge.mean(target.score(summarize(target)) for target in self.targets)

    def trial(self, first: Summarize, chance: Summarize) -> "Trial":
        return Trial(self, self.score(first), [self.score(chance) for _ in range(DRAWS)])


@dataclass(frozen=True, slots=True)
class Trial:
    """What a unit scores from the text that comes first, and from text picked at random."""

    unit: Unit
    first: Rouge
    draws: list[Rouge]

    @property
    def chance(self) -> Rouge:
        return rouge.mean(self.draws)

    @property
    def gain(self) -> float:
        return fmean(self.first) - fmean(self.chance)


@dataclass(frozen=True, slots=True)
class Group:
    """The sample's summaries of one kind. Kinds are always scored apart."""

    kind: str
    units: list[Unit]
    length: int  # of its mean reference, in words
    openings: list[Trial]  # That many words from the start, in order and shuffled.


def draw(examples: Iterable[Example], seed: int) -> list[Example]:
    """Read every example and keep SIZE of them. Their order does not affect which."""

    def rank(example: Example) -> bytes:
        return hashlib.sha256(ascii(("audit", seed, example.id)).encode()).digest()

    return heapq.nsmallest(SIZE, examples, key=rank)


def by_kind(examples: Iterable[Example], rng: Random) -> list[Group]:
    units: dict[str, list[Unit]] = defaultdict(list)
    for example in examples:
        for kind, targets in _targets(example).items():
            units[kind].append(Unit(Place.of(example), targets))
    kinds = sorted(units, reverse=True)  # Contrastive before common, as everywhere else.
    return [_group(kind, units[kind], rng) for kind in kinds]


def _targets(example: Example) -> dict[str, list[Target]]:
    sources: list[list[Stems]] = [[stems(p.text) for p in s.passages] for s in example.sources]
    questions = by_question(example.sources[0].passages) if example.is_product else {}
    answers: list[list[Stems]] = [[stems(p.text) for p in own] for own in questions.values()]
    targets = defaultdict(list)
    for part in parts_of(sources):
        if references := [rouge.count(text) for text in example.references.get(part.key, ())]:
            targets[part.kind].append(Target(part.pick(sources), answers, references))
    return targets


def _group(kind: str, units: list[Unit], rng: Random) -> Group:
    length = round(fmean(len(r.stems) for u in units for t in u.targets for r in t.references))

    def opening(sources: list[list[Stems]]) -> list[Stems]:
        return [list(islice(chain(*own), length // len(sources))) for own in sources]

    openings = [
        unit.trial(lambda t: opening(t.sources), lambda t: opening(_shuffled(t, rng)))
        for unit in units
    ]
    return Group(kind, units, length, openings)


def _shuffled(target: Target, rng: Random) -> list[list[Stems]]:
    if not target.answers:
        return [rng.sample(own, len(own)) for own in target.sources]
    # A question's answers stay together, as they do in a shuffled export.
    questions = rng.sample(target.answers, len(target.answers))
    return [[answer for own in questions for answer in rng.sample(own, len(own))]]
