"""A dataset's audit, in the form that a version keeps and that pages, cards and commands show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from modeling.examples import Example
from modeling.progress import Progress, silent


def compute(
    examples_factory: Callable[[], Iterable[Example]], progress: Progress = silent, *, seed: int = 0
) -> dict[str, Any]:
    # Here, because the web process loads this module and needs no stemmer.
    from modeling.audit.findings import Verdict
    from modeling.audit.report import audit

    found = audit(examples_factory(), seed=seed, progress=progress)
    verdicts = [finding.verdict for finding in found.findings]
    totals = {
        "problems": verdicts.count(Verdict.PROBLEM),
        "undecided": verdicts.count(Verdict.UNKNOWN),
    }
    return totals | orjson.loads(orjson.dumps(found))


def of_files(paths: Sequence[Path], progress: Progress = silent) -> dict[str, Any]:
    from modeling.formats.datasets import read_examples

    return compute(lambda: read_examples(paths, allow_leaks=True), progress)


def summary_lines(audit: Mapping[str, Any]) -> list[str]:
    """Return a plain line for each finding. None holds users' text."""
    if not audit:
        return []
    lines = [_line(finding) for finding in audit["findings"]]
    if any(finding["check"] == "first_answers" for finding in audit["findings"]):
        lines.append(
            "Order was audited as stored, before the shuffle that exports make by default."
        )
    return lines + _sampling(audit)


def as_text(audit: Mapping[str, Any]) -> str:
    """Return the findings with their advice and cases, for a terminal."""
    blocks = []
    for finding in audit["findings"]:
        details = [*map(_score_line, finding["scores"]), *map(_case_line, finding["cases"])]
        if finding["advice"]:
            details.append(f"What to do: {finding['advice']}")
        blocks.append("\n  ".join([_line(finding), *details]))
    total = f"Examples: {audit['examples']:,}. Problems: {audit['problems']}."
    if audit["undecided"]:
        total += f" Checks with not enough data: {audit['undecided']}."
    return "\n\n".join([*blocks, " ".join([total, *_sampling(audit)])])


def _line(finding: Mapping[str, Any]) -> str:
    return f"{finding['title']}: {finding['verdict']}. {finding['sentence']}"


def _sampling(audit: Mapping[str, Any]) -> list[str]:
    if audit["sampled"] == audit["examples"]:
        return []
    return [f"Order and baselines were scored on a seeded sample of {audit['sampled']:,} examples."]


def _score_line(row: Mapping[str, Any]) -> str:
    kind = "" if row["kind"] == "summary" else f" ({row['kind']})"
    return "{rouge1:6.2f} {rouge2:6.2f} {rougeL:6.2f}  {label}".format_map(row) + kind


def _case_line(case: Mapping[str, Any]) -> str:
    also = f", also in {_place(case['also_in'])}" if case["also_in"] else ""
    quoted = f": {case['excerpt']}" if case["excerpt"] else ""
    line = f"- {_place(case['example'])}, {case['note']}{also}{quoted}"
    # Users' text must not steer the terminal.
    return "".join(filter(str.isprintable, line))


def _place(place: Mapping[str, str]) -> str:
    return f"{place['id']} ({place['split']})" if place["split"] else place["id"]
