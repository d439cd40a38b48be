from typing import Any

from annotation.models import Project
from annotation.qa import choosing, preparing
from jobs.registry import job
from jobs.running import JobContext
from modeling.qa.seeds import SeedRules


@job(choosing.PREPARE)
def prepare(
    context: JobContext, *, project_id: int, most: int | None, **rules: Any
) -> dict[str, int]:
    project = Project.objects.get(pk=project_id)
    count = preparing.prepare(project, SeedRules(**rules), most=most, progress=context.progress)
    context.log(f"Chose seeds for {count:,} products.")
    return {"products": count}
