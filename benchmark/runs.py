"""Running a system on a dataset version."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings as site
from django.db import transaction
from django.db.models import Max, Q, QuerySet

from annotation.models import Member
from benchmark import run_checks, scores, summarizing
from benchmark.checkpoints import reading
from benchmark.checkpoints.training import Log
from benchmark.models import Checkpoint, Run, Version
from benchmark.pace import WithTimeLeft
from jobs import queue
from modeling.errors import InputError
from modeling.progress import Progress, silent
from modeling.summarizers import checkpoints, find_system
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner

JOB = "benchmark.run"
_LONGEST_CHANGES = 40
_FILE_ORDER = " in file order"


def create(
    version: Version,
    *,
    system: str,
    settings: Mapping[str, Any] | None = None,
    split: str | None = None,
    author: Member | None = None,
) -> Run:
    """Record a run, or return the one that asks the same. Pass it to `execute` or `start`.

    Without a split, a system that can train takes dev and test, and any other takes all.
    """
    found = find_system(system)
    summarizer = found(found.settings_type.parse(settings or {}, models=site.MODELS))
    if split is None:
        split = Run.HELD_OUT if isinstance(summarizer, Learner) else ""
    run_checks.check_summarizing(version, summarizer, split)
    summarizer.settings.check_for(version.kinds)
    if isinstance(summarizer, Learner) and summarizer.trains:
        run_checks.check_training(version, summarizer, split)
    checked = summarizer.settings.values_for(version.kinds)
    run = Run(version=version, system=system, settings=checked, split=split, author=author)
    return _add(run, _name(found.title, summarizer, {}))


def decode_again(
    checkpoint: Checkpoint,
    version: Version,
    *,
    settings: Mapping[str, Any] | None = None,
    split: str = Run.HELD_OUT,
    author: Member | None = None,
) -> Run:
    """Like `create`, for a run that summarizes with a checkpoint's weights and trains nothing."""
    reading.check_usable(checkpoint)
    record = checkpoint.read_record()
    changed = {name: v for name, v in (settings or {}).items() if v != record.settings.get(name)}
    summarizer = checkpoints.configured(record, changed)
    summarizer.settings.check_for(version.kinds)
    run_checks.check_summarizing(version, summarizer, split)
    run_checks.check_unseen(version, record, split)
    values = summarizer.settings.values_for(version.kinds)
    changes = {name: values[name] for name in changed}
    run = Run(version=version, system=checkpoint.system, split=split, author=author)
    run.source, run.settings = checkpoint, checkpoint.run.settings | changes
    return _add(run, _name(checkpoint.run.title, summarizer, changes))


def _name(title: str, summarizer: Summarizer, changes: Mapping[str, Any]) -> str:
    """A leaderboard shows only names, so they tell of file order, and of changes that are few."""
    title = title.replace(_FILE_ORDER, "") + (_FILE_ORDER if summarizer.keeps_order else "")
    told = ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in changes.items() if k != "order")
    return f"{title} ({told})" if 0 < len(told) <= _LONGEST_CHANGES else title


@transaction.atomic
def _add(run: Run, name: str) -> Run:
    version = run.version
    version.project.lock()
    for other in _with_same_weights(run):
        if (other.settings, other.splits) == (run.settings, run.splits):
            return other
    run.number, run.name = next_number(version), name
    while version.runs.filter(name__iexact=run.name).exists():
        run.name = f"{run.name} #{run.number}"
    run.save()
    return run


def _with_same_weights(run: Run) -> QuerySet[Run]:
    others = run.version.runs.filter(system=run.system)
    if run.source:
        return others.filter(Q(source=run.source) | Q(checkpoint=run.source))
    # Training anew is the only way back to weights that were pruned.
    pruned = Q(finished_at__isnull=False, checkpoint__pruned_at__isnull=False)
    return others.filter(source=None).exclude(pruned)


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
        link=run.get_absolute_url(),
    )
    run.save(update_fields=["job"])
    return True


def execute(run: Run, progress: Progress = silent, log: Log = lambda _: None) -> None:
    """Train or fit the system, summarize the run's splits, and store and score that.

    Called again, it takes up where it stopped.
    """
    if not run.finished_at:
        summarizing.summarize(run, WithTimeLeft(progress), log)
    scores.score_run(run, progress)


@transaction.atomic
def remove(run: Run, *, by: Member) -> None:
    if not (by.is_lead or run.author_id == by.pk):
        raise InputError("Only a lead or the person who started a run can remove it.")
    if run.job and run.job.is_active:
        raise InputError("Cancel this run before you remove it.")
    run.version.project.lock()
    if later := Run.objects.filter(source__run=run).select_related("version"):
        names = ", ".join(f"run {r.number} of version {r.version.number}" for r in later)
        raise InputError(f"First remove what was decoded from this run's checkpoint: {names}.")
    run.delete()
