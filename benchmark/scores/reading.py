"""A run's scores, example by example."""

from math import isnan

from benchmark.models import Entry, Run
from benchmark.models.scores import Label


def values(run: Run) -> dict[Label, dict[int, float]]:
    """Return each column's values by the position of their entries, where it has any."""
    found: dict[Label, dict[int, float]] = {}
    for score in run.scores.order_by("pk"):
        placed = enumerate(score.values, score.start)
        if defined := {position: value for position, value in placed if not isnan(value)}:
            found.setdefault(score.label, {}).update(defined)
    return found


def supported_sentences(run: Run, entry: Entry) -> dict[str, list[bool]] | None:
    """Return for each part whether the source entails each sentence, or None if not yet scored."""
    return run.verdicts.filter(position=entry.position).values_list("supported", flat=True).first()
