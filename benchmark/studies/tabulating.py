"""A study's findings as tables, and in plain words. Only jobs import this."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from benchmark.scores import Label
from benchmark.studies.design import Method
from benchmark.studies.record import Measure
from modeling.reports import Cell, Head, Row, Table, number
from modeling.studies.analysis import Comparison, Pair
from modeling.studies.correlation import Correlation
from modeling.studies.marks import MIN_EXAMPLES
from modeling.studies.resampling import Estimate


@dataclass(frozen=True)
class Scale:
    name: str
    limits: tuple[float, float]
    digits: int
    help: str
    lower_is_better: bool = False


POOLED = "pooled"
KINDS = {
    "summary": "",
    "contrastive": "Contrastive summaries",
    "common": "Common summaries",
    POOLED: "All summaries together",
}
SCALES = {
    Method.BEST_WORST: Scale(
        "Best-Worst score",
        (-100, 100),
        1,
        "A score is the percentage of times that a system was picked as best, less that as worst.",
    ),
    Method.OVERLAP: Scale(
        "Overlap score",
        (0, 100),
        1,
        "A score is the percentage of sentences that overlap the other two summaries, where "
        '"partly" counts half. Lower is better.',
        lower_is_better=True,
    ),
    Method.SUPPORT: Scale(
        "Support score",
        (0, 100),
        1,
        "A score is the percentage of sentences that the source supports, where "
        '"partly" counts half.',
    ),
    Method.RATINGS: Scale("Mean rating", (1, 5), 2, "A score is the mean rating, from 1 to 5."),
}
# With the headings of the CoCoSum paper's table 3.
LEVELS = {
    Method.OVERLAP: {2: "Overlap ↓", 1: "Partial ↓", 0: "Not ↑"},
    Method.SUPPORT: {2: "Full ↑", 1: "Partial ↑", 0: "No ↓"},
}
QUALITIES = {"Coherence": "Coh ↑", "Informativeness": "Info ↑", "Non-redundancy": "Non-red ↑"}
CORRELATIONS = {
    "within": (
        "Summary",
        "Kendall's tau-b among three or more outputs for one example, averaged over the examples "
        "that are counted beside it.",
    ),
    "overall": ("Overall", "Spearman's rho over the distinct judged outputs that have a score."),
    "systems": ("System", "Pearson's r over the systems' means, which is rough with few."),
}


@dataclass(frozen=True)
class Finding:
    """On one measure, for one kind of summary."""

    measure: Measure
    comparison: Comparison
    shares: dict[int, dict[str, Estimate]]  # by level, then by system
    summaries: int  # distinct ones
    examples: int
    judges: int
    nominal_alpha: float | None
    ordinal_alpha: float | None
    split_half: float | None
    correlations: dict[Label, Correlation]

    @property
    def scale(self) -> Scale:
        return SCALES[self.measure.method]

    @property
    def scores(self) -> dict[str, Estimate]:
        """The best first."""
        standings = self.comparison.standings[:: -1 if self.scale.lower_is_better else 1]
        return {standing.system: standing.score for standing in standings}


Column = tuple[Head, Mapping[str, Cell]]  # with its cells by system


def interval(estimate: Estimate) -> tuple[float, float] | None:
    return None if estimate.low is None or estimate.high is None else (estimate.low, estimate.high)


def verdict(finding: Finding) -> str:
    leader, *others = finding.scores
    if not others:
        return ""
    if finding.examples < MIN_EXAMPLES:
        return f"Intervals and tests need judgments of {MIN_EXAMPLES} examples."
    beaten = _beaten_by(leader, finding)
    if len(beaten) == len(others) > 1:
        return f"{leader} is significantly better than every other system."
    if beaten:
        return f"{leader} is significantly better than {', '.join(beaten)}."
    if any(pair.is_significant for pair in finding.comparison.pairs):
        return f"The lead of {leader} could be chance, but other systems differ significantly."
    return "No difference is significant: this order could be chance."


def _beaten_by(leader: str, finding: Finding) -> list[str]:
    differing = [{p.higher, p.lower} for p in finding.comparison.pairs if p.is_significant]
    return [system for system in finding.scores if {leader, system} in differing]


def tables(kind: str, findings: Sequence[Finding]) -> Iterator[tuple[str, str, Table]]:
    """Yield each table of one method with its name and its title, the scores first."""
    method = findings[0].measure.method
    subject = ", ".join(filter(None, [str(method.label), KINDS[kind].lower()]))
    yield "scores", "Scores", _scores(subject, findings)
    yield "differences", "Which differences are significant?", _differences(subject, findings)
    if method == Method.BEST_WORST:
        yield "strengths", "Bradley-Terry strengths", _strengths(subject, findings)
    yield "agreement", "Do the judges agree?", _agreement(subject, findings)
    yield "metrics", "Do automatic metrics agree with them?", _correlations(subject, findings)


def cocosum(found: Mapping[tuple[Method, str], Sequence[Finding]]) -> Table | None:
    """The layout of Iso et al.'s table 3, which pools a pair's three summaries."""
    if not all((method, POOLED) in found for method in (*LEVELS, Method.RATINGS)):
        return None
    ratings = found[Method.RATINGS, POOLED]
    findings = [found[method, POOLED][0] for method in LEVELS]
    columns: list[Column] = []
    for finding in findings:
        (head, cells), *rest = _shares(finding, str(finding.measure.method.label))
        columns += [(head, _marked(cells, finding)), *rest]
    columns += [
        (Head(QUALITIES[f.measure.criterion], "Quality"), _marked(_cells(f.scores), f))
        for f in ratings
    ]
    caption = (
        "Human evaluation of content overlap and content support (percentages of sentences), and "
        "of coherence, informativeness and non-redundancy (mean ratings from 1 to 5). Contrastive "
        "and common summaries are pooled."
    )
    plain = [
        (head, {s: c._replace(interval=None) for s, c in cells.items()}) for head, cells in columns
    ]
    notes = [*map(_size, [*findings, ratings[0]]), _significance([*findings, *ratings])]
    if any(_beaten_by(next(iter(f.scores)), f) for f in findings):
        notes.append(
            'For overlap and support, the test is of the score in which "partly" counts half, '
            "and † stands in the first of the three columns."
        )
    return _by_system(plain, caption, notes)


def _size(finding: Finding) -> str:
    counts = {
        "summaries": finding.summaries,
        "examples": finding.examples,
        "judges": finding.judges,
    }
    listed = ", ".join(f"{noun} = {count:,}" for noun, count in counts.items())
    return f"{finding.measure.method.label}: {listed}."


def _marked(cells: Mapping[str, Cell], finding: Finding) -> dict[str, Cell]:
    beaten = _beaten_by(next(iter(finding.scores)), finding)
    return {system: cell._replace(marks="†" * (system in beaten)) for system, cell in cells.items()}


def _winners(finding: Finding) -> set[str]:
    """The leader and its twins, if they are significantly better than all the rest."""
    leader = next(iter(finding.scores))
    same = [{p.higher, p.lower} for p in finding.comparison.pairs if p.is_identical]
    twins = {leader}.union(*(pair for pair in same if leader in pair))
    beaten = _beaten_by(leader, finding)
    return twins if beaten and len(twins) + len(beaten) == len(finding.scores) else set()


def _significance(findings: Sequence[Finding]) -> str:
    if all(pair.gap.p is None for f in findings for pair in f.comparison.pairs):
        return "No difference could be tested, so the order could be chance."
    level = "(p < 0.05 after Holm's correction)"
    if any(_beaten_by(next(iter(f.scores)), f) for f in findings):
        return f"† Significantly worse than the best {level}. Without †, that gap could be chance."
    return f"No system is significantly worse than the best {level}: the lead could be chance."


def _cells(estimates: Mapping[str, Estimate]) -> dict[str, Cell]:
    return {system: Cell(found.value, interval(found)) for system, found in estimates.items()}


def _by_system(columns: Sequence[Column], caption: str, notes: Sequence[str]) -> Table:
    systems = dict.fromkeys(system for _, cells in columns for system in cells)
    rows = [Row(s, [cells.get(s, Cell()) for _, cells in columns]) for s in systems]
    return Table("System", [head for head, _ in columns], rows, caption, notes)


def _shares(finding: Finding, group: str) -> list[Column]:
    levels = LEVELS.get(finding.measure.method, {})
    return [(Head(title, group), _cells(finding.shares[level])) for level, title in levels.items()]


def _resampled(finding: Finding) -> str:
    if finding.examples < MIN_EXAMPLES:
        return f"There are no intervals with fewer than {MIN_EXAMPLES} examples."
    start = f"Brackets hold 95% intervals, which resample the {finding.examples:,} examples"
    if finding.judges < 2:
        return f"{start}. With one judge, they say nothing of what other judges would find."
    return f"{start} and the {finding.judges:,} judges."


def _scores(subject: str, findings: Sequence[Finding]) -> Table:
    columns: list[Column] = []
    for finding in findings:
        cells = _marked(_cells(finding.scores), finding)
        for system in _winners(finding):
            cells[system] = cells[system]._replace(is_bold=True)
        title = finding.measure.criterion or finding.scale.name
        columns.append((Head(title, digits=finding.scale.digits), cells))
        columns += [(h._replace(digits=1), c) for h, c in _shares(finding, "% of sentences")]
    notes = [_size(findings[0]), _resampled(findings[0]), _significance(findings)]
    if any(map(_winners, findings)):
        notes.append("Bold: significantly better than every system with other texts.")
    return _by_system(columns, f"{subject}. {findings[0].scale.help}", notes)


def _strengths(subject: str, findings: Sequence[Finding]) -> Table:
    columns = [
        (
            Head(f.measure.title),
            _cells({s.system: s.strength for s in f.comparison.standings if s.strength}),
        )
        for f in findings
    ]
    meaning = "Strengths are log odds: a system that leads another by 1 beats it 73% of the time."
    caption = f"{subject}: Bradley-Terry strengths."
    return _by_system(columns, caption, [meaning, _resampled(findings[0])])


def _differences(subject: str, findings: Sequence[Finding]) -> Table:
    rows = [
        Row(
            ": ".join(filter(None, [f.measure.criterion, f"{pair.higher} minus {pair.lower}"])),
            [Cell(pair.gap.value, interval(pair.gap)), _p(pair), Cell(_outcome(pair))],
        )
        for f in findings
        for pair in f.comparison.pairs
    ]
    heads = [
        Head("Difference", digits=findings[0].scale.digits),
        Head("p", digits=3),
        Head("Significant"),
    ]
    correction = (
        "Holm's method corrects p for all pairs on one criterion. Intervals are not corrected, so "
        "one may leave out 0 where the difference is not significant."
    )
    caption = f"{subject}: differences between systems."
    return Table("Systems", heads, rows, caption, [_resampled(findings[0]), correction])


def _p(pair: Pair) -> Cell:
    is_tiny = pair.gap.p is not None and pair.gap.p < 0.001
    return Cell(f"< {number(0.001, 3)}" if is_tiny else pair.gap.p)


def _outcome(pair: Pair) -> str | None:
    if pair.is_identical:
        return "No: same texts"
    return None if pair.gap.p is None else "Yes" if pair.is_significant else "No"


def _agreement(subject: str, findings: Sequence[Finding]) -> Table:
    alpha = "Krippendorff's alpha"
    heads = [Head("Ordinal", alpha), Head("Nominal", alpha), Head("Split-half reliability")]
    rows = [
        Row(f.measure.title, [Cell(f.ordinal_alpha), Cell(f.nominal_alpha), Cell(f.split_half)])
        for f in findings
    ]
    meaning = (
        "1 is perfect agreement and 0 is chance. Ordinal alpha gives credit for near misses. "
        "Split-half reliability is Spearman's correlation between the summaries' scores from two "
        "random halves of each task's judges."
    )
    return Table("Criterion", heads, rows, f"{subject}: agreement between judges.", [meaning])


def _correlations(subject: str, findings: Sequence[Finding]) -> Table:
    """Without the metrics and the columns for which nothing can be computed."""
    first, columns, meanings = findings[0].correlations, list[Column](), {}
    titles = Counter(label.title for label in first)
    # Scores with different signatures never share a row.
    names = {k: k.title + f" ({k.signature})" * (titles[k.title] > 1) for k in first}
    for finding, (level, (title, meaning)) in product(findings, CORRELATIONS.items()):
        found = {names[k]: c for k, c in finding.correlations.items()}
        cells = {n: Cell(r) for n, c in found.items() if (r := getattr(c, level)) is not None}
        if cells:
            meanings[level] = f"{title}: {meaning}"
            columns.append((Head(title, finding.measure.criterion), cells))
        if cells and level == "within":
            counts = {name: Cell(found[name].ranked) for name in cells}
            columns.append((Head("Examples", finding.measure.criterion, digits=0), counts))
    shown = {n: first[k] for k, n in names.items() if any(n in cells for _, cells in columns)}
    columns += [
        (Head("Outputs", "n", digits=0), {n: Cell(c.summaries) for n, c in shown.items()}),
        (Head("Systems", "n", digits=0), {n: Cell(len(c.names)) for n, c in shown.items()}),
    ]
    notes = [*meanings.values(), *_scored_systems(shown, findings[0].scores)]
    if len(meanings) < len(CORRELATIONS) or len(shown) < len(first):
        notes.append(
            "What cannot be computed is left out: a correlation needs scores that vary, and at "
            "the level of summaries or systems it needs three systems with different texts."
        )
    rows = [Row(name, [cells.get(name, Cell()) for _, cells in columns]) for name in shown]
    caption = f"{subject}: correlation with automatic metrics."
    return Table("Metric", [head for head, _ in columns], rows, caption, notes)


def _scored_systems(shown: Mapping[str, Correlation], judged: Iterable[str]) -> Iterator[str]:
    metrics: dict[tuple[str, ...], list[str]] = {}
    for name, found in shown.items():
        metrics.setdefault(found.names, []).append(name)
    for systems, names in metrics.items():
        which = f" for {', '.join(names)}" * (len(metrics) > 1)
        yield f"Systems used{which}: {', '.join(systems)}."
    if unscored := sorted(set(judged).difference(*metrics)):
        yield f"Left out, for lack of metric scores: {', '.join(unscored)}."
