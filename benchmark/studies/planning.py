"""Which screens a study needs, before any of them is made."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from benchmark import snapshots
from benchmark.models import Entry, Output, Version
from benchmark.studies.design import Design, Method
from modeling.errors import InputError
from modeling.examples import Example
from modeling.parts import Part, parts_of
from modeling.studies import tuples
from modeling.studies.judgments import Group
from modeling.text import sentences

System = dict[str, Any]  # {"name", "run"}, as in Study.systems
Texts = dict[str, dict[str, str]]  # by system, then by part


@dataclass(frozen=True)
class Case:
    entry: Entry
    example: Example
    texts: Texts


@dataclass(frozen=True)
class Screen:
    method: str
    case: Case
    part: Part
    shown: tuple[Group, ...]

    @property
    def is_asked(self) -> bool:
        """Where every text of a comparison is the same, it is a tie and nobody is asked."""
        return self.method != Method.BEST_WORST or len(self.shown) > 1

    def text(self, group: Group, part: str = "") -> str:
        return self.case.texts[group[0]].get(part or self.part.key, "")


def plan(version: Version, systems: list[System], design: Design) -> list[Screen]:
    """Return the screens, shuffled so that neither order nor task ids tell the systems apart."""
    rng = random.Random(design.seed)
    cases = _cases(version, systems, design, rng)
    screens = []
    for method in design.methods:
        arrange = _comparisons if method == Method.BEST_WORST else _single_summaries
        found = list(arrange(method, cases, design, rng))
        if not any(screen.is_asked for screen in found):
            raise InputError(
                f"{Method(method).label} has nothing to ask: these systems' summaries are all the "
                "same, or empty."
            )
        screens += found
    rng.shuffle(screens)
    return screens


def _cases(
    version: Version, systems: list[System], design: Design, rng: random.Random
) -> list[Case]:
    """Sample among the examples that every system has summarized, so that all face the same."""
    entries = snapshots.entries(version, design.split).select_related("version")
    runs = {system["run"]: system["name"] for system in systems if system["run"]}
    for run in runs:
        entries = entries.filter(outputs__run=run)
    ids = list(entries.values_list("pk", flat=True))
    if not ids:
        raise InputError("No example of that split has a summary from every one of these systems.")
    sample = rng.sample(ids, min(design.examples, len(ids)))
    texts: dict[int, Texts] = defaultdict(dict)
    outputs = Output.objects.filter(run__in=runs, entry__in=sample)
    for entry_id, run, summaries in outputs.values_list("entry", "run", "summaries"):
        texts[entry_id][runs[run]] = summaries
    cases = []
    for entry in entries.filter(pk__in=sample):
        example = snapshots.example(entry)
        found = texts[entry.pk] | {
            s["name"]: _one_writer(example, rng) for s in systems if not s["run"]
        }
        cases.append(Case(entry, example, {s["name"]: _tidy(found[s["name"]]) for s in systems}))
    return cases


def _one_writer(example: Example, rng: random.Random) -> dict[str, str]:
    """Take the same place in each part's references, which as a rule is the same writer."""
    place = rng.randrange(max(map(len, example.references.values()), default=0) or 1)
    return {part: texts[place % len(texts)] for part, texts in example.references.items() if texts}


def _tidy(summaries: dict[str, str]) -> dict[str, str]:
    """Line breaks and spacing are a system's habits, and would give it away."""
    return {part: " ".join(text.split()) for part, text in summaries.items()}


def _parts(cases: list[Case]) -> Iterator[tuple[Case, Part]]:
    for case in cases:
        for part in parts_of(case.example.sources):
            if all(part.key in summaries for summaries in case.texts.values()):
                yield case, part


def _grouped(seen: dict[str, object]) -> list[Group]:
    """Gather the systems for which a judge would see just the same."""
    groups: dict[object, list[str]] = defaultdict(list)
    for system, sight in seen.items():
        groups[sight].append(system)
    return [tuple(sorted(group)) for group in groups.values()]


def _comparisons(
    method: str, cases: list[Case], design: Design, rng: random.Random
) -> Iterator[Screen]:
    names = list(cases[0].texts)
    count = tuples.screens_per_example(len(names), design.per_screen)
    # Kinds of summary are scored apart, so each is balanced by itself.
    streams: dict[str, Iterator[Group]] = defaultdict(
        lambda: tuples.balanced_tuples(names, design.per_screen, rng)
    )
    places: dict[str, tuples.Counterbalance] = defaultdict(lambda: tuples.Counterbalance(rng))
    for case, part in _parts(cases):
        for systems in islice(streams[part.kind], count):
            groups = _grouped({name: case.texts[name][part.key] for name in systems})
            yield Screen(method, case, part, places[part.kind].order(groups))


def _single_summaries(
    method: str, cases: list[Case], design: Design, rng: random.Random
) -> Iterator[Screen]:
    for case, part in _parts(cases):
        # A judge of overlap sees a system's other two summaries as well.
        seen: dict[str, object] = {
            name: tuple(sorted(texts.items())) if method == Method.OVERLAP else texts[part.key]
            for name, texts in case.texts.items()
        }
        for group in _grouped(seen):
            screen = Screen(method, case, part, (group,))
            if method == Method.RATINGS or sentences(screen.text(group)):
                yield screen
