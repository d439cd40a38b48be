"""Telling apart the systems in some files of outputs, and finding the dataset that they share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from modeling.examples import SPLITS, Example
from modeling.formats.files import COMPRESSED_SUFFIXES
from modeling.formats.outputs import OutputRow, as_dataset

_HALF = re.compile(r"(?<![a-z])(contrastive|cont|common|comm)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class System:
    name: str
    rows: list[OutputRow]

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(row.file for row in self.rows))


def systems_in(rows: Iterable[OutputRow]) -> list[System]:
    """Each file is a system, or several by its `system` field. CoCoSum's two files are one."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.file, row.system].append(row)
    found = [System(name or _stem(file), own) for (file, name), own in grouped.items()]
    return _joined(found)


def _stem(file: str) -> str:
    path = PurePosixPath(file)
    return (path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path).stem


def _joined(systems: list[System]) -> list[System]:
    contrastive = [s for s in systems if all(row.part in ("a", "b") for row in s.rows)]
    common = [s for s in systems if all(row.part == "common" for row in s.rows)]
    are_alone = len(contrastive) == len(common) == 1
    for one in contrastive:
        partners = [other for other in common if are_alone or _family(other) == _family(one)]
        if len(partners) == 1:
            [other] = partners
            common.remove(other)
            folder, name = _family(one)
            whole = System(name or PurePosixPath(folder).stem or "CoCoSum", one.rows + other.rows)
            systems = [whole if s is one else s for s in systems if s is not other]
    return systems


def _family(system: System) -> tuple[str, str]:
    return str(PurePosixPath(system.rows[0].file).parent), _HALF.sub("", system.name).strip(" ._-")


def shared_dataset(systems: Sequence[System], split: str) -> list[Example]:
    """Return the examples of the system that has most. `split` is for those that name none."""
    candidates = [_distinct(system.rows) for system in systems]
    examples, _ = as_dataset(
        max(candidates, key=lambda rows: sum(bool(r.references) for r in rows))
    )
    placed = [replace(example, split=example.split or split) for example in examples]
    return sorted(placed, key=lambda example: SPLITS.index(example.split))


def _distinct(rows: Iterable[OutputRow]) -> list[OutputRow]:
    """A repeated row makes no second example. Matching names it as a duplicate."""
    first: dict[object, OutputRow] = {}
    for row in rows:
        first.setdefault((row.id or (row.place if row.part else row.references), row.part), row)
    return list(first.values())
