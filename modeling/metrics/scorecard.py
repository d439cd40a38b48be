"""One system's scores by several metrics, as JSON and as text."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from modeling.errors import InputError
from modeling.examples import Example
from modeling.metrics.base import Metric, Scores, System, has_sources, human_bound, mean
from modeling.metrics.registry import METRICS, find_metric
from modeling.parts import PRODUCT_KINDS
from modeling.progress import Progress, silent

USUAL = ("rouge", "distinctiveness", "intra_rouge", "inter_rouge", "novel_ngrams", "length")


@dataclass(frozen=True, slots=True)
class Scorecard:
    examples: Sequence[Example]
    scores: Scores = field(default_factory=dict)
    human: Scores = field(default_factory=dict)
    signatures: dict[str, str] = field(default_factory=dict)  # by metric

    def as_json(self, *, per_example: bool = False) -> dict[str, Any]:
        data = _nested(self.scores, mean)
        data |= {"examples": len(self.examples), "split": self.examples[0].split or None}
        data["signatures"] = self.signatures
        if self.human:
            data["human_bound"] = _nested(self.human, mean)
        if per_example:
            data["per_example"] = {"id": [e.id for e in self.examples]} | _nested(self.scores, list)
        return data

    def as_text(self) -> str:
        width = max((len(column.title) for column in self.scores), default=0)
        lines = []
        for group in dict.fromkeys(column.group for column in self.scores):
            lines += ["", f"{group:<{width + 2}}{'System':>9}{'Human' * bool(self.human):>9}"]
            for column in (column for column in self.scores if column.group == group):
                values = (mean(self.scores[column]), mean(self.human.get(column, ())))
                cells = "".join(f"{value:9.2f}" for value in values if value is not None)
                lines.append(f"  {column.title:<{width}}{cells}")
        lines += ["", "Signatures", *(f"  {one}" for one in self.signatures.values())]
        count, split = len(self.examples), self.examples[0].split
        noun = ("product" if self.examples[0].is_product else "pair") + "s" * (count != 1)
        title = f"{count:,} {noun}{f' of the {split} split' if split else ''}"
        return "\n".join(line.rstrip() for line in [title, *lines])


def score_system(
    examples: Sequence[Example],
    summaries: System,
    *,
    also: Iterable[Metric] = (),
    with_human_bound: bool = False,
    progress: Progress = silent,
) -> Scorecard:
    """Score by the usual metrics that apply, and `also` by these, which must apply."""
    asked = {metric.name: metric for metric in also}
    for metric in asked.values():
        _check_applies(metric, examples)
    usual = {name: find_metric(name) for name in USUAL}
    chosen = {name: m for name, m in usual.items() if all(map(m.applies, examples))} | asked
    card, data = Scorecard(examples), _digest(examples)
    for name in dict.fromkeys([*METRICS, *chosen]):
        if name in chosen:
            _add(card, chosen[name], summaries, data, with_human_bound, progress)
    return card


def _add(
    card: Scorecard, metric: Metric, summaries: System, data: str, human: bool, progress: Progress
) -> None:
    [scores] = metric.score(card.examples, [summaries], progress)
    if defined := {c: values for c, values in scores.items() if mean(values) is not None}:
        card.scores.update(defined)
        card.signatures[metric.name] = f"{metric.signature()}|data:{data}"
        if human:
            bound = human_bound(metric, card.examples, progress)
            card.human.update({c: values for c, values in bound.items() if c in defined})


def _check_applies(metric: Metric, examples: Iterable[Example]) -> None:
    for example in examples:
        if metric.only_pairs and example.is_product:
            raise InputError(f"The metric {metric.name} is for pairs, and these are products.")
        if metric.needs_sources and not has_sources(example):
            raise InputError(
                f"The metric {metric.name} needs the reviews or answers that {example.id} "
                "was summarized from. Give them with --dataset."
            )


def _digest(examples: Iterable[Example]) -> str:
    """Hash what scores rest on, in whatever order it came: references, and sources if any."""
    each = [
        orjson.dumps(
            [e.references, [sorted((p.question, p.text) for p in s.passages) for s in e.sources]],
            option=orjson.OPT_SORT_KEYS,
        )
        for e in examples
    ]
    return hashlib.sha256(b"".join(sorted(each))).hexdigest()[:12]


def _nested(scores: Scores, reduce: Callable[[list[float | None]], Any]) -> dict[str, Any]:
    """A pair's figures go under their kind of summary, and a product's stand alone."""
    data: dict[str, Any] = {}
    for column, values in scores.items():
        kind, _, key = column.key.rpartition(".")
        holder = data.setdefault(kind, {}) if kind and kind not in PRODUCT_KINDS else data
        holder[key] = reduce(values)
    return data
