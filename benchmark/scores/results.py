"""The words in which a leaderboard is stored, for the job that writes it and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from modeling.metrics.registry import METRICS

ALL = "all"  # in place of a split
HUMAN = 0  # in place of a run's number
HUMAN_NAME = "Human upper bound"
ALPHA = 0.05  # a corrected p-value below this is a clear difference

# Columns are shown a family at a time. A metric that is not listed is a family of its own.
_FAMILIES = {
    "main": ("Main results", ("rouge", "bertscore", "bertscore_deberta", "distinctiveness")),
    "first": ("First reference", ("rouge_first",)),
    "alike": ("Intra and inter", tuple(n for n in METRICS if n.startswith(("intra_", "inter_")))),
    "support": ("Support", ("support", "counterpart_support")),
    "surface": ("Length and novelty", ("length", "novel_ngrams")),
}


class Result(NamedTuple):
    number: int
    mean: float
    interval: Sequence[float] | None
    is_whole: bool  # if not, it is neither ranked nor tested
    examples: int  # that it rests on


def family_of(metric: str) -> str:
    return next((key for key, (_, names) in _FAMILIES.items() if metric in names), metric)


def family_title(family: str) -> str:
    if family in _FAMILIES:
        return _FAMILIES[family][0]
    return METRICS[family].title if family in METRICS else family
