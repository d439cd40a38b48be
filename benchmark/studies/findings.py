"""A study's results, as they are stored for its page and its downloads. Only jobs import this."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from itertools import groupby
from typing import Any

from django.utils.text import slugify

from benchmark import scores
from benchmark.models import Study
from benchmark.studies import paragraph, results, tabulating
from benchmark.studies.design import Method
from benchmark.studies.record import KIND_OF, Measure, Record
from benchmark.studies.tabulating import LEVELS, POOLED, SCALES, Finding
from modeling import plots
from modeling.parts import PAIR_KINDS
from modeling.progress import Progress, silent
from modeling.reports import Cell, Head, Table, bracketed, number
from modeling.studies import analysis, correlation, reliability
from modeling.studies.marks import NOBODY, Mark, alpha

PAPER = "cocosum-table-3"
Metrics = dict[scores.Label, dict[tuple[str, str], float]]


def compute(study: Study, progress: Progress = silent) -> dict[str, Any]:
    stamp = results.stamp(study)  # First, so that a judgment which arrives meanwhile is not missed.
    record = Record(study)
    metrics = _metrics(record)
    found = _findings(record, metrics, progress)
    stored = _Stored(status=_status(record))
    paper = tabulating.cocosum(found)
    methods = [
        {
            "title": method.label,
            "help": SCALES[method].help,
            "blocks": blocks,
            "is_folded": bool(paper) and method != Method.BEST_WORST,
        }
        for method in record.methods
        if (blocks := [stored.block(m, kind, fs) for (m, kind), fs in found.items() if m == method])
    ]
    return {
        "stamp": stamp,
        "answers": record.answers,
        "wanted": record.wanted,
        "status": stored.status,
        "paragraph": paragraph.write(record),
        "methods": methods,
        "paper": stored.table(PAPER, paper, is_main=True) if paper else None,
        # Those that a paper prints come first.
        "tables": sorted(stored.tables, key=lambda t: (t["name"] != PAPER, not t["is_main"])),
        "plots": stored.plots,
        "metrics": [
            [astuple(label), [[*place, value] for place, value in values.items()]]
            for label, values in metrics.items()
        ],
    }


def _status(record: Record) -> str:
    """What must be known of every table, wherever it is pasted."""
    count = f"{record.answers:,} of {record.wanted:,} judgments"
    notes = [paragraph.SAMPLE] * record.study.version.project.is_sample
    if record.answers < record.wanted:
        notes += [
            f"Closed early, with {count}."
            if record.study.closed_at
            else f"Provisional: {count} are in."
        ]
    return " ".join(notes)


def _findings(
    record: Record, metrics: Metrics, progress: Progress
) -> dict[tuple[Method, str], list[Finding]]:
    found = defaultdict(list)
    measures = [measure for method in record.methods for measure in record.measures(method)]
    for done, measure in enumerate(measures):
        progress(done, len(measures), measure.title)
        marks = record.marks(measure)
        kinds = sorted({KIND_OF[m.part] for m in marks if m.judge != NOBODY}, reverse=True)
        for kind in kinds + [POOLED] * bool(PAIR_KINDS.intersection(kinds)):
            own = [mark for mark in marks if kind in (POOLED, KIND_OF[mark.part])]
            fitting = {label: v for label, v in metrics.items() if _is_for(kind, label)}
            found[measure.method, kind].append(_finding(measure, own, fitting))
    return found


def _is_for(kind: str, label: scores.Label) -> bool:
    """A pair's metric is of one kind of summary or, like distinctiveness, of all three."""
    own = label.key.partition(".")[0]
    return own == kind if own in PAIR_KINDS else kind not in PAIR_KINDS


def _metrics(record: Record) -> Metrics:
    """The values for the study's examples. Those of a removed run come from the last results."""
    names = {system["run"]: system["name"] for system in record.study.systems if system["run"]}
    keys = {trial.entry.position: trial.entry.key for trial in record.trials}
    found: Metrics = defaultdict(dict)
    runs = list(record.study.version.runs.filter(pk__in=names))
    present = {names[run.pk] for run in runs}
    for fields, kept in (record.study.results or {}).get("metrics", []):
        # Also where nothing is kept, so that the rows stay in their order.
        found[scores.Label(*fields)] = {(s, e): value for s, e, value in kept if s not in present}
    for run in runs:
        for label, values in scores.values(run).items():
            for position in keys.keys() & values.keys():
                found[label][names[run.pk], keys[position]] = values[position]
    return {label: values for label, values in found.items() if values}


