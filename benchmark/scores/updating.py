"""Keeping a version's leaderboard in step with its runs and their scores."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max

from benchmark.models import Run, Version
from benchmark.models.scores import Board, Standing
from benchmark.scores import scoring
from benchmark.scores.results import ALL, HUMAN, Result
from modeling.errors import InputError
from modeling.metrics.base import Metric
from modeling.metrics.registry import METRICS
from modeling.progress import Progress, silent


class State(NamedTuple):
    run_ids: list[int]  # of the finished runs
    stamp: str  # changes with any run, score or signature


def state(version: Version) -> State:
    finished = version.runs.exclude(finished_at=None)
    run_ids = list(finished.values_list("pk", flat=True))
    scores = version.scores.aggregate(count=Count("pk"), last=Max("pk"))
    signatures = [metric.signature() for metric in METRICS.values()]
    return State(run_ids, hashlib.sha256(repr((run_ids, scores, signatures)).encode()).hexdigest())


def score_run(run: Run, progress: Progress = silent) -> None:
    """Put a finished run on the leaderboard, with the metrics that need no model."""
    update(run.version, progress)


def update(version: Version, progress: Progress = silent) -> None:
    """Give every finished run the metrics that need no model, and work out the leaderboard."""
    finished = state(version).run_ids
    metrics = scoring.applicable(version)
    scoring.fill(version, [m for m in metrics if not scoring.is_on_request(m)], progress)
    now = state(version)
    # A run that finished meanwhile may lack scores, so that board must not pass for current.
    stamp = now.stamp if now.run_ids == finished else ""
    if not Board.objects.filter(version=version, stamp=now.stamp).exists():
        _rebuild(version, stamp, metrics, progress)


def add_metrics(version: Version, names: Collection[str], progress: Progress = silent) -> None:
    """Score all runs. One metric whose model cannot be had does not hold up the others."""
    failures = []
    for metric in scoring.applicable(version):
        if metric.name in names:
            try:
                scoring.fill(version, [metric], progress)
            except InputError as error:
                failures.append(f"{metric.title}: {error}")
            update(version, progress)
    if failures:
        raise InputError(" ".join(failures))


def _rebuild(version: Version, stamp: str, metrics: Sequence[Metric], progress: Progress) -> None:
    from benchmark.scores.standings import work_out  # here, since it loads numpy

    runs = list(version.runs.exclude(finished_at=None))
    standings = work_out(version, {run.pk: run.number for run in runs}, progress)
    requested = [(m.name, scoring.lacking(version, m)) for m in metrics if scoring.is_on_request(m)]
    board = Board(
        version=version,
        stamp=stamp,
        runs=[[run.pk, run.number, run.title] for run in runs],
        splits=_menu(standings),
        first_split=_fullest(standings),
        lacking=[[name, len(without)] for name, without in requested if without],
    )
    _replace(board, standings)


def _menu(standings: Sequence[Standing]) -> list[tuple[str, list[str]]]:
    families: dict[str, dict[str, None]] = {}
    for standing in standings:
        families.setdefault(standing.split, {})[standing.family] = None
    return [(split, list(names)) for split, names in families.items()]


def _fullest(standings: Sequence[Standing]) -> str:
    """Choose the split that ranks the most runs, and among equals the one that papers report."""
    ranked: dict[str, set[int]] = {standing.split: set() for standing in standings}
    for standing in standings:
        results = map(Result._make, standing.results)
        ranked[standing.split] |= {r.number for r in results if r.is_whole} - {HUMAN}
    preferred = [split for split in ("test", "dev", ALL, "train") if split in ranked]
    return max(preferred, key=lambda split: len(ranked[split]), default="")


@transaction.atomic
def _replace(board: Board, standings: Sequence[Standing]) -> None:
    board.version.project.lock()
    Standing.objects.filter(board__version=board.version).delete()
    Board.objects.filter(version=board.version).delete()
    board.save()
    for standing in standings:
        standing.board = board
    Standing.objects.bulk_create(standings, batch_size=50)
