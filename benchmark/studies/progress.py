"""How far a study has come, and who can take it further."""

from typing import NamedTuple

from annotation import access
from annotation.engine import queues, status
from annotation.models import Project, Stage
from benchmark.models import Study


class StageProgress(NamedTuple):
    stage: Stage
    judgments: int
    planned: int


def of_stages(study: Study) -> list[StageProgress]:
    # Closed slots count too, or a study that was closed early would look complete.
    return [
        StageProgress(stage, status.stage_status(stage).responses, stage.slots.count())
        for stage in study.stages.all()
    ]


def short_of_people(study: Study) -> int:
    """Count the tasks that the project's members cannot finish."""
    return sum(queues.short_of_people(stage).count() for stage in study.stages.all())


def judges(project: Project) -> int:
    """Count who could judge a new study. A crowd worker is let into their link's stage only."""
    members = project.members.filter(is_active=True, role__in=access.ANNOTATORS)
    return members.filter(stop_reason="", stage_ids__isnull=True).count()
