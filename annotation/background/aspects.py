from typing import Any

from annotation.aspects import grouping
from annotation.models import Project
from jobs.registry import job
from jobs.running import JobContext


@job(grouping.GROUPING)
def group(context: JobContext, *, project_id: int) -> dict[str, Any]:
    grouped = grouping.group_sentences(Project.objects.get(pk=project_id), context.progress)
    context.log(f"Sentences grouped: {grouped:,}.")
    return {"grouped": grouped}


@job(grouping.RETRAINING, queue="gpu")
def retrain(context: JobContext, *, project_id: int) -> dict[str, Any]:
    changed = grouping.retrain_and_regroup(Project.objects.get(pk=project_id), context.progress)
    context.log(f"Sentences that changed aspect: {changed:,}.")
    return {"changed": changed}
