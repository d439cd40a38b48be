from typing import Any

from annotation.models import Project
from benchmark import freeze_jobs, runs, versions
from benchmark.allowed_models import without_paths
from benchmark.models import Run
from jobs.registry import job
from jobs.running import JobContext
from modeling.errors import InputError


@job(freeze_jobs.KIND)
def freeze(
    context: JobContext, *, project_id: int, shares: dict[str, int], seed: int
) -> dict[str, Any]:
    project = Project.objects.get(pk=project_id)
    frozen = versions.freeze(project, shares=shares, seed=seed, progress=context.progress)
    context.log(str(frozen))
    return {"version": frozen.version.number, "is_new": frozen.is_new}


@job(runs.JOB, queue="gpu")
def run(context: JobContext, *, run_id: int) -> None:
    found = Run.objects.select_related("version").filter(pk=run_id).first()
    if found is None:
        raise InputError("This run has been removed.")
    try:
        runs.execute(found, context.progress, lambda text: context.log(without_paths(text)))
    except InputError as error:
        raise InputError(without_paths(str(error))) from error
