"""Finding out what some files of outputs would become, without storing anything."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import orjson

from annotation.models import Project
from benchmark import snapshots, versions
from benchmark.conventions import convention_of
from benchmark.models import Run, Version
from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.files import File
from modeling.formats.matching import Fault, Match, Matcher
from modeling.formats.outputs import read_outputs
from modeling.formats.records import Note
from modeling.formats.systems import System, shared_dataset, systems_in
from modeling.parts import PRODUCT_KINDS
from modeling.progress import Progress, silent

MOST_SYSTEMS = 200
MOST_CASES = 200  # of each fault, by name. The rest are counted.
_OUTCOMES = {
    Fault.MISSING: "These examples are left out of the run.",
    Fault.EXTRA: "These outputs are left out.",
    Fault.DUPLICATED: "No summary counts twice.",
    Fault.MISALIGNED: "These outputs are left out.",
    Fault.SHIFTED: "They would be scored where they stand, which may be wrong.",
    Fault.EMPTY: "These are scored as empty summaries.",
    Fault.COPIED: "They would be scored against themselves. Is this the right column?",
}


@dataclass(frozen=True)
class Candidate:
    """A system that may become a run."""

    name: str
    files: list[str]
    match: Match


@dataclass(frozen=True)
class Checked:
    project: Project
    version: Version | None
    examples: list[Example]  # of the version to make, if there is none
    candidates: list[Candidate]

    def findings(self) -> dict[str, Any]:
        """Return what a page or a command shows."""
        return {
            "new_examples": len(self.examples),
            "systems": [_findings(candidate) for candidate in self.candidates],
            "has_faults": any(candidate.match.faults for candidate in self.candidates),
        }


def check(
    project: Project,
    files: Iterable[File | Note],
    *,
    version: Version | None = None,
    split: str = "",
    progress: Progress = silent,
) -> Checked:
    """Match files to a version or, with none, to the examples that they describe themselves."""
    if version and split and not version.sizes.get(split):
        raise InputError(f"{version} has nothing in the split {split!r}.")
    progress(0, None, "Reading the outputs")
    systems = systems_in(read_outputs(files))
    if len(systems) > MOST_SYSTEMS:
        raise InputError(f"There are {len(systems):,} systems here. Give {MOST_SYSTEMS} at most.")
    examples = []
    if version is None:
        examples, split = _own_examples(project, systems, split or "test"), ""
        version = versions.without_sources_like(project, examples)
    matcher = Matcher(snapshots.examples(version) if version else examples)
    taken = {run.title.casefold() for run in version.runs.all()} if version else set()
    candidates = []
    for done, system in enumerate(systems):
        progress(done, len(systems), "Matching outputs to examples")
        name = _free_name(system.name, taken)
        taken.add(name.casefold())
        candidates.append(Candidate(name, system.files, matcher.match(system.rows, split)))
    return Checked(project, version, [] if version else examples, candidates)


def order(version: Version, split: str) -> bytes:
    """Return JSON Lines that say what each line of a plain file must summarize."""
    slots = Matcher(snapshots.examples(version, split)).order(split)
    rows = (
        {"line": line, "id": slot.id, "part": slot.part, "ref": slot.references}
        for line, slot in enumerate(slots, 1)
    )
    return b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def _own_examples(project: Project, systems: list[System], split: str) -> list[Example]:
    examples = shared_dataset(systems, split)
    are_products = examples[0].is_product
    if are_products != (convention_of(project).kinds == PRODUCT_KINDS):
        what = "single summaries, with no part" if are_products else "summaries of pairs"
        raise InputError(
            f"{systems[0].files[0]} holds {what}. They belong in a project with the workflow "
            f"{'qa' if are_products else 'comparative'}."
        )
    return examples


def _free_name(name: str, taken: set[str]) -> str:
    name = " ".join(name.split())[: Run.LONGEST_NAME - 10]
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(free for free in names if free.casefold() not in taken)


def _findings(candidate: Candidate) -> dict[str, Any]:
    match = candidate.match
    faults = [
        {"fault": fault, "count": len(cases), "outcome": outcome, "cases": cases[:MOST_CASES]}
        for fault, outcome in _OUTCOMES.items()
        if (cases := match.faults.get(fault))
    ]
    return {
        "name": candidate.name,
        "files": candidate.files,
        "matched": len(match.summaries),
        "expected": match.expected,
        "sentence": _sentence(match),
        "faults": faults,
    }


def _sentence(match: Match) -> str:
    others = f" {match.elsewhere:,} outputs of other splits are left out." * bool(match.elsewhere)
    if not match.summaries:
        return f"No example has its outputs here, so this system cannot be stored.{others}"
    is_half = match.kinds in (["common"], ["contrastive"])
    return (
        f"{len(match.summaries):,} of {match.expected:,} examples in {' and '.join(match.splits)}, "
        f"matched by {' and '.join(sorted(match.ways))}."
        f"{f' It has {match.kinds[0]} summaries only.' if is_half else ''}{others}"
    )


def as_text(findings: dict[str, Any], most: int = 10) -> str:
    lines = []
    for system in findings["systems"]:
        lines.append(f"{system['name']}: {system['sentence']}")
        for fault in system["faults"]:
            lines.append(f"  {fault['count']:,} {fault['fault']}. {fault['outcome']}")
            lines += [f"    {case}" for case in fault["cases"][:most]]
            lines += [f"    and {fault['count'] - most:,} more"] * (fault["count"] > most)
    # Users' text must not steer the terminal.
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)
