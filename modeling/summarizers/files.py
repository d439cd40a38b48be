"""From a dataset's files to a file of outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.datasets import read_examples
from modeling.formats.fields import SPLIT_NAMES
from modeling.progress import Progress, silent
from modeling.summarizers import checkpoints, running
from modeling.summarizers.base import Summarizer
from modeling.training import folders
from modeling.training.record import Record


@dataclass(frozen=True)
class Written:
    summaries: int
    settings: dict[str, Any]
    examples: int
    examples_cut: int
    tokens_cut: int


def summarize_dataset(
    summarizer: Summarizer, dataset: Path, *, split: str, out: Path, progress: Progress = silent
) -> Written:
    """Fit on any train split, and summarize."""
    examples, chosen = _read(summarizer, dataset, split, out)
    running.fit(summarizer, examples, progress)
    return _write(summarizer, chosen, out, progress)


def summarize_from_checkpoint(
    folder: Path,
    dataset: Path,
    *,
    system: str = "",
    overrides: Mapping[str, Any],
    split: str,
    out: Path,
    progress: Progress = silent,
) -> Written:
    record = folders.read(folder)
    if system not in ("", record.system):
        raise InputError(f"{folder} is a checkpoint of {record.system}, not of {system}.")
    learner = checkpoints.configured(record, overrides)
    _, chosen = _read(learner, dataset, split, out, record)
    checkpoints.refuse_seen(record, chosen)
    learner.load(folder)
    return _write(learner, chosen, out, progress)


def no_such_split(dataset: Path, split: str, examples: Sequence[Example]) -> InputError:
    found = ", ".join(sorted({example.split or "unnamed" for example in examples})) or "none"
    return InputError(f"{dataset} has no {split} examples. Its splits: {found}.")


def _read(
    summarizer: Summarizer, dataset: Path, split: str, out: Path, record: Record | None = None
) -> tuple[list[Example], list[Example]]:
    """Return all the examples, and those of the split, once nothing stands in the way."""
    split = SPLIT_NAMES.get(split.lower(), split)
    examples = read_examples([dataset])
    _check_out(out)
    chosen = [example for example in examples if split in ("", example.split)]
    if not chosen:
        raise no_such_split(dataset, split, examples)
    kinds = running.kinds_of(chosen)
    running.check_kinds(summarizer, kinds)
    if record:
        checkpoints.refuse_other_kinds(record, kinds)
    summarizer.settings.check_for(kinds)
    return examples, chosen


def _write(
    summarizer: Summarizer, examples: Sequence[Example], out: Path, progress: Progress
) -> Written:
    results = list(running.summarize(summarizer, examples, len(examples), progress))
    rows = [
        _row(example, part, text)
        for example, summaries in results
        for part, text in sorted(summaries.items())
    ]
    out.write_bytes(orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    cuts = [running.notes(summarizer, *result).get("tokens_cut", 0) for result in results]
    settings = summarizer.settings.values_for(running.kinds_of(examples))
    return Written(len(rows), settings, len(examples), sum(map(bool, cuts)), sum(cuts))


def _row(example: Example, part: str, text: str) -> dict[str, Any]:
    which = {} if example.is_product else {"part": part}
    return {"id": example.id, **which, "pred": text, "ref": example.references[part]}


def _check_out(out: Path) -> None:
    """Fail before the slow part, and never write over anything but earlier outputs."""
    if out.is_dir() or str(out) == "-":
        raise InputError(f"{out} is not a file's name. Give a file to write.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.is_file() and (held := out.read_bytes()) and not _is_outputs(held):
        raise InputError(f"{out} holds something other than outputs. Give another file.")


def _is_outputs(content: bytes) -> bool:
    try:
        rows = orjson.loads(content)
    except orjson.JSONDecodeError:
        return False
    if not rows or not isinstance(rows, list):
        return False
    return all(
        isinstance(row, dict) and set(row) - {"part"} == {"id", "pred", "ref"} for row in rows
    )
