"""The jobs that reading a leaderboard starts."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from benchmark.models import Version
from benchmark.models.scores import Board
from benchmark.scores import tables, updating
from benchmark.scores.tables import Sheet
from jobs import queue
from jobs.models import Job, State
from modeling.errors import InputError
from modeling.metrics.registry import find_metric

UPDATE, METRICS, PLOTS = "benchmark.score", "benchmark.score_metrics", "benchmark.score_plots"


def current_board(version: Version) -> Board | None:
    """Return the board, unless it names a removed run. Have a worker renew one that is behind."""
    now, board = updating.state(version), Board.objects.filter(version=version).first()
    if board and board.stamp == now.stamp:
        return board
    if now.run_ids and not version.project.is_archived:
        _ask_for_update(version, now.stamp)
    return board if board and {row[0] for row in board.runs} <= {*now.run_ids} else None


def is_left_behind(version: Version) -> bool:
    """Whether the project was archived before the board had caught up with the runs."""
    if not version.project.is_archived:
        return False
    now = updating.state(version)
    return bool(now.run_ids) and not Board.objects.filter(version=version, stamp=now.stamp).exists()


def current_sheet(version: Version, asked: Mapping[str, object]) -> Sheet | None:
    board = current_board(version)
    return tables.choose(version, board, asked) if board else None


def unfinished_jobs(version: Version) -> list[Job]:
    """Return the last job of each kind, if it is on its way or has failed."""
    last = {job.kind: job for job in reversed(_recent(version))}
    return [job for job in last.values() if job.is_active or _is_worth_showing(job, version)]


def _is_worth_showing(job: Job, version: Version) -> bool:
    if job.kind == UPDATE:  # Until it is retried, nothing else will renew the board.
        return job.can_retry and job.arguments["stamp"] == updating.state(version).stamp
    return job.state == State.FAILED


def ask_for_metrics(version: Version, names: Collection[str]) -> Job:
    if not names:
        raise InputError("Choose at least one metric.")
    checked = sorted({find_metric(name).name for name in names})
    return _start(version, METRICS, "Add metrics to", version.leaderboard_url, names=checked)


def ask_for_plots(sheet: Sheet) -> Job:
    version, link = sheet.version, f"{sheet.version.leaderboard_url}?{sheet.query}"
    return _start(version, PLOTS, "Draw plots of", link, split=sheet.split, family=sheet.family)


def _ask_for_update(version: Version, stamp: str) -> None:
    last = next((job for job in _recent(version) if job.kind == UPDATE), None)
    # One that failed or was cancelled would otherwise start again at every visit.
    if not (last and (last.is_active or (last.can_retry and last.arguments["stamp"] == stamp))):
        _start(version, UPDATE, "Update", version.leaderboard_url, stamp=stamp)


@transaction.atomic
def _start(version: Version, kind: str, verb: str, link: str, **given: Any) -> Job:
    version.project.lock()
    arguments = {"version_id": version.pk, **given}
    for job in _recent(version):
        if job.is_active and job.arguments == arguments:
            return job
    title, scope = f"{verb} version {version.number}'s leaderboard", version.project.job_scope
    return queue.enqueue(kind, title=title, scope=scope, arguments=arguments, link=link)


def _recent(version: Version) -> list[Job]:
    jobs = Job.objects.filter(scope=version.project.job_scope, kind__in=[UPDATE, METRICS, PLOTS])
    return list(jobs.filter(arguments__version_id=version.pk).order_by("-pk")[:10])
