"""Changes to a project's tasks that can take a while."""

from annotation.comparative import launch
from annotation.engine import steering
from annotation.models import Project, Stage
from jobs.registry import job
from jobs.running import JobContext

START = "annotation.start"
CHANGE_OVERLAP = "annotation.change_overlap"


@job(START)
def start(context: JobContext, *, project_id: int, item_ids: list[int]) -> dict[str, int]:
    started = launch.start(Project.objects.get(pk=project_id), item_ids, context.progress)
    context.log(f"Started {started} of {len(item_ids)} pairs.")
    return {"started": started}


@job(CHANGE_OVERLAP)
def change_overlap(context: JobContext, *, stage_id: int) -> None:
    steering.apply_overlap(Stage.objects.get(pk=stage_id), context.progress)
