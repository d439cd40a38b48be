"""When the open work will be finished, at the pace of the last week."""

from dataclasses import dataclass
from datetime import timedelta
from statistics import mean

from django.utils import timezone

from annotation.dashboard import throughput, work
from annotation.dashboard.progress import Funnel
from annotation.dashboard.throughput import Throughput
from annotation.dashboard.work import Place, Work
from annotation.models import Project

FEWEST_RESPONSES = 10
SHORTEST_RUN = timedelta(minutes=10)
REASONS = {
    "not_started": "No work has been started.",
    "finished": "All started work is done.",
    "review": "What is left waits for your review.",
    "paused": "The project is paused.",
    "archived": "The project is archived.",
    "too_early": "Too little has been done to tell.",
    "idle": "Hardly anyone has worked this week.",
}


@dataclass(frozen=True)
class TimeLeft:
    responses: int
    is_lower_bound: bool  # a later stage's work cannot be foreseen yet
    work_seconds: float | None = None  # of active time, over everyone
    seconds: float | None = None  # on the clock
    reason: str = ""  # why that is unknown

    @property
    def explanation(self) -> str:
        return REASONS.get(self.reason, "")


def time_left(
    project: Project, funnel: Funnel, works: dict[Place, Work], recent: Throughput | None
) -> TimeLeft:
    left = {step.stage.pk: step.left for step in funnel.steps + funnel.open_studies}
    paces = {stage: work.total(work.in_stage(works, stage).values()).pace for stage in left}
    known = [pace for pace in paces.values() if pace]
    # Stages are weighed by their tasks' length. One that nobody has timed counts as average.
    weights = {stage: pace or mean(known or [1]) for stage, pace in paces.items()}
    ahead = sum(count * weights[stage] for stage, count in left.items())
    is_timed = all(paces[stage] for stage, count in left.items() if count)
    is_partial = not all(step.is_foreseeable for step in funnel.steps)
    amount = (sum(left.values()), is_partial, ahead if is_timed else None)
    if reason := _obstacle(project, funnel):
        return TimeLeft(*amount, reason=reason)
    if speed := recent and _speed(project, recent, weights):
        return TimeLeft(*amount, seconds=ahead / speed)
    is_old = recent and timezone.now() - recent.began > throughput.LATELY
    return TimeLeft(*amount, reason="idle" if is_old else "too_early")


def _obstacle(project: Project, funnel: Funnel) -> str:
    has_tasks = any(step.left for step in funnel.every_step)
    if not (has_tasks or funnel.items.active):
        return "finished" if funnel.items.annotated or funnel.studies else "not_started"
    if project.state != Project.State.RUNNING:
        return project.state
    return "" if has_tasks else "review"


def _speed(project: Project, recent: Throughput, weights: dict[int, float]) -> float | None:
    """Return the weight of work done in a second on the clock, nights included."""
    now = timezone.now()
    periods = [period for period in recent.periods if now - period.start < throughput.LATELY]
    done = {stage: sum(period.by_stage[stage] for period in periods) for stage in weights}
    if sum(done.values()) < FEWEST_RESPONSES:
        return None
    # Shifts know only the hour, and the work cannot have begun before the project.
    began = max(recent.began, min(project.created_at, recent.began + throughput.HOUR))
    elapsed = max(now - max(periods[0].start, began), SHORTEST_RUN)
    return sum(count * weights[stage] for stage, count in done.items()) / elapsed.total_seconds()
