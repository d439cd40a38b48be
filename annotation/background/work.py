"""Changes to a project's tasks that can take a while."""

from annotation import items
from annotation.engine import steering, stopping
from annotation.models import Member, Project, Stage
from jobs.registry import job
from jobs.running import JobContext

START = "annotation.start"
CHANGE_OVERLAP = "annotation.change_overlap"


@job(START)
def start(context: JobContext, *, project_id: int, item_ids: list[int]) -> dict[str, int]:
    started = items.start(Project.objects.get(pk=project_id), item_ids, context.progress)
    context.log(f"Started {started} of {len(item_ids)}.")
    return {"started": started}


@job(CHANGE_OVERLAP)
def change_overlap(context: JobContext, *, stage_id: int) -> None:
    steering.apply_overlap(Stage.objects.get(pk=stage_id), context.progress)


@job(stopping.REOPEN)
def reopen(context: JobContext, *, member_id: int) -> None:
    member = Member.objects.get(pk=member_id)
    for stage in member.project.stages.filter(is_closed=False):
        context.log(f"{stage}: reopened {stopping.reopen(member, stage, context.progress)}.")
