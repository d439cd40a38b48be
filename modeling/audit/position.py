"""Whether position gives the content away: what comes first, against what chance would pick."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import add
from random import Random
from statistics import fmean

from modeling.audit.findings import FEWEST_EXAMPLES, MOST_CASES, Case, Finding, Row, Verdict
from modeling.audit.sample import Group, Stems, Target, Trial, Unit
from modeling.metrics import rouge
from modeling.metrics.rouge import Rouge

RESAMPLES = 2999
SIGNIFICANCE = 0.001
SMALLEST_GAIN = 1.0  # in the mean of the three ROUGE scores
_QA_ADVICE = (
    "A model could learn the order and not the task. Exports shuffle QA pairs by default, which "
    "removes this: leave that on, and report results on the shuffled order."
)
_REVIEW_ADVICE = (
    "A model could learn the order and not the task. Shuffle each entity's reviews before you "
    "train or score, and check that writers read beyond the first ones."
)


@dataclass(frozen=True)
class _Comparison:
    kind: str
    trials: list[Trial]
    p_value: float

    @property
    def first(self) -> Rouge:
        return rouge.mean(trial.first for trial in self.trials)

    @property
    def chance(self) -> Rouge:
        return rouge.mean(trial.chance for trial in self.trials)

    @property
    def gain(self) -> float:
        return fmean(trial.gain for trial in self.trials)

    @property
    def leaks(self) -> bool:
        return self.p_value <= SIGNIFICANCE and self.gain >= SMALLEST_GAIN


def first_answers(groups: list[Group], rng: Random) -> Finding:
    """Chance too takes one answer to each question, or covering them all would pass for a leak."""

    def first(target: Target) -> list[Stems]:
        return [answers[0] for answers in target.answers]

    def chance(target: Target) -> list[Stems]:
        return [rng.choice(answers) for answers in target.answers]

    trials = {
        group.kind: [
            unit.trial(first, chance) for unit in group.units if _has_answers_to_pick(unit)
        ]
        for group in groups
    }
    check = ("first_answers", "Order of a question's answers")
    labels = ("First answers", "Random answers")
    return _finding(check, _compare(trials, rng), labels, "two answers to a question", _QA_ADVICE)


def leading_passages(groups: list[Group], rng: Random, *, is_qa: bool) -> Finding:
    trials = {
        group.kind: [trial for trial in group.openings if _has_passages_to_pick(trial.unit)]
        for group in groups
    }
    noun, advice = ("QA pairs", _QA_ADVICE) if is_qa else ("reviews", _REVIEW_ADVICE)
    check = ("leading_passages", "Order of questions" if is_qa else "Order of reviews")
    labels = (f"Leading {noun}", f"Random {noun}")
    return _finding(check, _compare(trials, rng), labels, f"two {noun}", advice)


def paired_p_value(scores: Sequence[Sequence[float]], rng: Random) -> float:
    """Test whether each example's first score tends to beat its others (one-sided).

    If order means nothing, the first is just one more draw, and any other could stand in for it.
    """
    totals = [0.0] * RESAMPLES
    for own in scores:
        lifts = [score - own[0] for score in own]
        totals = list(map(add, totals, rng.choices(lifts, k=RESAMPLES)))
    return (1 + sum(total >= 0 for total in totals)) / (1 + RESAMPLES)


def _has_answers_to_pick(unit: Unit) -> bool:
    return any(len(answers) > 1 for target in unit.targets for answers in target.answers)


def _has_passages_to_pick(unit: Unit) -> bool:
    return any(len(passages) > 1 for target in unit.targets for passages in target.sources)


def _compare(by_kind: dict[str, list[Trial]], rng: Random) -> list[_Comparison]:
    compared = []
    for kind, trials in by_kind.items():
        if len(trials) >= FEWEST_EXAMPLES:
            scores = [[fmean(score) for score in (trial.first, *trial.draws)] for trial in trials]
            compared.append(_Comparison(kind, trials, paired_p_value(scores, rng)))
    return compared


def _finding(
    check: tuple[str, str],
    compared: list[_Comparison],
    labels: tuple[str, str],
    needs: str,
    advice: str,
) -> Finding:
    if not compared:
        sentence = f"This check needs {FEWEST_EXAMPLES} examples with a reference and {needs}."
        return Finding(*check, Verdict.UNKNOWN, sentence)
    worst = max(compared, key=lambda comparison: (comparison.leaks, comparison.gain))
    return Finding(
        *check,
        Verdict.PROBLEM if worst.leaks else Verdict.FINE,
        _sentence(worst, labels[0]),
        advice=advice if worst.leaks else "",
        cases=_clearest(worst) if worst.leaks else (),
        scores=tuple(
            Row.of(comparison.kind, label, len(comparison.trials), score)
            for comparison in compared
            for label, score in zip(labels, (comparison.first, comparison.chance), strict=True)
        ),
        p_value=round(worst.p_value, 4),
    )


def _sentence(comparison: _Comparison, label: str) -> str:
    kind = "" if comparison.kind == "summary" else f" as {comparison.kind} summaries"
    if comparison.leaks:
        meaning = "so position gives the content away"
    elif comparison.gain < SMALLEST_GAIN:
        meaning = "so position gains little or nothing"
    else:
        meaning = "a gain that chance could explain"
    p_value = "< 0.001" if comparison.p_value < 0.001 else f"= {comparison.p_value:.3f}"
    return (
        f"{label} score {comparison.first} (ROUGE-1/2/L){kind} and random ones "
        f"{comparison.chance}, {meaning} ({len(comparison.trials):,} examples, p {p_value})."
    )


def _clearest(comparison: _Comparison) -> tuple[Case, ...]:
    trials = sorted(comparison.trials, key=lambda trial: -trial.gain)[:MOST_CASES]
    return tuple(
        Case(
            t.unit.place, f"ROUGE-1 {t.first.rouge1:.1f} in order, {t.chance.rouge1:.1f} at random"
        )
        for t in trials
    )
