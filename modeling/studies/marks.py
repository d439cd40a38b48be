"""Every kind of judgment as numbers given to texts, so that one set of statistics serves all."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from modeling.agreement import krippendorff_alpha
from modeling.studies.judgments import Choice, Grade, Group

NOBODY = ""  # the judge of a screen whose texts were all the same
MIN_EXAMPLES = 5  # with fewer, no interval is given


@dataclass(frozen=True, slots=True)
class Mark:
    example: str
    part: str
    trial: str
    judge: str
    systems: Group
    unit: str
    value: float

    @property
    def summary(self) -> tuple[str, str, Group]:
        return self.example, self.part, self.systems


def tie(example: str, trial: str, systems: Group) -> Choice:
    return Choice(example, trial, NOBODY, (systems,), 0, 0)


def marks_of(part: str, verdict: Choice | Grade) -> list[Mark]:
    """A choice gives 100 to the best text, -100 to the worst, and 0 to the rest."""
    origin = (verdict.example, part, verdict.trial, verdict.judge)
    if isinstance(verdict, Grade):
        return [Mark(*origin, verdict.systems, verdict.unit, verdict.value)]
    return [
        Mark(*origin, group, "", 100 * ((place == verdict.best) - (place == verdict.worst)))
        for place, group in enumerate(verdict.shown)
    ]


def stand_ins(marks: Sequence[Mark]) -> dict[str, str]:
    """Map each system to the first of those that gave its very texts throughout."""
    appearances: defaultdict[str, set[int]] = defaultdict(set)
    for index, mark in enumerate(marks):
        for system in mark.systems:
            appearances[system].add(index)
    first: dict[frozenset[int], str] = {}
    return {s: first.setdefault(frozenset(appearances[s]), s) for s in sorted(appearances)}


def only(systems: Iterable[str], marks: Iterable[Mark]) -> list[Mark]:
    kept = set(systems)
    return [replace(m, systems=tuple(sorted(kept.intersection(m.systems)))) for m in marks]


def alpha(marks: Sequence[Mark], *, ordinal: bool) -> float | None:
    votes: defaultdict[Hashable, Counter[float]] = defaultdict(Counter)
    for mark in marks:
        if mark.judge != NOBODY:
            votes[mark.trial, mark.systems, mark.unit][mark.value] += 1
    return krippendorff_alpha(votes.values(), ordinal=ordinal)
