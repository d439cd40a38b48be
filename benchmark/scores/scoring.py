"""Computing and storing the scores that a version's runs lack."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import nan

from django.db import transaction

from benchmark import snapshots
from benchmark.models import Run, Version
from benchmark.models.scores import Score, Verdict
from modeling.examples import SPLITS, Example
from modeling.metrics.base import Column, Metric, Scores, System, human_bound
from modeling.metrics.registry import METRICS
from modeling.parts import parts_of
from modeling.progress import Progress

# Cheap, but beside plain ROUGE it would only confuse those who do not reproduce that one row.
_ALSO_ON_REQUEST = {"rouge_first"}


def is_on_request(metric: Metric) -> bool:
    return metric.uses_model or metric.name in _ALSO_ON_REQUEST


def signature(metric: Metric, version: Version) -> str:
    return f"{metric.signature()}|data:{version.digest[:12]}"


def applicable(version: Version) -> list[Metric]:
    names: set[str] = set()
    for example in snapshots.examples(version):
        names.update(name for name, metric in METRICS.items() if metric.applies(example))
    return [metric for name, metric in METRICS.items() if name in names]


def lacking(version: Version, metric: Metric) -> list[Run]:
    """Return the finished runs that have no score by the metric as it now is."""
    scored = version.scores.filter(metric=metric.name, signature=signature(metric, version))
    have = scored.exclude(run=None).values("run")
    return list(version.runs.exclude(finished_at=None).exclude(pk__in=have))


def fill(version: Version, metrics: Sequence[Metric], progress: Progress) -> None:
    """Score all runs that lack a metric in one call, so that a model reads each text once."""
    batches = [_Batch(metric, lacking(version, metric)) for metric in metrics]
    for name in SPLITS:
        split = _Split(version, name)
        for batch in batches:
            batch.score(split, progress)
    for batch in batches:
        batch.store(version)


@dataclass
class _Split:
    """Reads a split's examples and outputs once, and only if they are needed."""

    version: Version
    name: str
    _outputs: dict[int, System | None] = field(default_factory=dict)

    @cached_property
    def examples(self) -> list[Example]:
        return list(snapshots.examples(self.version, self.name))

    @cached_property
    def start(self) -> int:
        return snapshots.entries(self.version, self.name)[0].position

    def outputs(self, run: Run) -> System | None:
        if run.pk not in self._outputs:
            rows = run.outputs.filter(entry__split=self.name)
            given = dict(rows.values_list("entry__position", "summaries"))
            places = range(self.start, self.start + len(self.examples)) if given else ()
            self._outputs[run.pk] = [given.get(place, {}) for place in places] or None
        return self._outputs[run.pk]

    def covered(self, run: Run | None, column: Column) -> int:
        """Count the examples with every summary of the column's kind, or of all kinds."""
        if run is None:
            return len(self.examples)
        parts = parts_of(self.examples[0].sources)
        of_its_kind = {part.key for part in parts if part.kind == column.group.lower()}
        needed = of_its_kind or {part.key for part in parts}
        return sum(needed <= summaries.keys() for summaries in self.outputs(run) or ())


@dataclass
class _Batch:
    """One metric's new rows, which are stored together so that no run is ever half scored."""

    metric: Metric
    runs: list[Run]
    scores: list[Score] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)

    def score(self, split: _Split, progress: Progress) -> None:
        systems = {run: outputs for run in self.runs if (outputs := split.outputs(run))}
        if not systems:
            return
        found = self.metric.score_in_detail(split.examples, [*systems.values()], progress)
        for run, (scores, marks) in zip(systems, found, strict=True):
            self.scores += self._rows(split, run, scores)
            self.verdicts += (
                Verdict(run=run, position=position, supported=supported)
                for position, supported in enumerate(marks or (), split.start)
                if supported
            )
        current = signature(self.metric, split.version)
        if not split.version.scores.filter(run=None, split=split.name, signature=current).exists():
            bound = human_bound(self.metric, split.examples, progress)
            self.scores += self._rows(split, None, bound)

    @transaction.atomic
    def store(self, version: Version) -> None:
        """Replace what an earlier signature or another attempt left, and skip removed runs."""
        if not self.scores:
            return
        version.project.lock()
        kept = {None, *version.runs.values_list("pk", flat=True)}
        earlier = version.scores.filter(metric=self.metric.name)
        earlier.filter(run__in=self.runs).delete()
        earlier.filter(run=None, split__in={s.split for s in self.scores if not s.run_id}).delete()
        Score.objects.bulk_create([s for s in self.scores if s.run_id in kept], batch_size=50)
        if self.verdicts:
            Verdict.objects.filter(run__in=self.runs).delete()
            verdicts = [verdict for verdict in self.verdicts if verdict.run_id in kept]
            Verdict.objects.bulk_create(verdicts, batch_size=1000)

    def _rows(self, split: _Split, run: Run | None, scores: Scores) -> Iterator[Score]:
        for column, values in scores.items():
            yield Score(
                version=split.version,
                run=run,
                split=split.name,
                metric=self.metric.name,
                key=column.key,
                group=column.group,
                title=column.title,
                higher_is_better=column.higher_is_better,
                signature=signature(self.metric, split.version),
                start=split.start,
                covered=split.covered(run, column),
                packed=array("d", [nan if value is None else value for value in values]).tobytes(),
            )
