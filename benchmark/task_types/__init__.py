"""The screens of human studies. Their payloads hold texts only: no system, run or example id."""

from annotation import task_types
from benchmark.task_types import practice  # noqa: F401  (It registers its rounds.)
from benchmark.task_types.best_worst import BestWorst
from benchmark.task_types.grades import ContentOverlap, ContentSupport, Ratings


def register() -> None:
    for task_type in (BestWorst(), ContentOverlap(), ContentSupport(), Ratings()):
        task_types.register(task_type)
