"""What summaries made with no skill score, beside what one writer scores against another."""

from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from modeling.audit.findings import (
    FEWEST_EXAMPLES,
    MOST_CASES,
    Case,
    Finding,
    Place,
    Row,
    Verdict,
)
from modeling.audit.sample import Group, Unit
from modeling.formats.names import counted
from modeling.metrics import rouge
from modeling.metrics.rouge import Rouge

NEAR_WRITERS_PERCENT = 90
HIGH_ROUGE_L = 50  # The limit where too few examples have two references.
_CANDIDATES = 20  # train references tried as the one for every example
_ADVICE = (
    "ROUGE will hardly tell a good system from this baseline. Report it beside every result, "
    "judge systems by a human study too, and ask writers for what is particular to each example."
)

Scores = dict[Place, Rouge]


@dataclass(frozen=True)
class _Baseline:
    kind: str
    label: str
    scores: Scores
    writers: Scores

    @property
    def mean(self) -> Rouge:
        return rouge.mean(self.scores.values())

    @property
    def percent_of_writers(self) -> float | None:
        """Compare on the same examples, by the mean of the three scores."""
        both = [place for place in self.scores if place in self.writers]
        ceiling = sum(fmean(self.writers[place]) for place in both)
        if len(both) < FEWEST_EXAMPLES or not ceiling:
            return None
        return 100 * sum(fmean(self.scores[place]) for place in both) / ceiling

    @property
    def share_of_limit(self) -> float:
        percent = self.percent_of_writers
        return (
            self.mean.rougeL / HIGH_ROUGE_L if percent is None else percent / NEAR_WRITERS_PERCENT
        )


def trivial_baselines(groups: list[Group]) -> Finding:
    check = ("baselines", "Trivial baselines")
    baselines: list[_Baseline] = []
    rows = []
    for group in groups:
        if len(group.units) >= FEWEST_EXAMPLES:
            tried, writers = _try(group), _writers(group)
            baselines += [_Baseline(group.kind, *each, writers) for each in tried.items()]
            rows += _rows(group.kind, tried | {"One writer against another": writers})
    if not baselines:
        sentence = f"This check needs {FEWEST_EXAMPLES} examples with a reference."
        return Finding(*check, Verdict.UNKNOWN, sentence)
    best = max(baselines, key=lambda baseline: baseline.share_of_limit)
    if best.share_of_limit < 1:
        return Finding(*check, Verdict.FINE, _sentence(best), scores=tuple(rows))
    return Finding(*check, Verdict.PROBLEM, _sentence(best), _ADVICE, _easiest(best), tuple(rows))


def _try(group: Group) -> dict[str, Scores]:
    words = counted(group.length, "word")
    tried = {
        f"The first {words}": {trial.unit.place: trial.first for trial in group.openings},
        f"{words} from random passages": {
            trial.unit.place: trial.chance for trial in group.openings
        },
    }
    # Files with no splits have nothing held out, so any of their references will do.
    if train := [unit for unit in group.units if unit.place.split in ("train", "")]:
        few = train[:_CANDIDATES]
        typical = max(few, key=lambda unit: sum(map(fmean, _repeating(unit, few).values())))
        tried["The same train reference every time"] = _repeating(typical, group.units)
    return tried


def _repeating(giver: Unit, units: list[Unit]) -> Scores:
    """Score one example's first reference as the summary of every other."""
    reference = giver.targets[0].references[0].stems
    return {unit.place: unit.score(lambda _: [reference]) for unit in units if unit is not giver}


def _writers(group: Group) -> Scores:
    scores = {}
    for unit in group.units:
        couples = [couple for t in unit.targets for couple in combinations(t.references, 2)]
        if couples:
            scores[unit.place] = rouge.mean(rouge.score_counted(a.stems, [b]) for a, b in couples)
    return scores


def _rows(kind: str, by_label: dict[str, Scores]) -> list[Row]:
    return [
        Row.of(kind, label, len(scores), rouge.mean(scores.values()))
        for label, scores in by_label.items()
        if scores
    ]


def _sentence(best: _Baseline) -> str:
    kind = "" if best.kind == "summary" else f" for {best.kind} summaries"
    if (percent := best.percent_of_writers) is None:
        measure = f"where a ROUGE-L of {HIGH_ROUGE_L} counts as too high"
    else:
        measure = f"{int(percent)}% of what one writer scores against another"
    return (
        f"The strongest{kind}, {best.label.lower()}, scores {best.mean} (ROUGE-1/2/L), {measure}."
    )


def _easiest(baseline: _Baseline) -> tuple[Case, ...]:
    ranked = sorted(baseline.scores.items(), key=lambda item: -fmean(item[1]))
    return tuple(
        Case(place, f"the baseline scores {score}") for place, score in ranked[:MOST_CASES]
    )
