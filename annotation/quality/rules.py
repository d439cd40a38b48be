"""The numbers by which a stage lets people in and stops them."""

from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from annotation import task_types
from annotation.background.work import CHANGE_OVERLAP
from annotation.models import Member, Stage
from annotation.quality import checks, picking, practice, remarking
from annotation.review import log
from annotation.task_types.voting import Voting
from jobs.models import Job
from jobs.queue import enqueue
from modeling.errors import InputError

# Every rule, with its name in the log.
NAMES = {
    "pass_percent": "pass mark",
    "gold_percent": "rate of hidden checks",
    "gold_mark": "accuracy mark",
    "fastest_wpm": "fastest reading",
    "stop_after": "rewrites before a stop",
    "stop_percent": "share of poor rewrites",
    "redoes_stopped": "redoing of stopped people's work",
    "ends_on_agreement": "ending on agreement",
    "review_below": "agreement for review",
}
RECOMMENDED_WPM, RECOMMENDED_RATE = 1200, 10
RECOMMENDED_CHECKS, RECOMMENDED_WRITING_CHECKS = 20, 5


@dataclass
class Report:
    done: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)  # for the lead to do


def are_votes(stage: Stage) -> bool:
    return isinstance(task_types.of(stage), Voting)


def of(stage: Stage) -> dict[str, Any]:
    """Return the rules that mean something in a stage, with their values."""
    needless = [] if task_types.of(stage).judges else ["stop_after", "stop_percent"]
    if not are_votes(stage):
        needless += ["ends_on_agreement", "review_below"]
    return {name: getattr(stage, name) for name in NAMES if name not in needless}


@transaction.atomic
def change(stage: Stage, by: Member | None, **values: Any) -> Job | None:
    """Set some of a stage's rules. Return the job that changes its tasks, if they must change."""
    stage.project.lock()
    stage.refresh_from_db(fields=NAMES)
    old = of(stage)
    changed = {name: value for name, value in values.items() if value != old[name]}
    if not changed:
        return None
    for name, value in changed.items():
        setattr(stage, name, value)
    stage.save(update_fields=changed)
    steps = (
        f"{NAMES[name]} from {_shown(old[name])} to {_shown(new)}" for name, new in changed.items()
    )
    log.record(stage.project, by, f"{stage}: changed the {'; '.join(steps)}.")
    if "pass_percent" in changed:
        remarking.reconsider_failures(stage)
    if "gold_percent" in changed:  # The gaps that were drawn suit the old rate.
        stage.desks.update(next_check=None)
    return _refit_tasks(stage) if "ends_on_agreement" in changed else None


def _shown(value: int) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else f"{value:,}"


def _refit_tasks(stage: Stage) -> Job:
    return enqueue(
        CHANGE_OVERLAP,
        title=f"Change how many answers {stage.name.lower()} asks for",
        scope=stage.project.job_scope,
        arguments={"stage_id": stage.pk},
        link=stage.project.get_absolute_url(),
    )


def checks_wanted(stage: Stage) -> int:
    return RECOMMENDED_WRITING_CHECKS if task_types.of(stage).is_writing else RECOMMENDED_CHECKS


def lacks_recommended(stage: Stage) -> bool:
    are_on = stage.practice_size and stage.fastest_wpm and stage.redoes_stopped
    is_checked = stage.gold_percent and stage.gold_size >= checks_wanted(stage)
    return not (stage.is_closed or (are_on and is_checked))


@transaction.atomic
def turn_on_recommended(stage: Stage, by: Member | None = None) -> Report:
    """Turn on each control that is off. What a lead has set stays as it is."""
    stage.project.lock()
    stage.refresh_from_db(fields=[*NAMES, "practice_size", "gold_size", "is_closed"])
    if stage.is_closed:
        raise InputError("This stage is closed, so it needs no controls.")
    report = Report()
    _start_practice(stage, by, report)
    wanted = [
        (
            "fastest_wpm",
            RECOMMENDED_WPM,
            f"Reading over {RECOMMENDED_WPM:,} words a minute stops people.",
        ),
        ("redoes_stopped", True, "The work of anyone whom a rule stops is done again."),
        ("gold_percent", RECOMMENDED_RATE, f"{RECOMMENDED_RATE}% of tasks are hidden checks."),
    ]
    wanted = [row for row in wanted if not getattr(stage, row[0])]
    change(stage, by, **{name: value for name, value, _ in wanted})
    report.done += [sentence for _, _, sentence in wanted]
    _top_up_checks(stage, by, report)
    return report


def _start_practice(stage: Stage, by: Member | None, report: Report) -> None:
    if stage.practice_size:
        return
    try:
        practice.turn_on(stage, by)
        report.done.append(f"A practice round of {stage.practice_size} tasks is on.")
    except InputError as error:
        report.left.append(str(error))


def _top_up_checks(stage: Stage, by: Member | None, report: Report) -> None:
    if (missing := checks_wanted(stage) - stage.gold_size) <= 0:
        return
    try:
        made = len(picking.add_checks(stage, missing, by))
    except InputError as error:
        report.left.append(f"Add hidden checks. {error}")
        return
    report.done.append(f"Added {checks.counted(made, checks.GOLD)}.")
    if made < missing:
        lacking = checks.counted(missing - made, checks.GOLD)
        report.left.append(f"Add {lacking} when more tasks are resolved.")
