from benchmark.models import Study
from benchmark.studies import launching
from jobs.registry import job
from jobs.running import JobContext


@job(launching.JOB)
def launch(context: JobContext, *, study_id: int) -> None:
    launching.launch(Study.objects.get(pk=study_id), context.progress)
