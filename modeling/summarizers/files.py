"""From a dataset's files to a file of outputs."""

from pathlib import Path

import orjson

from modeling.errors import InputError
from modeling.formats.datasets import read_examples
from modeling.progress import Progress, silent
from modeling.summarizers import running
from modeling.summarizers.base import Summarizer


def summarize_dataset(
    summarizer: Summarizer, dataset: Path, *, split: str, out: Path, progress: Progress = silent
) -> int:
    """Fit on the dataset's train split, if it has one. Return how many summaries were written."""
    examples = list(read_examples([dataset]))
    _check_out(out)
    chosen = [example for example in examples if split in ("", example.split)]
    if not chosen:
        found = ", ".join(sorted({example.split or "unnamed" for example in examples})) or "none"
        raise InputError(f"{dataset} has no {split} examples. Its splits: {found}.")
    running.fit(summarizer, examples, progress)
    results = running.summarize(summarizer, chosen, len(chosen), progress)
    rows = [
        {"id": example.id, "part": part, "pred": text, "ref": example.references[part]}
        for example, summaries in results
        for part, text in sorted(summaries.items())
    ]
    out.write_bytes(orjson.dumps(rows, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return len(rows)


def _check_out(out: Path) -> None:
    """Fail before the slow part, and never write over anything but earlier outputs."""
    out.parent.mkdir(parents=True, exist_ok=True)
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give a file to write.")
    if out.is_file() and (held := out.read_bytes()) and b'"pred":' not in held:
        raise InputError(f"{out} holds something other than outputs. Give another file.")
