"""From a dataset's files to a file of outputs."""

from pathlib import Path
from typing import Any

import orjson

from modeling.errors import InputError
from modeling.examples import Example
from modeling.formats.datasets import read_examples
from modeling.formats.fields import SPLIT_NAMES
from modeling.parts import parts_of
from modeling.progress import Progress, silent
from modeling.summarizers import running
from modeling.summarizers.base import Summarizer


def summarize_dataset(
    summarizer: Summarizer, dataset: Path, *, split: str, out: Path, progress: Progress = silent
) -> tuple[int, dict[str, Any]]:
    """Fit on any train split. Return how many summaries were written, and the settings used."""
    split = SPLIT_NAMES.get(split.lower(), split)
    examples = list(read_examples([dataset]))
    _check_out(out)
    chosen = [example for example in examples if split in ("", example.split)]
    if not chosen:
        found = ", ".join(sorted({example.split or "unnamed" for example in examples})) or "none"
        raise InputError(f"{dataset} has no {split} examples. Its splits: {found}.")
    kinds = {part.kind for example in chosen for part in parts_of(example.sources)}
    summarizer.settings.check_for(kinds)
    running.fit(summarizer, examples, progress)
    results = running.summarize(summarizer, chosen, len(chosen), progress)
    rows = [
        _row(example, part, text)
        for example, summaries in results
        for part, text in sorted(summaries.items())
    ]
    out.write_bytes(orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return len(rows), summarizer.settings.values_for(kinds)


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
