"""Working out a leaderboard's means, intervals and tests. No web process imports this."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from benchmark import snapshots
from benchmark.models import Version
from benchmark.models.scores import Label, Score, Standing
from benchmark.scores.results import ALL, HUMAN, Result, family_of
from benchmark.scores.scoring import signature
from modeling import significance
from modeling.examples import SPLITS, Example
from modeling.metrics.registry import METRICS
from modeling.progress import Progress

MOST_CATEGORIES = 20
_GROUPS = ["Summary", "Contrastive", "Common", "Pair"]


@dataclass
class _Line:
    """One run's values in one column."""

    number: int
    values: NDArray[np.float64]
    covered: int = 0

    @property
    def defined(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))


def work_out(version: Version, numbers: Mapping[int, int], progress: Progress) -> list[Standing]:
    """Return the unsaved columns of each split, for the runs whose ids `numbers` maps."""
    stored = [s for s in version.scores.order_by("pk") if not s.run_id or s.run_id in numbers]
    by_split = {name: [score for score in stored if score.split == name] for name in SPLITS}
    by_split = {name: found for name, found in by_split.items() if any(s.run_id for s in found)}
    spans = {n: slice(f[0].start, f[0].start + version.sizes[n]) for n, f in by_split.items()}
    if len(by_split) > 1:
        by_split[ALL], spans[ALL] = stored, slice(0, version.size)
    categories = [_category(example) for example in snapshots.examples(version)]
    standings: list[Standing] = []
    for done, (name, scores) in enumerate(by_split.items()):
        progress(done, len(by_split), "Working out intervals and tests")
        columns = _columns(scores, numbers, spans[name])
        standings += _standings(version, name, columns, categories[spans[name]])
    return standings


def _columns(
    scores: Sequence[Score], numbers: Mapping[int, int], span: slice
) -> dict[tuple[str, Label], list[_Line]]:
    """Gather the lines by metric and label, and leave out a column in which no run has a value."""
    found: dict[tuple[str, Label], dict[int, _Line]] = defaultdict(dict)
    for score in sorted(scores, key=_place):
        number, values = numbers[score.run_id] if score.run_id else HUMAN, score.values
        blank = _Line(number, np.full(span.stop - span.start, np.nan))
        line = found[score.metric, score.label].setdefault(number, blank)
        line.values[score.start - span.start :][: len(values)] = values
        line.covered += score.covered
    filled = {column: [n for n in lines.values() if n.defined] for column, lines in found.items()}
    return {c: lines for c, lines in filled.items() if any(n.number != HUMAN for n in lines)}


def _place(score: Score) -> tuple[int, int]:
    return _index(_GROUPS, score.group), _index([*METRICS], score.metric)


def _index(known: list[str], name: str) -> int:
    return known.index(name) if name in known else len(known)


def _standings(
    version: Version,
    split: str,
    columns: Mapping[tuple[str, Label], list[_Line]],
    categories: Sequence[str],
) -> Iterator[Standing]:
    if not columns:
        return
    # One table of every column's lines, since drawing the resamples is most of the cost.
    table = np.array([line.values for lines in columns.values() for line in lines])
    overall = significance.estimates(table)
    groups = [(n, len(at), significance.estimates(table[:, at])) for n, at in _grouped(categories)]
    first = 0
    for (metric, label), lines in columns.items():
        results = {
            row: Result(line.number, *estimate, _is_whole(line, lines), _examples(line))
            for row, line in enumerate(lines, first)
            if (estimate := overall[row])
        }
        rows = _ranked(results, label)
        tested = [row for row in rows if results[row].is_whole and results[row].number != HUMAN]
        p_values = significance.corrected_tests(table[tested])
        slug, shown = _named(version, metric, label)
        yield Standing(
            split=split,
            family=family_of(metric),
            slug=slug,
            head=asdict(shown),
            results=[results[row] for row in rows],
            p_values=_packed(p_values),
            categories=[[name, size] for name, size, _ in groups],
            by_category=_packed(_ends(found[row]) for row in rows for _, _, found in groups),
        )
        first += len(lines)


def _packed(rows: Iterable[Iterable[float]]) -> bytes:
    return array("d", chain.from_iterable(rows)).tobytes()


def _ends(estimate: significance.Estimate | None) -> tuple[float, ...]:
    mean, interval = estimate or (np.nan, None)
    return mean, *(interval or (np.nan, np.nan))


def _is_whole(line: _Line, column: Sequence[_Line]) -> bool:
    if line.number == HUMAN:  # It has a value only where there are enough references.
        return line.defined >= max(other.defined for other in column)
    return line.covered == len(line.values)


def _examples(line: _Line) -> int:
    return line.defined if line.number == HUMAN else line.covered


def _ranked(results: Mapping[int, Result], label: Label) -> list[int]:
    """The whole runs from the best down, then the others, then the human upper bound."""
    sign = 1 if label.higher_is_better is False else -1

    def place(row: int) -> tuple[bool, bool, float, int]:
        result = results[row]
        merit = sign * result.mean if result.is_whole else 0
        return result.number == HUMAN, not result.is_whole, merit, result.number

    return sorted(results, key=place)


def _named(version: Version, metric: str, label: Label) -> tuple[str, Label]:
    """Tell a column of scores with an earlier signature from the one that has today's."""
    shown = replace(label, group="") if label.group == "Summary" else label
    if metric in METRICS and label.signature == signature(METRICS[metric], version):
        return label.key, shown
    mark = hashlib.sha256(label.signature.encode()).hexdigest()[:6]
    return f"{label.key}-{mark}", replace(shown, title=f"{label.title} (earlier settings)")


def _category(example: Example) -> str:
    regions = sorted({source.region.replace("_", " ") for source in example.sources} - {""})
    return " and ".join(regions) or "No category"


def _grouped(categories: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Return the largest categories with their examples' places, and the rest as one."""
    counts = Counter(categories)
    if len(counts) < 2:
        return []
    named = counts.most_common(MOST_CATEGORIES - (len(counts) > MOST_CATEGORIES))
    places: dict[str, list[int]] = {name: [] for name, _ in named}
    rest = f"{len(counts) - len(named):,} smaller ones"
    for place, category in enumerate(categories):
        places.setdefault(category if category in places else rest, []).append(place)
    return list(places.items())
