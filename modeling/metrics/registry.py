"""The metrics, by name and in the order of a results table. Importing them loads no model."""

from modeling.errors import InputError
from modeling.metrics.base import Metric
from modeling.metrics.bertscore import COCOSUM, COQASUM
from modeling.metrics.comparisons import AgainstReferences, BetweenPairs, WithinPair
from modeling.metrics.distinctiveness import Distinctiveness
from modeling.metrics.entailment import CounterpartSupport, Support
from modeling.metrics.rouge import RougeLikeness
from modeling.metrics.surface import Length, NovelNgrams

_ROUGE = RougeLikeness()
_BUILT_IN: list[Metric] = [
    AgainstReferences(_ROUGE),
    AgainstReferences(_ROUGE, first_only=True),
    AgainstReferences(COQASUM),
    AgainstReferences(COCOSUM),
    Distinctiveness(),
    *(WithinPair(likeness) for likeness in (_ROUGE, COQASUM, COCOSUM)),
    *(BetweenPairs(likeness) for likeness in (_ROUGE, COQASUM, COCOSUM)),
    Support(),
    CounterpartSupport(),
    NovelNgrams(),
    Length(),
]
METRICS = {metric.name: metric for metric in _BUILT_IN}


def find_metric(name: str) -> Metric:
    if name not in METRICS:
        raise InputError(f"There is no metric {name!r}. Choose from: {', '.join(METRICS)}.")
    return METRICS[name]
