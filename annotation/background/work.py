"""Changes to a project's tasks that can take a while."""

from annotation import items
from annotation.engine import steering
from annotation.models import Project, Stage
from jobs.registry import job
from jobs.running import JobContext

CHANGE_OVERLAP = "annotation.change_overlap"


@job(items.START)
def start(context: JobContext, *, project_id: int, item_ids: list[int]) -> dict[str, int]:
    started = items.start(Project.objects.get(pk=project_id), item_ids, context.progress)
    context.log(f"Started {started} of {len(item_ids)}.")
    return {"started": started}


@job(CHANGE_OVERLAP)
def change_overlap(context: JobContext, *, stage_id: int) -> None:
    steering.apply_overlap(Stage.objects.get(pk=stage_id), context.progress)
