"""Distinctiveness (CoCoSum, section 4.2): how few tokens a pair's three summaries share."""

from collections import Counter
from collections.abc import Sequence

from modeling.examples import PAIR_PARTS, Example
from modeling.metrics.base import Column, Metric, Scores, System
from modeling.metrics.tokens import stems_and_punctuation
from modeling.progress import Progress, silent
from modeling.summarizers.base import Summaries

COLUMN = Column("distinctiveness", "Pair", "Distinctiveness", True)


class Distinctiveness(Metric):
    name = "distinctiveness"
    title = "Distinctiveness"
    only_pairs = True

    def signature(self) -> str:
        return "distinctiveness|bags|stems:porter|punctuation:yes"

    def score(
        self, examples: Sequence[Example], systems: Sequence[System], progress: Progress = silent
    ) -> list[Scores]:
        found: list[Scores] = []
        for outputs in systems:
            progress(len(found), len(systems), self.title)
            found.append({COLUMN: [*map(distinctiveness, outputs)]})
        return found


def distinctiveness(summaries: Summaries) -> float | None:
    """It is undefined unless all three summaries are there and one has a token."""
    if not all(part in summaries for part in PAIR_PARTS):
        return None
    a, b, common = (Counter(stems_and_punctuation(summaries[part])) for part in PAIR_PARTS)
    in_two = (a & b).total() + (a & common).total() + (b & common).total()
    in_all, in_any = (a & b & common).total(), (a | b | common).total()
    return 100 * (1 - (in_two - 2 * in_all) / in_any) if in_any else None
