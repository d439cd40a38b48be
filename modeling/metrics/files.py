"""From one system's files of outputs to what can be scored, with no project."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.datasets import read_examples
from modeling.formats.fields import SPLIT_NAMES
from modeling.formats.files import open_paths
from modeling.formats.matching import Fault, Matcher
from modeling.formats.names import listed
from modeling.formats.outputs import OutputRow, as_dataset, read_outputs
from modeling.summarizers.base import Summaries

_FAULTS_NAMED = 5


@dataclass(frozen=True, slots=True)
class Outputs:
    examples: list[Example]
    summaries: list[Summaries]
    faults: dict[Fault, list[str]]

    @property
    def warnings(self) -> list[str]:
        return [
            f"{len(found):,} {fault}: {'; '.join(one.rstrip('.') for one in found[:_FAULTS_NAMED])}"
            f"{'; and more' * (len(found) > _FAULTS_NAMED)}."
            for fault, found in self.faults.items()
            if found
        ]


def read(
    paths: Sequence[Path], *, dataset: Path | None = None, split: str = "", partial: bool = False
) -> Outputs:
    """Return one split's outputs. Unless `partial`, any that do not fit are refused."""
    split = SPLIT_NAMES.get(split.lower(), split)
    rows = read_outputs(open_paths(paths))
    if len(systems := sorted({row.system for row in rows})) > 1:
        raise InputError(f"These are the outputs of {listed(systems)}. Give one system at a time.")
    if (named := {row.split for row in rows} - {""}) or not dataset:
        chosen = _choose(split, named, "outputs")
        rows = [row for row in rows if row.split in ("", chosen)]
        split = chosen
    outputs = _on_dataset(rows, read_examples([dataset]), split) if dataset else _alone(rows)
    refused = any(found for fault, found in outputs.faults.items() if fault != Fault.EMPTY)
    if not outputs.examples or (refused and not partial):
        advice = " To score those that fit, add --partial." if outputs.examples else ""
        raise InputError(
            "\n".join([f"Not all outputs fit their examples.{advice}", *outputs.warnings])
        )
    return outputs


def _choose(wanted: str, found: Collection[str], holder: str) -> str:
    """Splits are never scored together: a figure over dev and test is neither's."""
    if not wanted and len(found) < 2:
        return next(iter(found), "")
    if (wanted or "test") not in found:
        advice = "Choose one with --split" if found else "Leave out --split"
        raise InputError(
            f"There is no {wanted or 'test'} split in the {holder}. "
            f"The splits there: {', '.join(sorted(found)) or 'none'}. {advice}."
        )
    return wanted or "test"


def _alone(rows: Sequence[OutputRow]) -> Outputs:
    examples, summaries = as_dataset(rows)
    parts = {part for by_part in summaries for part in by_part}
    if parts & {"a", "b"}:
        parts |= {"a", "b"}
    whole = [n for n, by_part in enumerate(summaries) if len(by_part) == len(parts)]
    faults = {
        Fault.MISSING: [
            f"{example.id}, part {part}"
            for example, by_part in zip(examples, summaries, strict=True)
            for part in sorted(parts - by_part.keys())
        ],
        Fault.EMPTY: [row.place for row in rows if not row.text],
    }
    return Outputs([examples[n] for n in whole], [summaries[n] for n in whole], faults)


def _on_dataset(rows: Sequence[OutputRow], examples: Sequence[Example], split: str) -> Outputs:
    matcher = Matcher(examples)
    named = {example.split for example in examples} - {""}
    match = matcher.match(rows, _choose(split, named, "dataset") if split and named else "")
    if len(match.splits) > 1:
        match = matcher.match(rows, _choose("", match.splits, "outputs"))
    positions = sorted(match.summaries)
    summaries = [match.summaries[position] for position in positions]
    return Outputs([examples[position] for position in positions], summaries, match.faults)
