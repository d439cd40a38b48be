"""A run's slow part: making its system ready, and storing what that writes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings as site
from django.db import transaction
from django.utils import timezone

from benchmark import run_checks, snapshots
from benchmark.checkpoints import opened, pruning, scratch, training, usable
from benchmark.checkpoints.training import Log
from benchmark.models import Output, Run
from modeling.progress import Progress
from modeling.summarizers import checkpoints, find_system, running
from modeling.summarizers.base import Summarizer
from modeling.summarizers.learner import Learner
from modeling.summarizers.settings import Option
from modeling.training.record import library_versions


def summarize(run: Run, progress: Progress, log: Log) -> None:
    entries = run.version.entries.filter(split__in=run.splits)
    entry_ids = list(entries.values_list("pk", flat=True))
    examples = snapshots.examples_of(run.version, run.splits)
    with _ready(run, progress, log) as summarizer:
        results = running.summarize(summarizer, examples, len(entry_ids), progress)
        outputs = [
            Output(
                run=run,
                entry_id=entry_id,
                summaries=dict(summaries),
                notes=running.notes(summarizer, example, summaries),
            )
            for entry_id, (example, summaries) in zip(entry_ids, results, strict=True)
        ]
    _store(run, outputs, summarizer.settings.values_for(run.version.kinds))


@contextmanager
def _ready(run: Run, progress: Progress, log: Log) -> Iterator[Summarizer]:
    own = usable(run.version.project).filter(run=run).first()
    if checkpoint := run.source or own:
        progress(0, None, "Loading the checkpoint")
        with opened(checkpoint) as folder:
            learner, record = checkpoints.load(folder, _asked(run, lambda o: not o.trains))
            run_checks.check_unseen(run.version, record, run.split)
            yield learner
        return
    summarizer = _untrained(run)
    if isinstance(summarizer, Learner) and summarizer.trains:
        run_checks.check_apart(run.version, run.split)
        pruning.prune(run.version.project)
        with scratch.folder() as folder:
            record = training.train(run, summarizer, folder, progress, log)
            pruning.prune(run.version.project)
            run_checks.check_unseen(run.version, record, run.split)
            yield summarizer
    else:
        running.fit(summarizer, snapshots.examples(run.version, "train"), progress)
        yield summarizer


def _untrained(run: Run) -> Summarizer:
    """The model is checked again, since the operator may have withdrawn it while the run waited."""
    system = find_system(run.system)
    own = _asked(run, lambda option: not option.operator_only)
    return system(system.settings_type.parse(own, models=site.MODELS))


def _asked(run: Run, is_wanted: Callable[[Option], bool]) -> dict[str, Any]:
    """Return some of a run's settings, less those that it left open."""
    options = filter(is_wanted, find_system(run.system).settings_type.options())
    return {o.name: run.settings[o.name] for o in options if run.settings.get(o.name) is not None}


@transaction.atomic
def _store(run: Run, outputs: list[Output], settings: dict[str, Any]) -> None:
    """Of any number of attempts, only the first to get here stores anything."""
    run.finished_at, run.fitted_settings = timezone.now(), settings
    run.libraries = library_versions() if run.is_neural else {}
    ended = {name: getattr(run, name) for name in ("finished_at", "fitted_settings", "libraries")}
    if Run.objects.filter(pk=run.pk, finished_at=None).update(**ended):
        Output.objects.bulk_create(outputs, batch_size=1000)
