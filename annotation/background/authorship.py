from annotation.authorship.scans import SCAN
from annotation.models import Stage
from jobs.registry import job
from jobs.running import JobContext


@job(SCAN)
def scan_writing(context: JobContext, *, stage_id: int) -> dict[str, int]:
    from annotation.authorship import scanning  # only a worker may load numpy

    summary = scanning.scan(Stage.objects.get(pk=stage_id), context.progress).summary
    context.log(f"{summary['doubted']:,} of {summary['responses']:,} responses have a finding.")
    return {"responses": summary["responses"], "doubted": summary["doubted"]}
