"""Systems compared on one measure: their scores, and which of them differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from modeling.significance import ALPHA, holm
from modeling.studies.marks import Mark, only, stand_ins
from modeling.studies.means import Means
from modeling.studies.resampling import Estimate
from modeling.studies.strengths import strengths


@dataclass(frozen=True)
class Standing:
    system: str
    score: Estimate
    strength: Estimate | None


@dataclass(frozen=True)
class Pair:
    higher: str
    lower: str
    gap: Estimate  # Its p is corrected, and its interval is not.
    is_significant: bool
    is_identical: bool = False


@dataclass(frozen=True)
class Comparison:
    standings: list[Standing]  # the highest first
    pairs: list[Pair]


def compare(
    marks: Sequence[Mark], limits: tuple[float, float], *, with_strengths: bool = False
) -> Comparison:
    # Twins are analysed as one system, so that they neither move strengths nor add tests.
    stand_in = stand_ins(marks)
    systems = sorted(set(stand_in.values()))
    if len(systems) < len(stand_in):
        marks = only(systems, marks)
    means = Means(marks, systems, limits)
    scores, gaps = means.scores(), _corrected(means.differences())
    strength = strengths(marks, systems) if with_strengths else {}
    ranked = sorted(stand_in, key=lambda system: -scores[stand_in[system]].value)
    return Comparison(
        [Standing(s, scores[stand_in[s]], strength.get(stand_in[s])) for s in ranked],
        [_pair(*pair, stand_in, gaps) for pair in combinations(ranked, 2)],
    )


def shares(marks: Sequence[Mark], value: float) -> dict[str, Estimate]:
    """The percentage of each system's marks that have this value."""
    hits = [replace(mark, value=100 * (mark.value == value)) for mark in marks]
    return Means(hits, sorted({s for mark in marks for s in mark.systems}), (0, 100)).scores()


def _corrected(gaps: dict[tuple[str, str], Estimate]) -> dict[tuple[str, str], Estimate]:
    tested = {pair: gap.p for pair, gap in gaps.items() if gap.p is not None}
    adjusted = dict(zip(tested, holm([*tested.values()]) if tested else [], strict=True))
    return {pair: replace(gap, p=adjusted.get(pair)) for pair, gap in gaps.items()}


def _pair(
    higher: str, lower: str, stand_in: Mapping[str, str], gaps: Mapping[tuple[str, str], Estimate]
) -> Pair:
    one, other = stand_in[higher], stand_in[lower]
    if one == other:
        return Pair(higher, lower, Estimate(0.0), is_significant=False, is_identical=True)
    gap = gaps[one, other] if one < other else _reversed(gaps[other, one])
    return Pair(higher, lower, gap, gap.p is not None and gap.p < ALPHA)


def _reversed(gap: Estimate) -> Estimate:
    if gap.low is None or gap.high is None:
        return Estimate(-gap.value)
    return Estimate(-gap.value, -gap.high, -gap.low, gap.p)
