from modeling.examples import Example, Passage, Source
from modeling.metrics.registry import METRICS


def product(*references, answers=(), question=""):
    passages = tuple(Passage(str(n), text, question) for n, text in enumerate(answers))
    return Example((Source("lamp", "", "", passages),), {"summary": references})


def by_key(scores):
    return {column.key: values for column, values in scores.items()}


def scored(metric, examples, outputs):
    """Score one system, by a metric or its name."""
    return by_key(METRICS.get(metric, metric).score(examples, [outputs])[0])
