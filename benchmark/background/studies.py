from benchmark.models import Study
from benchmark.studies import launching
from jobs.registry import job
from jobs.running import JobContext

LAUNCH = "benchmark.study_launch"


@job(LAUNCH)
def launch(context: JobContext, *, study_id: int) -> None:
    launching.launch(Study.objects.get(pk=study_id), context.progress)
