"""Running a system on a dataset version."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.models import Member
from benchmark import scores, snapshots
from benchmark.models import Output, Run, Version
from jobs import queue
from modeling.errors import InputError
from modeling.progress import Progress, silent
from modeling.summarizers import find_system, running

JOB = "benchmark.run"


@transaction.atomic
def create(
    version: Version,
    *,
    system: str,
    settings: Mapping[str, Any] | None = None,
    split: str = "",
    author: Member | None = None,
) -> Run:
    """Record a run, or return the one that asks the same. Pass it to `execute` or `start`."""
    if not version.has_sources:
        raise InputError(f"{version} has no sources, so a system has nothing to summarize.")
    given = find_system(system).settings_type.parse(settings or {})
    given.check_for(version.kinds)
    checked = given.values_for(version.kinds)
    if split and not version.sizes.get(split):
        raise InputError(f"{version} has nothing in the split {split!r}.")
    version.project.lock()
    alike = version.runs.filter(system=system, split=split)
    if same := next((run for run in alike if run.settings == checked), None):
        return same
    number, name = next_number(version), find_system(system).title
    while version.runs.filter(name__iexact=name).exists():
        name = f"{name} #{number}"
    return version.runs.create(
        number=number, name=name, system=system, split=split, settings=checked, author=author
    )


def next_number(version: Version) -> int:
    return version.runs.aggregate(last=Max("number", default=0))["last"] + 1


@transaction.atomic
def start(run: Run) -> bool:
    """Hand a run to a worker. Return False if it is finished or on its way already."""
    version = run.version
    version.project.lock()
    current = Run.objects.select_related("job").get(pk=run.pk)
    if current.finished_at or (current.job and current.job.is_active):
        return False
    run.job = queue.enqueue(
        JOB,
        title=f"{run.title} on version {version.number}",
        scope=version.project.job_scope,
        arguments={"run_id": run.pk},
        link=version.leaderboard_url,
    )
    run.save(update_fields=["job"])
    return True


def execute(run: Run, progress: Progress = silent) -> None:
    """Fit the system on the train split, summarize the run's split, and store and score that."""
    if not run.finished_at:
        _summarize(run, progress)
    scores.score_run(run, progress)


def _summarize(run: Run, progress: Progress) -> None:
    system = find_system(run.system)
    # The row holds what `create` accepted, with the operator's settings at their defaults.
    summarizer = system(system.settings_type.parse(run.settings, from_operator=True))
    running.fit(summarizer, snapshots.examples(run.version, "train"), progress)
    entry_ids = list(snapshots.entries(run.version, run.split).values_list("pk", flat=True))
    examples = snapshots.examples(run.version, run.split)
    results = running.summarize(summarizer, examples, len(entry_ids), progress)
    outputs = [
        Output(run=run, entry_id=entry_id, summaries=summaries)
        for entry_id, (_, summaries) in zip(entry_ids, results, strict=True)
    ]
    _store(run, outputs, summarizer.settings.values_for(run.version.kinds))


@transaction.atomic
def _store(run: Run, outputs: list[Output], settings: dict[str, Any]) -> None:
    """Of any number of attempts, only the first to get here stores anything."""
    run.finished_at, run.fitted_settings = timezone.now(), settings
    unfinished = Run.objects.filter(pk=run.pk, finished_at=None)
    if unfinished.update(finished_at=run.finished_at, fitted_settings=settings):
        Output.objects.bulk_create(outputs, batch_size=1000)


def remove(run: Run, *, by: Member) -> None:
    if not (by.is_lead or run.author_id == by.pk):
        raise InputError("Only a lead or the person who started a run can remove it.")
    if run.job and run.job.is_active:
        raise InputError("Cancel this run before you remove it.")
    run.delete()