def _finding(measure: Measure, marks: Sequence[Mark], metrics: Metrics) -> Finding:
    levels = LEVELS.get(measure.method, {})
    points = [replace(mark, value=50 * mark.value) for mark in marks] if levels else marks
    human = correlation.judged(points)
    return Finding(
        measure=measure,
        comparison=analysis.compare(
            points,
            SCALES[measure.method].limits,
            with_strengths=measure.method == Method.BEST_WORST,
        ),
        shares={level: analysis.shares(marks, level) for level in levels},
        summaries=len({mark.summary for mark in marks}),
        examples=len({mark.example for mark in marks}),
        judges=len({mark.judge for mark in marks} - {NOBODY}),
        nominal_alpha=alpha(marks, ordinal=False),
        ordinal_alpha=alpha(marks, ordinal=True),
        split_half=reliability.split_half(marks),
        correlations={label: correlation.correlate(human, v) for label, v in metrics.items()},
    )


def _shown(cell: Cell, head: Head) -> dict[str, Any]:
    value = number(cell.value, head.digits) if isinstance(cell.value, int | float) else cell.value
    interval = bracketed(cell.interval, head.digits) if cell.interval else ""
    return {
        "text": f"{value or '–'} {cell.marks}".strip(),
        "interval": interval,
        "is_bold": cell.is_bold,
    }


class _Stored:
    """Gathers tables and plots under the names by which they are downloaded."""

    def __init__(self, status: str) -> None:
        self.status = status
        self.tables: list[dict[str, Any]] = []
        self.plots: dict[str, str] = {}

    def table(self, name: str, table: Table, *, is_main: bool) -> dict[str, Any]:
        """Keep a table for downloads, and return it as the page shows it."""
        notes = [*table.notes, *[self.status] * bool(self.status)]
        self.tables.append(asdict(table) | {"name": name, "notes": notes, "is_main": is_main})
        spans = [
            [group, len(list(heads))] for group, heads in groupby(h.group for h in table.heads)
        ]
        return {
            "name": name,
            "caption": table.caption,
            "notes": table.notes,
            "corner": table.corner,
            "groups": spans if any(head.group for head in table.heads) else [],
            "heads": [head.title for head in table.heads],
            "rows": [[row.name, list(map(_shown, row.cells, table.heads))] for row in table.rows],
        }

    def block(self, method: Method, kind: str, findings: list[Finding]) -> dict[str, Any]:
        stem = f"{method.value.replace('_', '-')}-{kind}".removesuffix("-summary")
        main = None if kind == POOLED else "scores"
        tables: list[dict[str, Any]] = [
            {"title": title, "table": self.table(f"{stem}-{name}", table, is_main=name == main)}
            for name, title, table in tabulating.tables(kind, findings)
            if table.rows
        ]
        return {
            "title": tabulating.KINDS[kind],
            "is_pooled": kind == POOLED,
            "pictures": [
                self._picture(f"{stem}-{place}-{slugify(f.measure.title)}", f)
                for place, f in enumerate(findings * (kind != POOLED), start=1)
            ],
            "scores": tables[0]["table"],
            "details": tables[1:],
            "has_metrics": tables[-1]["table"]["name"].endswith("-metrics"),
        }

    def _picture(self, name: str, finding: Finding) -> dict[str, Any]:
        scale = SCALES[finding.measure.method]
        low, high = scale.limits
        points = [
            plots.Point(system, score.value, tabulating.interval(score))
            for system, score in finding.scores.items()
        ]
        label = ": ".join(filter(None, [finding.measure.criterion, scale.name]))
        pdf = plots.intervals(points, label=label, format="pdf", line_at=0 if low < 0 else None)
        self.plots[name] = b64encode(pdf).decode()

        def place(value: float) -> str:
            return f"{100 * (value - low) / (high - low):.1f}%"

        return {
            "name": name,
            "title": finding.measure.criterion or scale.name,
            "verdict": tabulating.verdict(finding),
            "ticks": [number(tick, 0) for tick in (low, (low + high) / 2, high)],
            "rows": [
                {
                    "system": point.name,
                    "value": number(point.value, scale.digits),
                    "at": place(point.value),
                    "ends": list(map(place, point.interval or ())),
                }
                for point in points
            ],
        }
